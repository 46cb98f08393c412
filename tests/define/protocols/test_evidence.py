"""A protocol's strategies: forged, saved, drawn and played. Then sweeps, and bad definitions."""

import math
import pickle
from dataclasses import replace
from itertools import product
from operator import ne

import cloudpickle
import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import as_class, seeds
from tests.support.protocol_cases import random_rules
from tests.support.strain import time_up_at
from theorytools.core.batch import ClassBatch

BOTH = {"lower", "upper"}
F = tt.classes.singletons(3)
SETTINGS = [
    {"rounds": 2, "randomized": randomized, "realizable": realizable, "order": order}
    for randomized, realizable in product([False, True], repeat=2)
    for order in ("adaptive", "announced", (0, 1))
]


def taste(a, y):
    return y if a == 1 else None


@pytest.fixture(params=[taste, None], ids=["hidden", "revealed"])
def game(request):
    return tt.define.protocol("game", loss=ne, feedback=request.param)


@pytest.mark.parametrize("setting", SETTINGS, ids=str)
def test_results_print_and_save_and_no_other_value_verifies(game, setting, tmp_path):
    result = game.solve(F, certify=True, **setting)
    tt.save(result, tmp_path / "result.json")
    loaded = tt.load(tmp_path / "result.json")
    assert loaded.value == result.value and loaded.verify() == BOTH
    assert "A node is" in str(loaded) and "A node is" in str(loaded.proof) and loaded.latex()
    for value, dropped in [(result.value + 1, "proof"), (result.value - 1, "witness")]:
        with pytest.raises(tt.CertificateError):
            replace(result, lower=value, upper=value, **{dropped: None}).verify()


def test_evidence_for_one_setting_never_proves_a_wrong_bound_in_another(game):
    results = [game.solve(F, certify=True, **setting) for setting in SETTINGS]
    for true, other in product(results, repeat=2):
        if other.value != true.value:
            unneeded = "proof" if other.value > true.value else "witness"
            with pytest.raises(tt.CertificateError):
                replace(other, arguments=true.arguments, **{unneeded: None}).verify()


def test_an_adversary_may_not_switch_targets():
    two = tt.classes.singletons(2)
    result = tt.apple_tasting_mistakes.solve(two, 2, randomized=True)
    starts = tuple((p, None, state) for p, _, state in result.witness.starts)
    with pytest.raises(tt.CertificateError, match="no target"):
        replace(result, witness=replace(result.witness, starts=starts)).verify()


def test_a_built_in_cannot_borrow_another_table():
    easier = tt.define.protocol("easier", loss=ne).solve(F, certify=True)
    with pytest.raises(tt.CertificateError, match="not the definition"):
        replace(easier, quantity="apple_tasting_mistakes").verify()


def test_only_an_endless_game_has_a_repeated_point(game):
    endless = tt.define.protocol("blind", loss=ne, feedback=lambda a, y: None).solve(F)
    assert endless.value == math.inf and endless.verify() == BOTH and "for ever" in str(endless)
    with pytest.raises(tt.CertificateError):
        replace(endless, definition=game.solve(F).definition).verify()


def test_the_learner_is_played():
    result = tt.apple_tasting_mistakes.solve(F, 4, certify=True)
    plays = product(F, product(F.points, repeat=4))
    losses = [sum(r.loss for r in result.proof.play((x, f[x]) for x in xs)) for f, xs in plays]
    assert max(losses) == result.value == 2
    with pytest.raises(ValueError, match="over after 4"):
        result.proof.play([(0, 0)] * 5)


def test_a_randomised_learner_is_played_with_its_chances():
    learner = tt.apple_tasting_mistakes.solve(F.take([0, 1]), 2, True, certify=True).proof
    assert 0 < learner.chances(0)[1] < 1
    actions = [learner.play([(0, 1)], seed)[0].action for seed in range(600)]
    assert abs(sum(actions) - 600 * learner.chances(0)[1]) < 40
    assert learner.chances(0, [(0, 1, 1)]) == {1: 1}


