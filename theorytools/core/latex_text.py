"""Text in LaTeX. A label is always text, whatever characters it has."""

import re
import unicodedata

ROUNDED = "Numbers are rounded."
"""The note under a picture or a table that has rounded any."""

_MATH = {
    **{c: c for c in "<>|+*[]"},
    "\\": r"\backslash",
    "~": r"\sim",
    "−": "-",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "∈": r"\in",
    "≈": r"\approx",
    "→": r"\to",
    "∞": r"\infty",
    "±": r"\pm",
    "×": r"\times",
    "•": r"\bullet",
    "∅": r"\emptyset",
    "…": r"\ldots",
}
_ESCAPES = {
    **{c: "\\" + c for c in "&%$#_{}"},
    **{c: f"${{{symbol}}}$" for c, symbol in _MATH.items()},
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    **{c: c for c in "ßøØæÆœŒłŁ–—‘’“”"},
}
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327")
_CAPITALS = {"Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega"}


def escaped(text: str) -> str:
    """Source that prints this text. A function's name such as ``f3`` gets a subscript."""
    if numbered := re.fullmatch(r"([fv])([0-9]+)", text):
        return f"${numbered[1]}_{{{numbered[2]}}}$"
    text = re.sub(r"(?<!\w)-(?=\d|$)", "−", text).replace(" <= ", " ≤ ").replace(" >= ", " ≥ ")
    text = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return re.sub("-(?=-)", "-{}", text)  # TeX would join hyphens into a dash


def _character(c: str) -> str:
    if c in _ESCAPES or " " <= c <= "~":
        return _ESCAPES.get(c, c)
    base, *accents = list(unicodedata.normalize("NFD", c))
    if c < "\u0180" and base.isascii() and base.isalpha() and _ACCENTS.issuperset(accents):
        return c
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(c, "")):
        name = greek[2].lower().replace("lamda", "lambda")
        if "α" <= c <= "ω" and name != "omicron":
            return f"$\\{name}$"
        if greek[1] == "CAPITAL" and name.title() in _CAPITALS:
            return f"$\\{name.title()}$"
    # pdfLaTeX stops at a character that it has no font for.
    return rf"{{\tiny U+{ord(c):04X}}}"
