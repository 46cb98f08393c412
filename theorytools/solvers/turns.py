"""Several searches for one answer, which take turns on one thread.

Each is a generator that yields the work that it has just done, and returns the answer. Work is
counted from its steps, in units of about a microsecond, and never read from the clock. So the same
search answers, with the same witness, on any machine.
"""

from collections.abc import Generator
from contextlib import ExitStack, closing
from typing import Any, TypeVar

from ..core.run import Run

Answer = TypeVar("Answer")
Turns = Generator[int, None, Answer]


def first_answer(run: Run[Any], *searches: Turns[Answer]) -> Answer:
    """The answer of the search that ends first. The one that has done least work goes next."""
    work = [0] * len(searches)
    with ExitStack() as stack:
        for search in searches:
            stack.enter_context(closing(search))
        while True:
            turn = work.index(min(work))
            try:
                work[turn] += next(searches[turn])
            except StopIteration as end:
                answer: Answer = end.value
                return answer
            run.tick()


def idle() -> Turns[Any]:
    """For a search that has given up: it leaves all turns to the others."""
    while True:
        yield 1 << 62
