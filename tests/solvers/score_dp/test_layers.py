from itertools import product

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.solvers.score_dp import layers


@pytest.mark.parametrize("factor", [1, 10**5, 10**30])
@pytest.mark.parametrize("pairwise", [True, False])
def test_merging_positions_keeps_the_top_score_of_every_play(factor, pairwise, monkeypatch):
    if not pairwise:
        monkeypatch.setattr(layers, "PAIRWISE_EXPERTS", 0)
    for rng in seeds(20):
        moves, experts, rounds = rng.randint(1, 3), rng.randint(1, 5), rng.randint(1, 5)
        table = [[factor * rng.randint(-3, 3) for _ in range(experts)] for _ in range(moves)]
        gains = np.array(table, object if factor >> 62 else np.int64)
        game = layers.ScoreGame(tt.Run(), gains, rounds)
        for play in product(range(moves), repeat=rounds):
            position, top = 0, 0
            for layer, move in zip(game.layers, play):
                top += layer.top_gain[position, move]
                position = layer.after[position, move]
            assert top == max(sum(table[move][f] for move in play) for f in range(experts))
