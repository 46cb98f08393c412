"""Dynamic programming on score vectors: the positions of a game, round by round.

In each round a move adds ``gains[move, f]`` to the score of each expert f, and the payoff depends
on the scores only through their maximum at the end. Sequential Rademacher complexity and minimax
regret are such games. This module lists the positions that can occur, a layer per round, and its
callers run backward induction over the layers.

Three reductions merge positions. None changes the final maximum under any sequence of moves:

- Translation. Scores are kept relative to the top one, whose change is recorded on each move.
- Dominance. An expert is dropped once another leads it by as much as it can still catch up.
- Symmetry. Twins are experts whose exchange permutes the moves. Their scores are sorted, which only
  renames the moves that follow.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ...core.config import require_memory
from ...core.run import Run
from ...runtime.packed_sets import stretches
from .kernels import FOUND, INDEXED, START, Batch, Encoding, Transition, advance

# Dominance between all pairs takes a table quadratic in the experts, for each move. Past either
# limit experts are compared with the leader alone, which keeps more positions but is as exact.
PAIRWISE_EXPERTS = 1024
PAIRWISE_WORK = 1 << 27

# Finding and sorting twins is quadratic in the experts, so with more than this it is not tried.
TWIN_EXPERTS = 64

# The most positions, and the most scores, in a batch: rows long enough for vector instructions, in
# a table small enough for the processor's cache.
WIDTH, BATCH_CELLS = 256, 1 << 15

# The cells that NumPy or Python handles between two checks of the deadline.
BLOCK = 1 << 15


class Stage(NamedTuple):
    """The choices in one round. From place p, option k makes the move ``moves[p, k]``.

    A place is what decides the available moves, such as a node of a given tree. The next round
    starts at ``places[p, k]``, and the first at place 0.
    """

    moves: np.ndarray
    places: np.ndarray


class Layer(NamedTuple):
    """The positions before one round. Option k leads from position i to ``after[i, k]``.

    That is 0 in the last round, and -1 if no expert is left. The top score rises by ``top_gain[i,
    k]`` on the way. ``keys[i]`` is position i, packed as ``kernels`` describes.
    """

    keys: np.ndarray
    after: np.ndarray
    top_gain: np.ndarray


class ScoreGame:
    """The ``layers`` of a game of so many rounds, in which ``gains[move, expert]`` holds integers.

    Without ``stages``, every move is available in every round. With ``knockout``, an expert is
    dropped at its first negative gain, as in a realisable game. ``twins`` lists groups of experts
    whose order does not affect the value. The positions are then fewer, but no longer say which
    expert is which. The caller has ``held`` bytes of the memory cap in use.
    """

    def __init__(
        self,
        run: Run[Any],
        gains: np.ndarray,
        rounds: int,
        stages: Sequence[Stage] | None = None,
        twins: Sequence[Sequence[int]] = (),
        knockout: bool = False,
        held: int = 0,
    ) -> None:
        self.run, self.rounds, self.stages, self.knockout = run, rounds, stages, knockout
        self.reserved = 0
        self.reserve(held + 1000 * rounds + 2 * gains.nbytes)
        self.gains = -(gains < 0).astype(np.int64) if knockout else gains
        self.largest = max(int(self.gains.max()), -int(self.gains.min()))
        # The type of keys and sums: Python integers if a total might pass 64 bits.
        self.wide = np.int64 if 16 * (rounds + 2) * self.largest < 1 << 62 else object
        self.encoding = self._encoding(twins)
        self.layers = self._layers()

    def _encoding(self, twins: Sequence[Sequence[int]]) -> Encoding:
        offsets = self.gains.max(axis=1).astype(self.wide)
        gains = self.gains.astype(self.wide) - offsets[:, None]
        spread, experts = -int(gains.min()), gains.shape[1]
        # So low that it stays below every real score after any move.
        dropped = -2 * (self.rounds + 1) * spread - 2
        narrow = np.int16 if self.wide is not object and -2 * dropped < 1 << 15 else self.wide
        # An expert that is kept is no further behind than it has had time to fall, nor than it can
        # still catch up. One of those times is at most half the rounds.
        bits = (self.rounds // 2 * spread + 1).bit_length()
        places = max((len(stage.moves) for stage in self.stages or ()), default=1)
        place_bits, per_word = (places - 1).bit_length(), max(1, 63 // bits)
        taken = min((place_bits + bits - 1) // bits, per_word)  # the fields that the place fills
        word, shift = np.divmod(np.arange(taken, taken + experts), per_word)
        swaps = [pair for group in twins for pair in combinations(group, 2)]
        return Encoding(
            np.ascontiguousarray(gains, narrow),
            offsets,
            word,
            (shift * bits).astype(self.wide),
            (1 << bits) - 1,
            (1 << place_bits) - 1,
            dropped,
            np.array(swaps, np.int64).reshape(-1, 2),
        )

    def _catch_up(self, moves: np.ndarray, pairwise: bool) -> np.ndarray:
        """``[g, f]``: the most that g gains on f by one of these moves.

        Unless ``pairwise``, it is one entry that bounds this for all pairs.
        """
        gains = self.encoding.gains[np.unique(moves)]
        if not pairwise:
            return -gains.min(keepdims=True)
        margin = gains[0, :, None] - gains[0]
        for part in blocks(self.run, len(gains), margin.size):
            margin = np.maximum(margin, (gains[part, :, None] - gains[part, None]).max(axis=0))
        return margin

    def _plan(self) -> Iterator[tuple[Stage, np.ndarray]]:
        """Each round's choices, and ``[g, f]``: the lead with which f dominates g after it."""
        moves, experts = self.gains.shape
        work = experts**2 * (moves + sum(stage.moves.size for stage in self.stages or ()))
        if self.wide is object:
            work *= 500  # the kernel runs uncompiled
        pairwise = experts <= PAIRWISE_EXPERTS and work <= PAIRWISE_WORK and not self.knockout
        order = np.arange(experts if pairwise else 1)
        earlier = order[:, None] <= order

        def lead(margin: np.ndarray) -> np.ndarray:
            # Two experts that are bound to finish level would dominate each other, and both be
            # dropped. So the earlier one is dropped only if it will end strictly behind.
            return margin + (earlier & (margin == -margin.T))

        if self.stages is None:
            stage = Stage(np.arange(moves)[None], np.zeros((1, moves), np.int64))
            margin = self._catch_up(stage.moves, pairwise)
            for left in reversed(range(self.rounds)):
                yield stage, lead(margin * (0 if self.knockout else left))
            return
        later = sum(self._catch_up(stage.moves, pairwise) for stage in self.stages)
        for stage in self.stages:
            later = later - self._catch_up(stage.moves, pairwise)
            yield stage, lead(later)

    def _batch(self) -> Batch:
        encoding, experts = self.encoding, len(self.encoding.word)
        cells, narrow = BATCH_CELLS >> (7 if self.wide is object else 0), encoding.gains.dtype
        width = max(1, min(WIDTH, cells // experts))
        before, moved, fields = np.empty((3, experts, width), narrow)
        return Batch(
            before,
            moved,
            fields,
            np.empty(width, narrow),
            np.empty(experts, narrow),
            np.empty(experts, np.int64),
            np.empty(width, np.int64),
            np.empty((encoding.word[-1] + 1, width), self.wide),
        )

    def _layers(self) -> list[Layer]:
        encoding, batch, layers = self.encoding, self._batch(), []
        keys = np.zeros((1, len(batch.words)), self.wide)
        np.add.at(keys[0], encoding.word, 1 << encoding.shift)
        kernel, budget = (advance.py_func, 1 << 18) if self.wide is object else (advance, 1 << 24)
        cell = self.cell(self.largest * self.rounds)
        for stage, margin in self._plan():
            shape = len(keys), stage.moves.shape[1]
            self.reserve(math.prod(shape) * (4 + cell) + keys.size * cell)
            layer = Layer(keys, np.empty(shape, np.int32), np.empty(shape, self.wide))
            layers.append(layer)
            step = Transition(
                keys, *stage, margin, len(layers) == self.rounds, layer.after, layer.top_gain
            )
            found, progress = keys[:0], np.zeros(4, np.int64)
            while progress[START] < len(keys):
                if progress[FOUND] + WIDTH > len(found):
                    # Move the next layer to a larger table. The kernel then hashes it again.
                    expected = 0 if step.last else 2 * len(keys)
                    size = 1 << max(WIDTH, expected, len(found)).bit_length()
                    self.reserve(size * (8 + keys.shape[1] * cell) + found.nbytes, keep=False)
                    old, found = found, np.empty((size, keys.shape[1]), self.wide)
                    found[: len(old)] = old
                    del old
                    slots, progress[INDEXED] = np.zeros(2 * size, np.int32), 0
                self.run.tick()
                kernel(encoding, step, batch, found, slots, progress, budget)
            if self.knockout:
                layer.after[layer.top_gain < 0] = -1
            keys = found[: progress[FOUND]]
            self.reserve(2 * keys.nbytes + 8 * len(found), keep=False)  # with a copy, and the slots
            keys = keys.copy()
        return layers

    @staticmethod
    def cell(largest: int) -> int:
        """The bytes that an entry of an array takes, if none is larger than this."""
        return 8 if largest < 1 << 60 else 40 + largest.bit_length() // 7

    def reserve(self, size: int, keep: bool = True) -> None:
        """Refuse to go on if this many more bytes are past the memory cap."""
        require_memory(
            self.reserved + size, f"the table of positions of a {self.rounds}-round game"
        )
        if keep:
            self.reserved += size

    def scores(self, layer: Layer) -> Iterator[list[int | None]]:
        """Each position's scores, the top one being 0, with None for an expert that is dropped."""
        encoding = self.encoding
        for part in blocks(self.run, len(layer.keys), len(encoding.word)):
            fields = (layer.keys[part][:, encoding.word] >> encoding.shift) & encoding.field_mask
            yield from ([1 - f if f else None for f in row] for row in fields.tolist())


def blocks(run: Run[Any], rows: int, width: int) -> Iterator[slice]:
    """Slices of a table that are each quick to work on, with a tick before each."""
    return stretches(run, rows, width, BLOCK)


def find_twins(run: Run[Any], vectors: np.ndarray, among: Sequence[int]) -> list[list[int]]:
    """The groups of coordinates that can be permuted without changing this set of vectors.

    Only the coordinates in ``among`` are tried, and they are named by their positions in it.
    """
    if len(among) > TWIN_EXPERTS or vectors.size > 4 * BLOCK:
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
