"""The value of a protocol for randomised learners, and both strategies."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from ...core.run import Run
from .game import Game, LearnerBuilder, Stage
from .revealed import RevealedGame
from .sequence_form import HiddenGame

SHORT_HORIZONS = (1, 2, 3, 4, 6, 8)
"""These are solved first if a lower bound may be all that is wanted, or all there is time for."""


def search(run: Run[Any], game: Game) -> None:
    solver = RevealedGame(run, game) if game.scores.reveals else HiddenGame(run, game)
    rounds = game.setting.rounds
    for stage in _stages(run, game):
        run.tick()
        total = solver.value(stage)
        if isinstance(stage, int) and rounds is not None:
            total += (rounds - stage) * game.scores.least
        if (value := game.value(total)) > run.lower:
            run.bound_below(value, solver.adversary(stage) if run.wants_witness else None)
        if run.exact and not run.certify:
            return
    run.bound_above(run.lower)
    if run.certify:
        builder = LearnerBuilder(game)
        run.proof = builder.learner(partial(solver.learner, builder))


def _stages(run: Run[Any], game: Game) -> Iterator[Stage]:
    """Games that the adversary may choose to play. The best of them is the whole game."""
    rounds = game.setting.rounds
    if game.setting.announced:
        sequences = product(range(len(game.codes)), repeat=rounds or 0)
        return (stage for stage in sequences if game.targets(stage).any())
    hurried = run.target is not None or run.deadline < math.inf
    longest = min(rounds or math.inf, len(game.F).bit_length() if game.scores.reveals else math.inf)
    short = [t for t in SHORT_HORIZONS if t < longest] if hurried and game.skips else []
    return iter([*short, game.stage])
