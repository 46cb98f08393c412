"""Files with a set on each line: set systems, and the adjacency lists of graphs."""

import re
from itertools import chain
from typing import NamedTuple

from ...core import sources
from ...core.errors import brief
from ...core.function_class import FunctionClass
from ...core.labels import distinct_names
from ..options import Options
from ..tables import cells
from ..text import comment_or_data, data_lines
from .vertices import PLAIN_INTEGER, Vertex, refuse_counts, vertices_named

_NO_BRACKETS = r'(?:"[^"]*+"|[^][{}()"])*+'
_NAME = re.compile(r'([^][{}:="]++)[:=]')
_VERTEX_AND_COLON = re.compile(r"\s*+([^\s:]++)\s*+:(?=\s|[^:]*+$)")
_BRACKETED = re.compile(
    rf"(?:(?:frozen)?set\()?(?:\{{({_NO_BRACKETS})\}}|\[({_NO_BRACKETS})\]|\(({_NO_BRACKETS})\))"
    r"\)?[\s,;]*+"
)
_BARE = re.compile(_NO_BRACKETS)
_IN_BRACES = re.compile(r"(?:[^{}:=]++[:=])?\s*+(?:\{[^{}]*+\}|∅)[\s,;]*+")
_EMPTY_SET = re.compile(r"∅|\b(?:frozen)?set\(\)")
_MEMBER = re.compile(r""""([^"]*)"|'([^'"]*)'(?![^\s,;])|([^\s,;"]+)""")
_ELISION = re.compile(r"…|⋯|\.\.\.|\d\.\.\d")

TAIL_CHARACTERS = 10_000
"""The end of a file that is searched for a brace, before all of it is."""


class _Line(NamedTuple):
    """One set as it is written."""

    number: int
    name: str | None
    members: list[str]
    bracketed: bool


def is_in_braces(text: str, options: Options) -> bool:
    """Whether every line of data is a set in braces. It raises if the last is, but not all."""
    if not re.search("[}∅]", text[-TAIL_CHARACTERS:]):
        return False
    numbers, lines, _ = data_lines(text, options)
    if not lines or not _IN_BRACES.fullmatch(lines[-1]):
        return False
    start = 1 if options.header else 0
    for number, line in zip(numbers[start:], lines[start:]):
        if not _IN_BRACES.fullmatch(line):
            raise ValueError(
                f"line {number}, {brief(line)}, is not a set in braces, but line {numbers[-1]} is; "
                f"for a title give skip_lines={number}, or else format='sets' or format='table'"
            )
    return True


def read_sets(text: str, options: Options) -> FunctionClass:
    """The indicators of the sets on the lines: ``1 2 3``, ``{a, b}``, ``[]`` or ``A: x y``."""
    lines = _parsed(text, options, _NAME)
    if options.format is None:
        _refuse_rows(lines)
    member = vertices_named(dict.fromkeys(chain.from_iterable(line.members for line in lines)))
    sets = [[member[text] for text in line.members] for line in lines]
    if options.header is None and not lines[0].bracketed and lines[0].name is None:
        _refuse_sizes(lines[0].number, sets)
    names = None
    if lines[0].name is not None:
        texts = [line.name or "" for line in lines]
        name = vertices_named(texts)
        names = distinct_names([name[text] for text in texts], None, "the list of names", "sets")
    return FunctionClass.from_storage(*sources.set_system(sets, None, names))


def read_adjacency(text: str, options: Options) -> FunctionClass:
    """The class of an undirected graph that has a vertex and then its neighbours on each line."""
    import networkx as nx

    lists = [
        line.members if line.name is None else [line.name, *line.members]
        for line in _parsed(text, options, _VERTEX_AND_COLON)
    ]
    vertex = vertices_named(dict.fromkeys(chain.from_iterable(lists)))
    graph = nx.Graph()
    graph.add_nodes_from(vertex.values())
    graph.add_edges_from((vertex[names[0]], vertex[v]) for names in lists for v in names[1:])
    return FunctionClass.from_graph(graph, options.closed)


