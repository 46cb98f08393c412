"""DIMACS, PACE and hMETIS: a line of sizes, and then edges or sets on the vertices 1..n."""

from collections.abc import Iterable

from ...core import sources
from ...core.config import require_memory
from ...core.errors import brief
from ...core.function_class import FunctionClass
from ..options import Options

Line = tuple[int, list[str]]

GRAPHS = ("edge", "edges", "col", "tw", "td", "tdp", "ds", "vc", "cep", "tww", "ocr", "sp")
HYPERGRAPHS = ("hs", "htd")
"""The problems that a line ``p PROBLEM n m`` may name."""


def read(text: str, options: Options) -> FunctionClass:
    """The neighbourhoods of a graph, or the edges of a hypergraph. Weights are left out."""
    split = enumerate(map(str.split, text.split("\n")), 1)
    lines = [(n, words) for n, words in split if words and words[0][0] not in "c%#"]
    if not lines:
        raise ValueError("it has no data; give a line of sizes, and then the edges")
    (number, head), body = lines[0], lines[1:]
    if head[0] != "p" and options.format == "hmetis":
        return _hmetis(lines[0], body, options)
    if head[0] != "p" or len(head) < 4 or head[1] not in GRAPHS + HYPERGRAPHS:
        raise ValueError(
            f"line {number} is {brief(' '.join(head))}; give 'p PROBLEM vertices edges', where the "
            f"problem is one of {', '.join(GRAPHS + HYPERGRAPHS)}"
        )
    problem = head[1]
    # A two-layer graph has the size of each layer, and may then list an order of the vertices.
    *layers, size = _numbers((number, head[2 : 5 if problem == "ocr" else 4]))
    order = sum(layers)
    require_memory(1000 * order, f"a graph with {order} vertices")
    if problem == "ocr" and len(head) == 6:
        body = body[order:]
    if problem in HYPERGRAPHS:
        return _hypergraph(body, order, size, problem == "htd", options)
    edges = [_edge(line, order) for line in body if line[1][0] != "n"]  # "n" weighs a vertex
    # Some files list each edge in both directions, and count it once.
    if size != len(set(map(frozenset, edges))):
        _require_count(size, len(edges))
    neighbours = {v: {v} if options.closed else set() for v in range(1, order + 1)}
    for tail, tip in edges:
        neighbours[tail].add(tip)
        if problem != "sp":
            neighbours[tip].add(tail)
    vertices = tuple(neighbours)
    return FunctionClass.from_storage(*sources.set_system(neighbours.values(), vertices, vertices))


def _hmetis(head: Line, body: list[Line], options: Options) -> FunctionClass:
    """The head is edges, vertices and a code: 1 if edges have weights, plus 10 if vertices do."""
    sizes = _numbers(head)
    if len(sizes) < 2 or sizes[2:] not in ([], [0], [1], [10], [11]):
        raise ValueError(f"line {head[0]} must give the numbers of edges and of vertices")
    size, order, code = (*sizes, 0)[:3]
    require_memory(1000 * order, f"a hypergraph with {order} vertices")
    if code >= 10:
        if len(body) != size + order or any(len(words) > 1 for _, words in body[size:]):
            raise ValueError(f"it must have {size} edges, and then {order} lines with one weight")
        body = body[:size]
    return _hypergraph(body, order, size, code % 10 == 1, options)


def _hypergraph(
    body: list[Line], order: int, size: int, skip_first: bool, options: Options
) -> FunctionClass:
    if not options.closed:
        raise ValueError("closed= does not apply to a hypergraph; leave it out")
    _require_count(size, len(body))
    sets = [_numbers((number, words[skip_first:]), order) for number, words in body]
    return FunctionClass.from_sets(sets, range(1, order + 1))


def _edge(line: Line, order: int) -> list[int]:
    """The ends in ``u v``, ``e u v`` or ``a u v``. The last two may have a weight."""
    number, words = line
    ends = words[1:3] if words[0] in ("e", "a") and len(words) <= 4 else words
    if len(ends) != 2:
        raise ValueError(f"line {number} is {brief(' '.join(words))}; give the two ends of an edge")
    return _numbers((number, ends), order)


def _numbers(line: tuple[int, Iterable[str]], order: int | None = None) -> list[int]:
    """Whole numbers, which are vertices if the ``order`` is given."""
    number, words = line
    for word in words:
        if not word.isdecimal() or (order is not None and not 1 <= int(word) <= order):
            wanted = "a whole number" if order is None else f"a vertex from 1 to {order}"
            raise ValueError(f"line {number} has {brief(word)}; give {wanted}")
    return list(map(int, words))


def _require_count(stated: int, found: int) -> None:
    if stated != found:
        raise ValueError(f"it states {stated} edges, but has {found}; correct either")
