"""sympy symbols for stating claims.

There is one for each quantity and each function of the claim language, and for the usual names of
parameters: Latin and Greek letters, ``problem``, ``rule`` and ``learner``. It can be called, and
it typesets with the quantity's own LaTeX. Any other ``sympy.Symbol`` is a parameter too.
Arithmetic on a capital letter is not simplified, since it may be a class.
``parse`` and ``text`` go from the text of a claim to sympy and back.

>>> import sympy
>>> s = tt.symbols
>>> claim = s.seq_fat(s.a) <= s.log2(s.size)
>>> s.text(claim)
'seq_fat(a) <= log2(size)'
>>> print(sympy.latex(s.parse("ldim >= 2^k / 3")))
\\operatorname{Ldim} \\geq \\frac{2^{k}}{3}
"""

from string import ascii_letters

import sympy
from sympy.core.alphabets import greeks

from ..core.quantities import all_quantities, find_quantity
from .language.operators import find_operator, operator_names
from .language.vocabulary import WORDS
from .symbolic.conversion import to_sympy as parse
from .symbolic.conversion import to_text as text
from .symbolic.expressions import Name

__all__ = ["Sum", "e", "inf", "parse", "text"]

e, inf, Sum = sympy.E, sympy.oo, sympy.Sum

_PARAMETERS = {*ascii_letters, *greeks, "problem", "rule", "learner"}


def __getattr__(name: str) -> Name:
    if name in _PARAMETERS or name in WORDS:
        return Name(name)
    if name[0] != "_" and (find_quantity(name) or find_operator(name)):
        return Name(name)
    raise AttributeError(f"tt.symbols has no {name!r}; for a parameter, use sympy.Symbol({name!r})")


def __dir__() -> list[str]:
    functions = [*filter(str.isidentifier, WORDS), *operator_names()]
    return [*__all__, *functions, *(q.claim for q in all_quantities())]
