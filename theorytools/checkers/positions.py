"""The positions of a game in which the comparators collect scores and the best total counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ..core.numbers import Rational
from ..core.records import Record
from ..core.result import require

Scores = tuple[Rational | None, ...]
Link = tuple[int, Rational] | None
"""Where a move leads, and how far the mark that scores are measured from rises. None: illegal."""


@dataclass(frozen=True)
class Positions(Record):
    """Every position that can arise, round by round. The first round has one.

    ``scores[t][i]`` has each comparator's score in position i after t rounds, up to a shift, with
    None for one that can no longer matter. Move k leads from there to position ``after[t][i][k]``
    of the next round. That is 0 in the last round, and -1 for a move that is not allowed.
    """

    scores: tuple[tuple[Scores, ...], ...]
    after: tuple[tuple[tuple[int, ...], ...], ...]


def checked_links(
    positions: Positions, gains: Sequence[Sequence[Rational]], rounds: int, knockout: bool = False
) -> Iterator[tuple[int, list[list[Link]]]]:
    """For each round, the last first, where each move leads from each position.

    Move k adds ``gains[k][f]`` to the score of f; with ``knockout``, a loss puts f out. The best
    total is the sum of the rises along the way, since a comparator may be left out only if
    another one stays level with it or ahead, whatever the moves that follow.
    """
    require(len(positions.scores) == len(positions.after) == rounds, "the rounds are miscounted")
    start = ((0,) * len(gains[0]),)
    require(not rounds or positions.scores[0] == start, "the game must start with level scores")

    @cache
    def reach(g: int, f: int) -> Rational:
        """The most that g can gain on f in one round."""
        return max(gain[g] - gain[f] for gain in gains)

    def link(t: int, scores: Scores, gain: Sequence[Rational], number: int) -> Link:
        moved = {
            f: score + gain[f]
            for f, score in enumerate(scores)
            if score is not None and not (knockout and gain[f] < 0)
        }
        left = rounds - t - 1
        if not moved or not left:
            require(number == (0 if moved else -1), "a last or illegal move leads somewhere")
            return (0, max(moved.values())) if moved else None
        require(number >= 0, "a legal move leads nowhere")
        there = positions.scores[t + 1][number]
        kept = {f: score for f, score in enumerate(there) if score is not None}
        # The position's scores must be the true ones, all lowered by the same amount.
        rises = {moved[f] - score for f, score in kept.items()}
        require(len(rises) == 1, "a move leads to a position with the wrong scores")
        for g in moved.keys() - kept.keys():
            beaten = any(moved[f] - moved[g] >= left * reach(g, f) for f in kept)
            require(beaten and not knockout, "a comparator is left out while it can still win")
        return number, rises.pop()

    for t in reversed(range(rounds)):
        layer = list(zip(positions.scores[t], positions.after[t], strict=True))
        require(all(_exact(scores) for scores, _ in layer), "a score is not an exact number")
        links = [
            [link(t, scores, *move) for move in zip(gains, after, strict=True)]
            for scores, after in layer
        ]
        yield t, links


def _exact(scores: Sequence[object]) -> bool:
    return all(score is None or isinstance(score, Rational) for score in scores)