def test_batches_and_derived_symmetries_agree_with_single_classes():
    batched, symmetric = 0, 0
    for rng in seeds(60):
        labels = rng.choice([(0, 1), (0, 1, 2)])
        quantity = tt.define.protocol("drawn", **random_rules(rng, labels))
        setting = {"rounds": rng.choice([1, 3]), "realizable": rng.random() < 0.6}
        pool = as_class(list(product(labels, repeat=2)), 2, labels)
        classes = [pool.take(rng.sample(range(len(pool)), size)) for size in (1, 2, 3, 4)]
        values = [quantity(G, **setting) for G in classes]
        codes = np.vstack([G.codes for G in classes])
        batch = ClassBatch(codes, np.array([0, 1, 3, 6, 10]), labels)
        if (found := quantity.parts["batch"](batch, **setting)) is not None:
            assert found.tolist() == values
            batched += 1
        moves = {"flip": labels[::-1], "labels": rng.sample(labels, len(labels))}
        for name in moves.keys() & quantity.parts["symmetries"](pool, **setting):
            moved = [as_class([(moves[name][a], b) for a, b in G], 2, labels) for G in classes]
            assert [quantity(G, **setting) for G in moved] == values
            symmetric += 1
    assert batched > 20 and symmetric > 5


def test_a_protocol_has_a_name_in_claims():
    tt.define.protocol("full_feedback", loss=ne)
    same = tt.check("full_feedback == ldim", tt.spaces.classes(3))
    assert same.status == "holds" and "flip" in same.symmetries
    apart = tt.check("apple_tasting <= ldim", tt.spaces.classes(3))
    assert apart.status == "refuted" and "flip" not in apart.symmetries


def test_a_protocol_travels_by_value():
    travelled = pickle.loads(cloudpickle.dumps(tt.define.protocol("far", loss=lambda a, y: a != y)))
    assert travelled(tt.classes.thresholds(3)) == 2


@pytest.mark.parametrize("setting", SETTINGS[:2] + SETTINGS[-3:-1], ids=str)
def test_without_functions_or_points_nothing_is_lost(game, setting):
    for G in (tt.FunctionClass([], points=2), tt.FunctionClass([[]]), F.take([]), F.restrict([])):
        result = game.solve(G, certify=True, **setting)
        assert result.value == 0 and result.verify() == BOTH


def test_a_timeout_leaves_checked_bounds():
    with time_up_at(500):
        result = tt.apple_tasting_mistakes.solve(tt.classes.singletons(5), 9, True, timeout=600)
    assert 0 < result.lower < result.upper <= 4 and result.verify() == {"lower"}


@pytest.mark.parametrize(
    ("rules", "setting", "message"),
    [
        ({}, {}, "needs a loss"),
        ({"loss": lambda a, y: "much"}, {}, r"loss\(0, 0\) in bad"),
        ({"loss": ne, "feedback": lambda a, y: [y]}, {}, r"feedback\(0, 0\) in bad"),
        ({"loss": ne, "actions": ()}, {}, "no actions"),
        ({"loss": ne, "actions": [0]}, {"rounds": 1, "realizable": False}, "1 is not an action"),
        ({"loss": ne}, {"realizable": False}, "give rounds"),
        ({"loss": ne, "feedback": taste}, {"randomized": True}, "give rounds"),
        ({"loss": lambda a, y: -1}, {}, "below 0"),
        ({"loss": ne}, {"order": "random"}, "'announced'"),
        ({"loss": ne}, {"order": [0], "rounds": 2}, "leave it out"),
    ],
)
def test_bad_input_says_what_to_do(rules, setting, message):
    with pytest.raises((TypeError, ValueError), match=message):
        tt.define.protocol("bad", **rules)(F, **setting)