def _parsed(text: str, options: Options, name_pattern: re.Pattern[str]) -> list[_Line]:
    numbers, texts, doubtful = data_lines(text, options)
    start = 1 if options.header else 0
    lines = [_line(n, t, name_pattern) for n, t in zip(numbers[start:].tolist(), texts[start:])]
    lines = [line for line in lines if line.members or line.name or line.bracketed]
    if not lines:
        raise ValueError("it has no data; give a set, or a vertex and its neighbours, on each line")
    if options.header is None:
        _refuse_titles(lines)
    for line in lines:
        if (line.name is None) != (lines[0].name is None):
            raise ValueError(
                f"only one of lines {lines[0].number} and {line.number} starts with a name and "
                "':' or '='; name every line or none, and put a member with such a mark in quotes"
            )
    # A line that starts with "#1" can be data only if the other lines start with text too.
    if doubtful and any(map(_starts_with_text, lines)):
        for number, comment in doubtful.items():
            if lines[0].name is None or name_pattern.match(comment):
                raise comment_or_data(number, comment)
    return lines


def _line(number: int, text: str, name_pattern: re.Pattern[str]) -> _Line:
    named = name_pattern.match(text)
    rest = _EMPTY_SET.sub("{}", text[named.end() :] if named else text).strip()
    bracketed = _BRACKETED.fullmatch(rest)
    if not (bracketed or _BARE.fullmatch(rest)) or _ELISION.search(rest):
        raise ValueError(
            f"line {number} is {brief(text)}; write out one set, as in {{1, 2}}, and put a member "
            "with brackets in quotes"
        )
    inside = "".join(bracketed.groups("")) if bracketed else rest
    members = list(map("".join, _MEMBER.findall(inside)))
    return _Line(number, named[1].strip() if named else None, members, bool(bracketed))


def _has_word(line: _Line) -> bool:
    return any(cells.kind(cells.tidy(text)) != cells.Kind.VALUE for text in line.members)


def _starts_with_text(line: _Line) -> bool:
    if line.name is not None:
        return not PLAIN_INTEGER.fullmatch(line.name)
    return not line.bracketed and _has_word(line)


def _refuse_titles(lines: list[_Line]) -> None:
    """Prose reads as a set of words, so a line that is unlike most others needs an answer."""
    worded = [not "".join(line.members).isdigit() and _has_word(line) for line in lines]
    mostly_bracketed = 2 * sum(line.bracketed for line in lines) >= len(lines)
    mostly_numbers = 2 * sum(worded) <= len(lines)
    for line, has_word in zip(lines, worded):
        if has_word and not line.bracketed and (mostly_bracketed or mostly_numbers):
            raise ValueError(
                f"line {line.number}, {brief(line.members)}, is unlike the other lines; if it is a "
                f"title, give skip_lines={line.number}, and if it is data, header=False"
            )


def _refuse_rows(lines: list[_Line]) -> None:
    """Mathematica puts the rows of a table in braces. In a row, order and repeats matter."""
    if len({len(line.members) for line in lines}) > 1:
        return
    order_of: dict[frozenset[str], list[str]] = {}
    for line in lines:
        members = frozenset(line.members)
        reordered = order_of.setdefault(members, line.members) != line.members
        if reordered or len(members) < len(line.members):
            raise ValueError(
                f"line {line.number} repeats {'a set' if reordered else 'a member'}, so the lines "
                "may be sets or the rows of a table; give format='sets' or format='table'"
            )


def _refuse_sizes(number: int, sets: list[list[Vertex]]) -> None:
    """Hypergraph formats open with the numbers of sets and of points."""
    first = sets[0]
    if len(sets) > 2 and len(first) == 2 and isinstance(first[0], int):
        largest = max(map(int, chain.from_iterable(sets[1:])), default=0)
        refuse_counts(number, (first[0], int(first[1])), (len(sets) - 1, largest), "a set")
