"""For one quantity, the focus: its nearest neighbours, and what theorems about the others add."""

from collections.abc import Callable, Collection
from functools import cache
from itertools import product
from typing import Any

from ..claims.search.query import smallness
from ..core.hooks import ATLAS_PREFIX
from ..core.run import Run
from .library import Library
from .linear import Inequality
from .samples import VIOLATED
from .trials import SWEPT_POINTS, Trials


def nearest(trials: Trials, standing: Collection[Inequality]) -> list[Inequality]:
    """Of these pairs with the focus: those with its equals, and with its nearest neighbours.

    The stored values say which are nearest. That only chooses what to attack and to show first.
    """
    stored, f = trials.stored, trials.focus

    @cache
    def at_most(a: int, b: int) -> bool:
        if not (stored.columns[a] and stored.columns[b]):
            return False
        return VIOLATED not in stored.outcomes(Inequality.between(a, b))

    def lowest(among: set[int], precedes: Callable[[int, int], bool]) -> list[int]:
        kept: list[int] = []
        # Of several that are equal the first stays, so those that are built in come first.
        for a in sorted(among, key=lambda a: (ATLAS_PREFIX in trials.texts[a], a)):
            if not any(precedes(b, a) for b in kept):
                kept = [*(b for b in kept if not precedes(a, b)), a]
        return kept

    above = {b for (a, b), x in trials.pairs.items() if a == f and x in standing}
    below = {a for (a, b), x in trials.pairs.items() if b == f and x in standing}
    near = {*lowest(above - below, at_most), *lowest(below - above, lambda a, b: at_most(b, a))}
    near |= above & below
    return [x for pair, x in trials.pairs.items() if x in standing and near.intersection(pair)]


def deduce(trials: Trials, run: Run[Any], library: Library) -> None:
    """If b <= c is a theorem, a class that refutes ``focus <= c`` refutes ``focus <= b`` too.

    Likewise from below. This is for a class on which b is too slow to compute.
    """
    refuted = [
        (pair, x, F)
        for pair, x in trials.pairs.items()
        if (F := trials.of[x].counterexample) is not None and not trials.of[x].through
    ]
    refuted.sort(key=lambda found: smallness(found[2]))
    for ((a, b), x), ((low, high), y, F) in product(trials.pairs.items(), refuted):
        trial, is_large = trials.of[x], len(F.points) > SWEPT_POINTS
        is_open = trial.counterexample is None and not trial.is_theorem
        if is_open and is_large and (a == low == trials.focus or b == high == trials.focus):
            run.tick()
            step = Inequality.between(b, high) if a == low else Inequality.between(low, a)
            if (sources := library.sources(run, step)) is not None:
                trial.counterexample, trial.through, trial.sources = F, y, sources
