"""The witnesses of ``tt.define.shattering`` and ``tt.define.pattern``, shown on their class."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from ..checkers.definitions import weighted_nodes
from ..checkers.patterns import Occurrence
from ..checkers.rowsets import everything
from ..claims.wording import counted
from ..core.function_class import FunctionClass
from ..core.result import Result
from . import words
from .blocks import Block, Note, Options
from .matrices import matrix, row_name, row_numbers


def shattered_nodes(result: Result[Any], F: FunctionClass, options: Options) -> Iterator[Block]:
    """The first function on each choice of sides is marked, as far as the table has room."""
    nodes, cells = weighted_nodes(result.definition, F), [everything(F)]
    for position in result.witness:
        parts = dict.fromkeys(cell & side for cell in cells for side, _ in nodes[position])
        cells = list(islice(filter(None, parts), options.rows))
    rows = [(cell & -cell).bit_length() - 1 for cell in cells]
    sides = [side for node in result.witness.values() for side in node]
    points = list(dict.fromkeys(x for side in sides if isinstance(side, Mapping) for x in side))
    yield from matrix(F, options, points, [(row, x) for row in rows for x in points], rows)
    yield Note(f"The class shatters {counted(len(result.witness), 'node')}.")
    for position, node in islice(result.witness.items(), options.rows):
        listed = "; ".join(_side(F, side) for side in node[: options.columns])
        yield Note(f"Node {position}: {listed}{'; ...' if node[options.columns :] else '.'}")


def _side(F: FunctionClass, side: Any) -> str:
    if not isinstance(side, Mapping):
        names = ", ".join(row_name(F, row) for row in sorted(side)[:6])
        return f"f in {{{names}{', ...' if len(side) > 6 else ''}}}"
    conditions = [
        f"f({words.word(x, 16)}) {'=' if y in F.labels else 'in'} {words.word(y, 40)}"
        for x, y in islice(side.items(), 4)
    ]
    return " and ".join([*conditions, "..."] if len(side) > 4 else conditions) or "any f"


def occurrence(witness: Occurrence, F: FunctionClass, options: Options) -> Iterator[Block]:
    rows = row_numbers(F, witness.functions)[: options.rows]
    cells = [(row, x) for row in rows for x in witness.points]
    yield from matrix(F, options, witness.points, cells, rows)
    yield Note(
        f"The marked values are the pattern, on the points {words.word(witness.points, 120)}."
    )
