"""The positions of a race, in which each move adds to every runner's score.

Only the final top score matters. So a position is the scores up to a shift, less the runners that
another is sure to match whatever moves follow. Backward induction then runs over the layers.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ...core.config import require_memory
from ...core.run import Run
from .kernels import FOUND, INDEXED, START, Batch, Rules, Step, advance

PAIRWISE_RUNNERS = 1024
PAIRWISE_WORK = 1 << 27
"""Past either limit, runners are compared with the leader alone."""

TWIN_RUNNERS = 64
WIDTH, BATCH_CELLS = 256, 1 << 15
BLOCK = 1 << 15


class Stage(NamedTuple):
    """The choices in one round. From place p, option k makes ``moves[p, k]``.

    The next round then starts at ``places[p, k]``. The first round starts at place 0.
    """

    moves: np.ndarray
    places: np.ndarray


class Layer(NamedTuple):
    """The positions before one round. Option k leads from position i to ``after[i, k]``.

    That is 0 in the last round, and -1 if no runner is left. The scores there are measured from
    a mark that is ``lift[i, k]`` higher.
    """

    keys: np.ndarray
    after: np.ndarray
    lift: np.ndarray


class Race:
    """``gains[move, runner]`` holds integers. With ``knockout``, a loss puts a runner out.

    ``twins`` lists groups of runners whose order does not affect the value. The positions are
    then fewer, but no longer say which runner is which.
    """

    def __init__(
        self,
        run: Run[Any],
        gains: np.ndarray,
        rounds: int,
        stages: Sequence[Stage] | None = None,
        twins: Sequence[Sequence[int]] = (),
        knockout: bool = False,
    ) -> None:
        require_memory(1000 * rounds, f"a game of {rounds} rounds")
        self.run, self.rounds, self.stages, self.knockout = run, rounds, stages, knockout
        self.gains = -(gains < 0).astype(np.int64) if knockout else gains
        self.largest = max(int(self.gains.max()), -int(self.gains.min()))
        self.wide = np.int64 if 16 * (rounds + 2) * self.largest < 1 << 62 else object
        self.rules = self._rules(twins)
        self.held = 0
        self.layers = self._layers()

    def _rules(self, twins: Sequence[Sequence[int]]) -> Rules:
        offsets = self.gains.max(axis=1).astype(self.wide)
        gains = self.gains.astype(self.wide) - offsets[:, None]
        spread, runners = -int(gains.min()), gains.shape[1]
        out = -2 * (self.rounds + 1) * spread - 2
        narrow = np.int16 if self.wide is not object and -2 * out < 1 << 15 else self.wide
        # A runner that is still in is no further behind than it has had time to fall, or to return.
        bits = (self.rounds // 2 * spread + 1).bit_length()
        places = max((len(stage.moves) for stage in self.stages or ()), default=1)
        place_bits, per_word = (places - 1).bit_length(), max(1, 63 // bits)
        taken = min(-(-place_bits // bits), per_word)
        word, shift = np.divmod(np.arange(taken, taken + runners), per_word)
        swaps = [pair for group in twins for pair in combinations(group, 2)]
        return Rules(
            np.ascontiguousarray(gains, narrow),
            offsets,
            word,
            (shift * bits).astype(self.wide),
            (1 << bits) - 1,
            (1 << place_bits) - 1,
            out,
            np.array(swaps, np.int64).reshape(-1, 2),
        )

    def _reach(self, moves: np.ndarray, pairwise: bool) -> np.ndarray:
        """The most that one runner gains on another by one of these moves."""
        gains = self.rules.gains[moves]
        if not pairwise:
            return -gains.min(keepdims=True)
        reach = gains[0, :, None] - gains[0]
        for part in blocks(self.run, len(gains), reach.size):
            reach = np.maximum(reach, (gains[part, :, None] - gains[part, None]).max(axis=0))
        return reach

    def _plan(self) -> Iterator[tuple[Stage, np.ndarray]]:
        """Each round's choices, and the lead with which one runner puts another out after it."""
        moves, runners = self.gains.shape
        work = runners**2 * sum((stage.moves.size for stage in self.stages or ()), moves)
        pairwise = runners <= PAIRWISE_RUNNERS and not self.knockout
        pairwise &= work * (500 if self.wide is object else 1) <= PAIRWISE_WORK
        order = np.arange(runners if pairwise else 1)
        earlier = order[:, None] <= order

        def lead(reach: np.ndarray) -> np.ndarray:
            # Of two runners that are bound to finish level, the first stays in.
            return reach + (earlier & (reach == -reach.T))

        if self.stages is None:
            stage = Stage(np.arange(moves)[None], np.zeros((1, moves), np.int64))
            reach = self._reach(stage.moves[0], pairwise)
            for left in reversed(range(self.rounds)):
                yield stage, lead(reach * (0 if self.knockout else left))
            return
        later = sum(self._reach(stage.moves.ravel(), pairwise) for stage in self.stages)
        for stage in self.stages:
            later = later - self._reach(stage.moves.ravel(), pairwise)
            yield stage, lead(later)

    def _batch(self) -> Batch:
        rules, runners = self.rules, len(self.rules.word)
        cells, narrow = BATCH_CELLS >> (7 if self.wide is object else 0), rules.gains.dtype
        width = max(1, min(WIDTH, cells // runners))
        before, moved, fields = np.empty((3, runners, width), narrow)
        return Batch(
            before,
            moved,
            fields,
            np.empty(width, narrow),
            np.empty(runners, narrow),
            np.empty(runners, np.int64),
            np.empty(width, np.int64),
            np.empty((rules.word[-1] + 1, width), self.wide),
        )

    def _layers(self) -> list[Layer]:
        rules, batch, layers = self.rules, self._batch(), []
        keys = np.zeros((1, len(batch.words)), self.wide)
        np.add.at(keys[0], rules.word, 1 << rules.shift)
        kernel, budget = (advance.py_func, 1 << 18) if self.wide is object else (advance, 1 << 24)
        cell = self.cell(self.largest * self.rounds)
        for stage, reach in self._plan():
            shape = len(keys), stage.moves.shape[1]
            self.hold(math.prod(shape) * (4 + cell) + keys.size * cell)
            layer = Layer(keys, np.empty(shape, np.int32), np.empty(shape, self.wide))
            layers.append(layer)
            step = Step(keys, *stage, reach, len(layers) == self.rounds, layer.after, layer.lift)
            found, progress = keys[:0], np.zeros(4, np.int64)
            while progress[START] < len(keys):
                if progress[FOUND] + WIDTH > len(found):
                    size = 1 << max(WIDTH, 2 * len(keys) * (not step.last), len(found)).bit_length()
                    self.hold(size * (8 + keys.shape[1] * cell) + found.nbytes, keep=False)
                    old, found = found, np.empty((size, keys.shape[1]), self.wide)
                    found[: len(old)] = old
                    slots, progress[INDEXED] = np.zeros(2 * size, np.int32), 0
                self.run.tick()
                kernel(rules, step, batch, found, slots, progress, budget)
            if self.knockout:
                layer.after[layer.lift < 0] = -1
            keys = found[: progress[FOUND]].copy()
        return layers

    @staticmethod
    def cell(largest: int) -> int:
        """The bytes that an entry of an array takes, if none is larger than this."""
        return 8 if largest < 1 << 60 else 40 + largest.bit_length() // 7

    def hold(self, size: int, keep: bool = True) -> None:
        """Refuse to go on if this many more bytes are past the memory cap."""
        require_memory(self.held + size, f"the table of positions of a {self.rounds}-round game")
        self.held += size * keep

    def scores(self, layer: Layer) -> Iterator[list[int | None]]:
        """Each position's scores, the top one being 0, with None for a runner that is out."""
        rules = self.rules
        for part in blocks(self.run, len(layer.keys), len(rules.word)):
            fields = (layer.keys[part][:, rules.word] >> rules.shift) & rules.field_mask
            yield from ([1 - f if f else None for f in row] for row in fields.tolist())


def blocks(run: Run[Any], rows: int, width: int) -> Iterator[slice]:
    """Slices of a table that are each quick to work on, with a tick before each."""
    step = max(1, BLOCK // width)
    for start in range(0, rows, step):
        run.tick()
        yield slice(start, start + step)


def find_twins(run: Run[Any], vectors: np.ndarray, among: Sequence[int]) -> list[list[int]]:
    """The groups of coordinates that can be permuted without changing this set of vectors.

    Only the coordinates in ``among`` are tried, and they are named by their positions in it.
    """
    if len(among) > TWIN_RUNNERS or vectors.size > 4 * BLOCK:
        return []
    known = set(map(tuple, vectors.tolist()))

    def swappable(f: int, g: int) -> bool:
        run.tick()
        return all(
            v[f] == v[g] or (*v[:f], v[g], *v[f + 1 : g], v[f], *v[g + 1 :]) in known for v in known
        )

    alike: dict[tuple[int, ...], list[list[int]]] = {}
    for i, g in enumerate(among):
        groups = alike.setdefault(tuple(sorted(v[g] for v in known)), [])
        group = next((group for group in groups if swappable(among[group[0]], g)), None)
        if group is None:
            groups.append([i])
        else:
            group.append(i)
    return [group for groups in alike.values() for group in groups if len(group) > 1]
