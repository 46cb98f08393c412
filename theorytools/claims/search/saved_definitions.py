"""Verifying a saved verdict whose claim names a quantity that this process has not defined.

The evidence for an example holds that quantity's table on the example, with its certificate. That
is all that the example needs. Other classes, and so minimality, need the definition itself.
"""

import inspect
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from ...core.quantities import Quantity, find_quantity, register, withdraw
from ...core.result import Result
from ..language.operators import users_definition
from ..missing_code import note_missing
from .evidence import same
from .verdicts import Evidence


class MissingDefinition(Exception):
    """The file does not have a value that the check needs, and nothing here can compute it."""


@contextmanager
def saved_definitions(evidence: Evidence | None) -> Iterator[None]:
    """Inside, each unknown quantity of the evidence stands for its saved tables.

    A check that needs more of it, or a name that the evidence lacks, is left unfinished.
    """
    saved: dict[tuple[str, str], list[Result[Any]]] = {}
    for text, result in ({} if evidence is None else evidence.quantities).items():
        claim = re.split(r"\W", text)[0]
        names = result.quantity, claim
        # A file may not redefine a quantity or a user's operator. Any other built-in name keeps
        # its meaning unless the answer lists it among its own names.
        is_taken = any(find_quantity(name) or users_definition(name) for name in names)
        if result.definition is not None and not is_taken:
            saved.setdefault(names, []).append(result)
    made = [_from_tables(*names, results) for names, results in saved.items()]
    try:
        for quantity in made:
            register(quantity)
        yield
    except MissingDefinition as missing:
        note_missing(str(missing))
    except ValueError as error:
        if not isinstance(error.__cause__, NameError):
            raise
        note_missing(str(error.__cause__.name))
    finally:
        withdraw(made)


def _from_tables(name: str, claim: str, results: list[Result[Any]]) -> Quantity[Any]:
    def missing(**_: object) -> NoReturn:
        raise MissingDefinition(name)

    def definition(**arguments: object) -> object:
        tables = (r.definition for r in results if same(dict(r.arguments), arguments))
        return next(tables, None) or missing()

    # The claim may have left an argument to its default, which is then the saved value.
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    (subject, _), *others = results[0].arguments.items()
    parameters = [inspect.Parameter(key, kind, default=value) for key, value in others]
    signature = inspect.Signature([inspect.Parameter(subject, kind), *parameters])
    missing.__signature__ = signature  # type: ignore[attr-defined]
    missing.__name__, missing.__module__ = name, "__main__"
    quantity: Quantity[Any] = Quantity(missing, claim=claim, checker=results[0].checker)
    quantity.parts["definition"] = definition
    return quantity
