"""What the public solvers share: reading collections, and making a result of a search."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from ...core.errors import brief
from ...core.result import Result
from ...core.run import Run, Stop


def solved(
    name: str, arguments: dict[str, Any], search: Callable[[Run[Any]], None], timeout: float | None
) -> Result[Any]:
    """What the search has reported when it ends, or when its time is up."""
    run: Run[Any] = Run(name, timeout)
    with suppress(Stop), run:
        search(run)
    return Result(name, arguments, run.lower, run.upper, run.witness, run.proof, "solvers")


def listed(values: Any, name: str) -> tuple[Any, ...]:
    """The members of a list, a set, an array or a frame."""
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"{name} is {brief(values)}; give a list")
    if hasattr(values, "iloc"):  # iterating over a frame would give its headings
        values = values.to_numpy()  # type: ignore[attr-defined]
    return tuple(values.tolist() if hasattr(values, "tolist") else values)
