"""Pajek's ``.net`` files.

networkx's reader is not used: it takes ``*Edgeslist`` for ``*Edges``, misses every section after
the first, and merges vertices that have one label.
"""

import re
from collections.abc import Iterator

from ...core import sources
from ...core.config import require_memory
from ...core.errors import brief
from ...core.function_class import FunctionClass
from ...core.numbers import rational
from ..options import Options
from .vertices import labels_or_numbers

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_SECTIONS_OF_EDGES = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")


def read(text: str, options: Options) -> FunctionClass:
    """The class of one network. An arc counts at its tail, and an edge at both ends."""
    labels: dict[int, str | None] = {}
    arcs: list[tuple[int, int]] = []
    section, row = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        words = list(map("".join, _WORD.findall(line)))
        if not words or words[0].startswith("%"):
            continue
        try:
            if words[0].startswith("*"):
                section, row = words[0].lower(), 0
                if section == "*vertices" and not labels:
                    labels = dict.fromkeys(range(1, _order(words) + 1))
                elif section not in (_SECTIONS_OF_EDGES if labels else ("*network",)):
                    raise ValueError("give one network: *Vertices, and then its edges or arcs")
            elif section == "*vertices":
                labels[_vertex(words[0], len(labels))] = words[1] if len(words) > 1 else None
            else:
                row += 1
                arcs += _arcs(section, row, words, len(labels))
        except ValueError as error:
            raise ValueError(f"line {number} is {brief(line)}; {error}") from None
    if not labels:
        raise ValueError("it has no vertices; give a graph in the pajek format")
    vertex = labels_or_numbers(labels)
    neighbours = {v: {vertex[v]} if options.closed else set() for v in vertex}
    for tail, head in arcs:
        neighbours[tail].add(vertex[head])
    points = tuple(vertex.values())
    return FunctionClass.from_storage(*sources.set_system(neighbours.values(), points, points))


def _order(words: list[str]) -> int:
    """The number of vertices. A second number, in a two-mode network, is the first mode's size."""
    if len(words) < 2 or not words[1].isdecimal():
        raise ValueError("give the number of vertices, as in *Vertices 4")
    require_memory(1000 * int(words[1]), f"a graph with {words[1]} vertices")
    return int(words[1])


def _vertex(word: str, order: int) -> int:
    if not (word.isdecimal() and 1 <= int(word) <= order):
        raise ValueError(f"a vertex must be a number from 1 to {order}")
    return int(word)


def _arcs(section: str, row: int, words: list[str], order: int) -> Iterator[tuple[int, int]]:
    """The arcs on line ``row`` of a section. In a pair, weights and styles follow the two ends."""
    if section not in _SECTIONS_OF_EDGES:
        raise ValueError("a pajek file starts with *Vertices")
    if section == "*matrix":
        if len(words) != order or row > order:
            raise ValueError(f"the matrix must have {order} rows and columns")
        yield from ((row, head) for head, word in enumerate(words, 1) if rational(word))
        return
    is_list = section.endswith("list")
    if len(words) < 2 and not is_list:
        raise ValueError("an edge has two ends")
    tail, *heads = (_vertex(word, order) for word in (words if is_list else words[:2]))
    for head in heads:
        yield tail, head
        if section.startswith("*edges"):
            yield head, tail
