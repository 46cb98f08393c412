"""What the relatives of VC dimension share: each asks for the most splits that are shattered."""

from collections.abc import Callable, Iterator
from typing import Any

from ...checkers.shattering import Exhaustion
from ...core.function_class import FunctionClass
from ...core.run import Run
from ...core.storage import Sparse
from ...define.shattered_sets.search import SetSearch, widen
from ...define.shattered_sets.sparse_search import SparseSetSearch
from ...solvers.splits import COLUMN
from ..gaps import BINARY, gap_sides, sparse_sides

Search = tuple[SetSearch | SparseSetSearch, Callable[[list[int]], Any]]
"""A search for shattered splits, and what makes a witness of their numbers."""

DenseSearch = tuple[SetSearch, Callable[[list[int]], Any]]
"""One that can also list all the shattered sets."""


def most_shattered(run: Run[int], search: Search) -> None:
    """Report the dimension, with a proof if one is asked for."""
    widen(run, *search)
    if run.certify:
        run.proof = Exhaustion(run.upper)


def binary_search(F: FunctionClass) -> Search:
    """The search for sets that a binary class shatters, and the columns of a set found."""
    splits, table = sparse_sides(F, BINARY) or gap_sides(F, BINARY)
    search = SparseSetSearch(table) if isinstance(table, Sparse) else SetSearch(table)
    return search, lambda found: splits[found, COLUMN].tolist()


def all_shattered(run: Run[int], size: int, search: DenseSearch) -> Iterator[Any]:
    """The witness for each shattered set of this size."""
    sets, describe = search
    return map(describe, sets.find_all(run, size))
