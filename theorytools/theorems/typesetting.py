"""A statement as LaTeX, in the order in which it is written."""

from collections.abc import Iterable
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter

from ..claims.language.vocabulary import WORDS
from ..claims.symbolic.conversion import Name
from ..core.quantities import find_quantity


class _Printer(LatexPrinter):
    def _print(self, expr: Any, **options: Any) -> str:
        name = expr.name if isinstance(expr, Name) else ""
        is_word = len(name) > 1 and (name in WORDS or name.islower())
        if is_word and name not in ("size", "points") and not find_quantity(name):
            return r"\mathrm{" + name.replace("_", r"\_") + "}"
        return str(super()._print(expr, **options))


def typeset(relations: Iterable[sympy.Basic]) -> str:
    return r",\quad ".join(map(_Printer({"order": "none"}).doprint, relations))
