"""Many binary classes on at most six points at once, each as the set bits of one word."""

from collections.abc import Callable, Iterator
from math import comb

import numpy as np

from ...core.batch import ClassBatch

# LOW[x] has the functions with 0 at the point x.
LOW = [np.uint64(sum(1 << f for f in range(64) if not f >> x & 1)) for x in range(6)]


class TruthTables:
    """Bit f of a word says that the class has the function whose 1s are the bits of f."""

    def __init__(self, batch: ClassBatch) -> None:
        self.points, self.sizes = batch.codes.shape[1], np.diff(batch.starts)
        self.everything = np.uint64((1 << (1 << self.points)) - 1)
        functions = np.zeros(len(batch.codes), np.uint8)
        for x in range(self.points):
            functions |= batch.codes[:, x].astype(np.uint8) << x
        # A class's bits are distinct, so their sum is their union; it wraps around harmlessly.
        running = np.cumsum(np.append(np.uint64(0), np.uint64(1) << functions))
        self.words = np.diff(running[batch.starts])

    @staticmethod
    def of(batch: ClassBatch) -> "TruthTables | None":
        plain = len(batch.labels) <= 2 and batch.codes.min(initial=0) >= 0
        return TruthTables(batch) if plain and batch.codes.shape[1] <= 6 else None

    def _folded(self, op: Callable[..., np.ndarray]) -> Iterator[tuple[int, np.ndarray]]:
        """For each set of points, its size, and ``op`` of the table over all flips in the set."""
        stack = [(0, 0, self.words)]
        while stack:
            size, first, words = stack.pop()
            yield size, words
            for x in range(first, self.points):
                flipped = (words & LOW[x]) << (1 << x) | (words >> (1 << x)) & LOW[x]
                stack.append((size + 1, x + 1, op(words, flipped)))

    def vc(self) -> np.ndarray:
        """A set is shattered if flipping the points outside it, in all ways, gives every row."""
        dimension = np.full(len(self.words), -1)
        for outside, traces in self._folded(np.bitwise_or):
            dimension = np.maximum(
                dimension, np.where(traces == self.everything, self.points - outside, -1)
            )
        return dimension

    def ample(self) -> np.ndarray:
        """As many sets have a cube, a row whose flips there all stay in, as there are rows."""
        return np.asarray(self.sizes == sum(w != 0 for _, w in self._folded(np.bitwise_and)))

    def maximum(self) -> np.ndarray:
        bounds = np.cumsum([0, *(comb(self.points, size) for size in range(self.points + 1))])
        return np.asarray(self.sizes == bounds[self.vc() + 1])

    def maximal(self) -> np.ndarray:
        """Each row is in the class, or has the one missing trace on some vc + 1 points."""
        barred, dimension = self.words.copy(), self.vc()
        for outside, traces in self._folded(np.bitwise_or):
            missing = traces ^ self.everything
            alone = np.bitwise_count(missing) == 1 << outside
            barred |= missing * (alone & (dimension + 1 == self.points - outside))
        return np.asarray(barred == self.everything)

    def intersection_closed(self) -> np.ndarray:
        closed, stack = np.ones(len(self.words), bool), [((1 << self.points) - 1, 0, self.words)]
        while stack:
            # ``meets`` has the intersection of f with each function of the class.
            f, first, meets = stack.pop()
            closed &= (self.words >> f & 1 == 0) | (meets & ~self.words == 0)
            for x in range(first, self.points):
                stack.append((f ^ 1 << x, x + 1, (meets | meets >> (1 << x)) & LOW[x]))
        return closed
