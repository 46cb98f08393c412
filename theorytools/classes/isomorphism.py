"""Whether two classes differ only in the names of their points.

The method is individualisation and refinement, as in McKay's nauty. Colour refinement gives the
rows colours that any isomorphism keeps. While rows share a colour, one row of F is singled out,
and each row of G of that colour is tried as its image; so no isomorphism is missed. A match is
accepted only when the two tables are equal, column for column.
"""

import numpy as np

from ..core.arguments import read_class
from ..core.config import require_memory
from ..core.errors import Unfinished
from ..core.function_class import FunctionClass
from ..core.result import Result
from ..core.run import Run, Stop
from ..core.storage import scramble
from ..core.trampoline import Steps, trampoline
from ..core.watchdog import before_deadline

BLOCK_CELLS = 1 << 20  # the most that are sorted at once, so that a deadline is not kept waiting


class _Table:
    """A class, with colours for its rows that every isomorphism must respect.

    Colours are hashes. A collision only merges two of them, which costs time and no exactness.
    """

    def __init__(self, F: FunctionClass, flips: bool) -> None:
        require_memory(40 * len(F) * len(F.points), "comparing these classes")
        self.codes, self.flips = F.codes, flips
        span = len(F.labels) + 1
        # A mark is a point with a value that occurs there. A sort cannot be interrupted, so the
        # marks are numbered a few columns at a time.
        self.marks, found = np.empty(self.codes.shape, np.intp), []
        step, count = max(1, BLOCK_CELLS // len(F)), 0
        for start in range(0, len(F.points), step):
            block = self.codes[:, start : start + step].astype(np.int64)
            keys = block + 1 + span * (start + np.arange(block.shape[1]))
            marks, numbers = np.unique(keys, return_inverse=True)
            self.marks[:, start : start + step] = numbers.reshape(keys.shape) + count
            found.append(marks)
            count += len(marks)
        self.point, value = np.divmod(np.concatenate(found), span)
        self.kind = scramble(np.minimum(value, 1) if flips else value)

    def refined(self, colours: np.ndarray) -> np.ndarray:
        """Colour rows by their marks and marks by their rows, until no colour splits."""
        count = 0
        while (distinct := len(np.unique(colours))) > count:
            count = distinct
            marks, points = self.kind.copy(), np.zeros(self.codes.shape[1], np.uint64)
            np.add.at(marks, self.marks.ravel(), colours.repeat(len(points)))
            marks = scramble(marks)
            np.add.at(points, self.point, marks)
            marks = scramble(marks + scramble(points)[self.point])
            colours = scramble(scramble(colours) + marks[self.marks].sum(axis=1))
        return colours

    def singled_out(self, colours: np.ndarray, row: int) -> np.ndarray:
        return self.refined(scramble(colours + (np.arange(len(colours)) == row)))

    def columns(self, order: np.ndarray) -> list[bytes]:
        """The sorted columns, once the rows are in this order."""
        table = self.codes[order].astype(np.int64)
        if self.flips:  # name each label by the first row that has it at that point
            marks = self.marks[order]
            first = np.full(len(self.point), len(order))
            np.minimum.at(first, marks.ravel(), np.arange(len(order)).repeat(table.shape[1]))
            table = np.where(table < 0, table, first[marks])
        return sorted(column.tobytes() for column in table.T)


def _match(A: _Table, a: np.ndarray, B: _Table, b: np.ndarray) -> Steps:
    """An isomorphism, as two orders of the rows, or None if none takes the colours a to b.

    It yields the arguments of its recursive calls, and is sent their answers.
    """
    orders = np.argsort(a, kind="stable"), np.argsort(b, kind="stable")
    if A.columns(orders[0]) == B.columns(orders[1]):
        return orders
    colours, sizes = np.unique(a, return_counts=True)
    if sizes.max() == 1:
        return None
    colour = colours[np.argmin(np.where(sizes > 1, sizes, len(a) + 1))]
    ours = A.singled_out(a, int(np.argmax(a == colour)))
    failed: list[np.ndarray] = []
    for row in np.flatnonzero(b == colour).tolist():
        theirs = B.singled_out(b, row)
        if not _alike(ours, theirs):
            continue
        for earlier in failed:
            found = yield B, earlier, B, theirs
            if found and np.array_equal(earlier[found[0]], theirs[found[1]]):
                break  # an automorphism takes this choice to one that has failed
        else:
            if found := (yield A, ours, B, theirs):
                return found
            failed.append(theirs)
    return None


def _alike(a: np.ndarray, b: np.ndarray) -> bool:
    return np.array_equal(np.sort(a), np.sort(b))


def is_isomorphic(
    F: FunctionClass, G: FunctionClass, flips: bool = False, timeout: float | None = None
) -> bool:
    """Whether some bijection between their points turns F into G.

    With ``flips``, the labels may also be permuted at each point by itself; for two labels that
    is a flip. ``STAR`` stays. As for equality, the two label sets must be the same.
    It raises ``Unfinished`` if ``timeout`` seconds pass first.

    >>> F, G = tt.FunctionClass(["00", "01", "11"]), tt.FunctionClass(["00", "01", "10"])
    >>> is_isomorphic(F, G), is_isomorphic(F, G, flips=True)
    (False, True)
    """
    F, G = read_class(F), read_class(G)
    run: Run[bool] = Run("is_isomorphic", timeout)
    if (len(F), len(F.points), F.labels) != (len(G), len(G.points), G.labels):
        return False
    if not len(F) or not F.points:
        return True
    try:
        return before_deadline(run, lambda: _search(F, G, flips))
    except Stop:
        open_question: Result[bool] = Result(run.name, {"F": F, "G": G}, False, True)
        reason = "it is not known whether the classes are isomorphic; allow a longer timeout"
        raise Unfinished(open_question, reason) from None


def _search(F: FunctionClass, G: FunctionClass, flips: bool) -> bool:
    A, B = _Table(F, flips), _Table(G, flips)
    a, b = (table.refined(scramble(np.ones(len(F), np.int64))) for table in (A, B))
    if not _alike(a, b):
        return False
    return bool(trampoline(lambda call: _match(*call), (A, a, B, b), memoised=False))
