"""Parameters that could mean two things. A search says so, and never picks one in silence."""

import warnings
from collections.abc import Iterable, Mapping, Sequence

from ...core.errors import brief
from .binding import Statement


def refuse_ambiguous_tuples(
    parameters: Mapping[str, object],
    ranges: Mapping[str, object],
    kinds: Mapping[str, str],
    statements: Iterable[Statement],
) -> None:
    """A tuple or an array is a range only if the claim could not take it as one value.

    ``parameters`` are as they were given, and ``ranges`` has the values that each was read as.
    """
    scalars = {name for statement in statements for name in statement.scalars}
    for name, given in parameters.items():
        # A named tuple is one value.
        is_sequence = type(given) is tuple or getattr(given, "ndim", 0) > 0
        members = ranges[name]
        if name in scalars or not is_sequence or not isinstance(members, tuple):
            continue
        if kinds[name] in ("class", "problem", "tree") or any(map(callable, members)):
            continue  # no sample or row is made of these
        raise ValueError(
            f"{name}={brief(members)} could be one value or a range; write "
            f"{name}=[{brief(members)}] for one value, or {name}={brief(list(members))} for a range"
        )


def warn_of_unused_symmetries(statements: Sequence[Statement]) -> None:
    """Name each parameter that might be a point or a label, and so makes a search skip nothing."""
    for statement in statements:
        for quantity, parameter in statement.unclear:
            warnings.warn(
                f"the symmetries of {quantity} are not used, since {parameter} may be a point or a "
                f"label; if it is neither, declare it as `{parameter}: numbers.Number`, and else "
                f"as `{parameter}: typing.Hashable`",
                stacklevel=5,  # the user's call of check, find, maximize or minimize
            )
