"""Sample compression schemes, as clauses.

Here a sample is a tuple of pairs of a column and a code, in order of column.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any

from ..core.function_class import FunctionClass
from .formula import FALSE, TRUE, Block, Formula
from .lex_leader import Symmetry, lex_leader

Sample = tuple[tuple[int, int], ...]
Key = tuple[Any, ...]
"""Some examples of a sample if the scheme is labelled, and else their columns."""


def keys_of(sample: Sample, size: int, labelled: bool) -> Iterator[Key]:
    """What the sample may be compressed to: a few of its examples, or only their columns."""
    items = sample if labelled else [x for x, _ in sample]
    for length in range(min(size, len(sample)) + 1):
        yield from combinations(items, length)


def all_keys(rows: list[list[int]], size: int, labelled: bool) -> Iterator[Key]:
    """The keys of all the samples that these rows realise, smallest first."""
    for length in range(size + 1):
        for columns in combinations(range(len(rows[0])), length):
            if labelled:
                yield from sorted({tuple((x, row[x]) for x in columns) for row in rows})
            else:
                yield columns


class Schemes:
    """The ways to rebuild a function from each key of at most ``size`` examples."""

    def __init__(self, F: FunctionClass, size: int, labelled: bool, proper: bool) -> None:
        self.rows, self.shape = F.codes.tolist(), (len(F.points), len(F.labels))
        self.size, self.labelled, self.proper = size, labelled, proper
        self.formula = Formula()
        self.values: dict[Key, Block] = {}
        self.samples: list[Sample] = []
        self.symmetries: list[Symmetry] = []

    def _rebuilt(self, key: Key) -> Block:
        """The literals "the function rebuilt from this key has the code y at the column x"."""
        if key in self.values:
            return self.values[key]
        formula = self.formula
        columns, codes = map(range, self.shape)
        value = self.values[key] = {}
        # A labelled key serves only samples that extend it.
        fixed = dict(key if self.labelled else ())
        for x in columns:
            if x in fixed:
                literals = [TRUE if y == fixed[x] else FALSE for y in codes]
            else:
                literals = [formula.variable() for _ in codes[1:]]
                formula.at_most(1, literals)
                literals.insert(0, -formula.any_of(literals))
            value.update(((x, y), literal) for y, literal in enumerate(literals))
        if self.proper:
            rows = (row for row in self.rows if all(row[x] == y for x, y in fixed.items()))
            formula.add([self._agrees(value, enumerate(row)) for row in rows])
        return value

    def _agrees(self, value: Block, examples: Iterable[tuple[int, int]]) -> int:
        """A literal that implies agreement with these examples."""
        literals = [value[example] for example in examples if value[example] != TRUE]
        if len(literals) <= 1:
            return literals[0] if literals else TRUE
        agrees = self.formula.variable()
        self.formula.clauses += ([-agrees, literal] for literal in literals)
        return agrees

    def serve(self, sample: Sample) -> None:
        """Some key of this sample must give back a function that agrees with the sample."""
        blocks = [self._rebuilt(key) for key in keys_of(sample, self.size, self.labelled)]
        self.formula.add([self._agrees(value, sample) for value in blocks])
        self.samples.append(sample)

    def break_symmetry(self, symmetry: Symmetry) -> None:
        """The scheme must be no earlier than its image under this symmetry of the class."""
        rows, columns = symmetry
        image = {
            (x, y): (columns[x], self.rows[rows[number]][columns[x]])
            for number, row in enumerate(self.rows)
            for x, y in enumerate(row)
        }
        examples = sorted(image)

        def pairs() -> Iterator[tuple[int, int]]:
            for key in all_keys(self.rows, self.size, self.labelled):
                moved = sorted(image[item] if self.labelled else columns[item] for item in key)
                ours, theirs = self._rebuilt(key), self._rebuilt(tuple(moved))
                yield from ((ours[example], theirs[image[example]]) for example in examples)

        lex_leader(self.formula, pairs())
        self.symmetries.append(symmetry)
