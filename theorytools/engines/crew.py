"""The loop that runs a resumable search on more lanes once it turns out to be long."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..core.config import settings
from ..core.run import Run
from .lanes import side_by_side, slices

Lane = TypeVar("Lane", bound=tuple[Any, ...])
Answer = TypeVar("Answer")


def _bytes(part: Any) -> int:
    return sum(map(_bytes, part)) if isinstance(part, tuple) else int(part.nbytes)


def work_together(
    run: Run[Any],
    budget: int,
    first: Lane,
    join: Callable[[int], Lane],
    advance: Callable[[Lane, int], Answer],
    settled: Callable[[list[Lane], list[Answer]], bool],
    most: int | None = None,
) -> None:
    """Advance the lanes slice by slice, until ``settled`` says so of them and their answers.

    A lane is arrays in tuples, and ``join(number)`` makes one more, up to ``most``. All go on.
    ``settled`` runs while all lanes rest, so it may report bounds and change what they share.
    """
    lanes = [first]
    if settled(lanes, [advance(first, budget)]):
        return run.tick()
    room = settings.memory // 2 // _bytes(first)
    with side_by_side() as each:
        for share, count in slices(run, budget):
            while len(lanes) < min(count, room, most or count):
                lanes.append(join(len(lanes)))
            if settled(lanes, each(advance, [(lane, share) for lane in lanes])):
                return
