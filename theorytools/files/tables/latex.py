"""The cells of a LaTeX ``tabular``, ``array`` or matrix."""

import re
from collections.abc import Iterator

from ...core.errors import brief
from ...core.latex_text import ROUNDED
from . import cells

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"  # braces, nested up to three deep
_TABLE = r"(?:tabular[x*]?|longtable|array|[pbBvV]?(?:small)?matrix\*?)"
_BEGIN_OR_END = re.compile(
    rf"\\begin\{{(?:tabular[x*]\}}\s*{_GROUP}|(?:tabular|longtable|array)\}})"
    rf"\s*+(?:\[\w*\])?\s*+{_GROUP}"  # the column specification
    rf"|\\begin\{{{_TABLE}\}}(?:\[[lcr]\])?|\\end\{{{_TABLE}\}}"
)
_IS_LATEX = re.compile(rf'^[^%#"\n]*?\\begin\{{{_TABLE}\}}|^[^%#"&\n]*+&.*\\\\', re.M)
_COMMENT = re.compile(r"(?<!\\)%.*|^[ \t]*(?:# |```).*", re.M)
_PERCENT_BEFORE_CELLS = re.compile(r"^[^%\n]*\d%[ $]*+(?:&|\\\\)", re.M)
_END_OF_ROW = re.compile(r"\\\\(?:\[[-\d. ]+[a-z]{2}\])?|\\(?:cr|tabularnewline)\b")
_END_OF_CELL = re.compile(r"(?<!\\)&")
_RULE = re.compile(
    r"\\(?:hline|hdashline|toprule|midrule|bottomrule|addlinespace)(?![a-zA-Z])"
    rf"|\\(?:cline|cmidrule(?:\(\w*\))?|noalign){_GROUP}"
)
_ELISION = re.compile(r"\\(?:[lcvd]?dots|multirow|multicolumn(?!\{1\}))")
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_STYLES = (
    "text|text(?:bf|it|tt|rm|sf)|math(?:bf|it|tt|rm|sf)|emph|underline|boldsymbol|bm|boxed|mbox"
    "|bf|it|tt|rm|bfseries|itshape|small|footnotesize|scriptsize|displaystyle|quad"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (rf"\\(?:(?:text|cell|row)?color(?:\[\w+\])?|h?phantom|multicolumn\{{1\}}){_GROUP}", ""),
        (rf"\\(?:{_STYLES})(?![a-zA-Z])|\\[,;! ]", ""),
        # After a digit it would be a mixed number, which is left to be refused.
        (r"(?<![\d\s])\s?\\[dt]?frac\s*(?:\{(-?\d+)\}|(\d))\s*(?:\{(\d+)\}|(\d))", r"\1\2/\3\4"),
        (r"\\(?:ast|star)(?![a-zA-Z])", "*"),
    ]
]
_GROUPING = re.compile(r"(?<!\\)[${}]|\\[()]")
_ESCAPED = re.compile(r"\\([&%$#_{}])")

Row = tuple[int, list[str]]


def is_latex(text: str) -> bool:
    """Whether the text has a table's environment, or a row with ``&`` and ``\\\\``."""
    return "\\" in text and _IS_LATEX.search(text) is not None


def rows(text: str, skip_lines: int) -> list[Row]:
    """Each row of the one table in the text, with the number of the line where it starts."""
    text = "\n".join(text.split("\n")[skip_lines:])
    if percent := _PERCENT_BEFORE_CELLS.search(text):
        raise ValueError(f"{brief(percent[0])} ends in a LaTeX comment; for per cent write \\%")
    text = _COMMENT.sub("", text)
    if ROUNDED in text:
        raise ValueError("its numbers were rounded for print; save the class as .json or .csv")
    start, end = _table_span(text)
    line = skip_lines + 1 + text.count("\n", 0, start)
    found, below_rule = [], []
    for source in _END_OF_ROW.split(text[start:end]):
        row = _RULE.sub("", source)
        if row.strip():
            first = line + row.count("\n", 0, len(row) - len(row.lstrip()))
            found.append((first, [_plain(cell, first) for cell in _END_OF_CELL.split(row)]))
            below_rule.append(row != source)
        line += source.count("\n")
    # An empty corner, in the only row that is ruled off, stands above the names of the rows.
    if below_rule[1:2] == [True] and not any(below_rule[2:]) and not found[0][1][0]:
        found[0][1][0] = "name"
    return found


def _table_span(text: str) -> tuple[int, int]:
    """Where the rows are: inside the one innermost environment, or else in the whole text."""
    spans = list(_innermost(text))
    # A caption of several lines is a table too, but has one column.
    spans = [span for span in spans if _END_OF_CELL.search(text, *span)] or spans
    if len(spans) > 1:
        raise ValueError(f"it has {len(spans)} LaTeX tables; give a file with one")
    if not spans:  # the rows alone, perhaps with the line above or below them
        marks = list(_BEGIN_OR_END.finditer(text))
        start = max((m.end() for m in marks if m[0].startswith(r"\begin")), default=0)
        end = min((m.start() for m in marks if m[0].startswith(r"\end")), default=len(text))
        spans = [(start, end)]
    start, end = spans[0]
    if stray := _END_OF_CELL.search(text, 0, start) or _END_OF_CELL.search(text, end):
        raise ValueError(
            "it has cells outside its innermost LaTeX table, at "
            f"{brief(text[stray.start() :])}; give the table alone"
        )
    return start, end


def _innermost(text: str) -> Iterator[tuple[int, int]]:
    start = None
    for mark in _BEGIN_OR_END.finditer(text):
        if mark[0].startswith(r"\begin"):
            start = mark.end()
        elif start is not None:
            yield start, mark.start()
            start = None


def _plain(source: str, line: int) -> str:
    """The text of a cell, without its styles and mathematics mode."""
    text = source = " ".join(source.split())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    if _ELISION.search(text):
        raise ValueError(
            f"line {line} has {brief(source)}, which stands for several cells; write each one out"
        )
    # A number under an unknown command would pass for a name, and its row for a header.
    if _COMMAND.search(text):
        rest = _GROUPING.sub("", _COMMAND.sub("", text)).strip()
        if cells.kind(rest) == cells.Kind.VALUE:
            raise ValueError(f"line {line} has {brief(source)}; write the number without a command")
    return _ESCAPED.sub(r"\1", _GROUPING.sub("", text)).strip()
