import math
import random
import subprocess
import sys
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

import pytest

import theorytools as tt
from tests.support.cases import BINARY, MANY, as_class, assert_agrees, random_rows, seeds
from tests.support.oracles import games as oracle
from theorytools.checkers.adversaries import Lasso

BOTH = {"lower", "upper"}
COIN = tt.problems.coin()


@dataclass(frozen=True)
class Stubborn:
    guess: object
    start = None

    def predict(self, state, x):
        return self.guess

    def update(self, state, x, y):
        return state


class Parrot:
    """It repeats the last label that it saw at a point."""

    start = frozenset()

    def __init__(self, F):
        self.default = F.labels[0]

    def predict(self, state, x):
        return dict(state).get(x, self.default)

    def update(self, state, x, y):
        return state | {(x, y)}


def random_problem(rng):
    rows, points = random_rows(rng, rng.choice([*BINARY, *MANY]), 4, 3)
    rows = rows or [(0,) * points]
    return tt.LearningProblem(rows, comparators=rng.choices(range(len(rows)), k=4))


def random_rule(rng, P, rounds):
    samples = (s for t in range(rounds + 1) for s in product(P.instances, repeat=t))
    weights = {s: [rng.randint(0, 2) + (h == 0) for h in P.hypotheses] for s in samples}
    return lambda s: {h: Fraction(w, sum(weights[s])) for h, w in enumerate(weights[s])}


def test_the_worst_regret_of_a_rule_agrees_with_brute_force():
    for rng in seeds(30):
        P, rounds = random_problem(rng), rng.randint(0, 4)
        for rule in (random_rule(rng, P, rounds), tt.rules.erm(P, "uniform")):
            timeout = rng.choice([None, 600])
            result = tt.worst_case_regret.solve(
                P, rule, rounds, True, certify=True, timeout=timeout
            )

            def play(sample, rule=rule):
                return output if isinstance(output := rule(sample), dict) else {output: 1}

            assert result.value == oracle.worst_regret(P.losses, P.comparators, rounds, play)
            assert result.verify() == BOTH
            assert tt.play(rule, result.witness, P).regret == result.value
            assert tt.regret_decomposition(P, rule, result.witness).regret == result.value


class Whimsical:
    """Its guess is a random function of the point and of the last few examples."""

    start = ()

    def __init__(self, seed, guesses, memory):
        self.seed, self.guesses, self.memory = seed, guesses, memory

    def predict(self, state, x):
        rng = random.Random(repr((self.seed, state[-self.memory :], x)))
        weights = {a: rng.randint(1, 3) for a in rng.choices(self.guesses, k=2)}
        return {a: Fraction(w, sum(weights.values())) for a, w in weights.items()}

    def update(self, state, x, y):
        return (*state, (x, y))[-self.memory :]


def test_the_worst_supervised_regret_agrees_with_brute_force():
    for rng in seeds(25):
        labels, loss = rng.choice([*BINARY, MANY[0], MANY[2]]), rng.choice(list(oracle.LOSSES))
        rows, points = random_rows(rng, labels, 5, 2)
        rows = rows or [labels[:1] * points]
        F, rounds = tt.FunctionClass(rows, labels=labels), rng.randint(0, 3 - (len(labels) > 2))
        learner = Whimsical(rng.random(), (*labels, Fraction(1, 5), 7), rng.randint(1, 3))
        result = tt.worst_case_supervised_regret.solve(
            F, learner, rounds, loss, True, certify=True, timeout=rng.choice([None, 600])
        )
        expected = oracle.worst_supervised_regret(rows, labels, rounds, loss, learner.predict)
        assert result.value == expected and result.verify() == BOTH
        assert tt.play(learner, result.witness, F, loss).regret == expected


def test_replaying_a_learner_loads_no_search(tmp_path):
    F = tt.classes.thresholds(3)
    results = (
        tt.mistake_bound.solve(F, "halving", certify=True),
        tt.worst_case_regret.solve(COIN, tt.learners.hedge(COIN), 2, certify=True),
        tt.worst_case_supervised_regret.solve(F, "follow_the_leader", 2, certify=True),
    )
    tt.save(results, path := tmp_path / "results.json")
    code = (
        "import sys, theorytools as tt; "
        "print([len(r.verify()) for r in tt.load(sys.argv[1])], 'numba' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, path], text=True)
    assert printed.strip() == "[2, 2, 2] False"


def test_the_minimax_strategies_attain_the_value_as_learners():
    for rng in seeds(15):
        P, rounds = random_problem(rng), rng.randint(1, 4)
        game = tt.minimax_regret.solve(P, rounds, rng.random() < 0.7)
        assert tt.worst_case_regret(P, game.witness, rounds) == game.value
        F, loss = P.loss_class, rng.choice(list(oracle.LOSSES))
        game = tt.minimax_supervised_regret.solve(F, 2, loss)
        played = tt.worst_case_supervised_regret.solve(F, game.witness, 2, loss, certify=True)
        assert played.value == game.value and played.verify() == BOTH
        game = tt.minimax_supervised_regret.solve(F, rounds, "zero-one", True, True)
        assert tt.mistake_bound(F, game.witness, rounds) == game.value
    with pytest.raises(ValueError, match="ends after 2 rounds"):
        tt.worst_case_regret(COIN, tt.minimax_regret.solve(COIN, 2).witness, 3)


def test_mistake_bounds_agree_with_brute_force():
    for rng in seeds(40):
        labels = rng.choice([*BINARY, MANY[0]])
        rows, points = random_rows(rng, labels, 8, 3)
        rows = list(dict.fromkeys(rows)) or [labels[:1] * points]
        F, rounds = tt.FunctionClass(rows, labels=labels), rng.randint(0, 3)

        def majority(history, x, rows=rows, labels=labels):
            votes = [f[x] for f in rows if all(f[u] == y for u, y in history)]
            return max(reversed(labels), key=votes.count)

        def parrot(history, x, labels=labels):
            return dict(history).get(x, labels[0])

        for learner, guess in (("halving", majority), (Parrot, parrot)):
            for limit, length in ((rounds, rounds), (None, points)):
                result = tt.mistake_bound.solve(F, learner, limit, certify=True)
                assert result.value == oracle.most_mistakes(rows, length, guess)
                assert result.verify() == BOTH


class Disguised:
    """Another learner, which the search cannot tell for what it is."""

    def __init__(self, learner):
        self.start, self.predict, self.update = learner.start, learner.predict, learner.update


@pytest.mark.parametrize("name", ["soa", "halving"])
def test_pruning_by_the_theorems_agrees_with_listing_the_states(name):
    for rng in seeds(60):
        labels = rng.choice([*BINARY, MANY[0]])
        rows, points = random_rows(rng, labels, 30, 6, partial=rng.random() < 0.3)
        F, rounds = as_class(rows, points, labels), rng.choice([None, None, 0, 1, 2, 3, 4])
        learner = getattr(tt.learners, name)(F)
        expected = tt.mistake_bound(F, Disguised(learner), rounds)
        assert_agrees(tt.mistake_bound, expected, F, learner, rounds)


def test_halving_may_need_rounds_without_a_mistake():
    mattered = False
    for rng in seeds(150):
        F = tt.FunctionClass([rng.choices((0, 0, 1), k=7) for _ in range(rng.randint(8, 24))])
        result = tt.mistake_bound.solve(F, "halving")
        if len(result.witness) > result.value:
            for rounds in range(result.value, len(result.witness) + 1):
                expected = tt.mistake_bound(F, Disguised(tt.learners.halving(F)), rounds)
                assert_agrees(tt.mistake_bound, expected, F, "halving", rounds)
                mattered |= expected < result.value
    assert mattered
    assert tt.mistake_bound(tt.classes.singletons(200), "halving") == 1


def test_a_learner_made_for_another_class_is_played_as_it_is():
    F, G = tt.classes.thresholds(3), tt.FunctionClass(["000"], labels=(0, 1))
    for make in (tt.learners.soa, tt.learners.halving):
        assert tt.mistake_bound(F, make(G)) == math.inf
        result = tt.mistake_bound.solve(tt.classes.thresholds(255), make)
        assert (result.value, result.verify()) == (8, {"lower"})


def test_a_learner_that_never_learns_has_no_bound():
    F = tt.classes.thresholds(2)
    for guess, per_round in ((0, 1), ({0: "1/3", 1: "2/3"}, Fraction(2, 3))):
        result = tt.mistake_bound.solve(F, Stubborn(guess))
        assert result.value == math.inf and result.verify() == BOTH
        assert tt.mistake_bound(F, Stubborn(guess), rounds=6) == 6 * per_round
    assert tt.mistake_bound(F, Stubborn("1/2"), scale="1/2") == 0
    assert tt.mistake_bound(F, Stubborn("1/2"), scale="sqrt(1/5)") == math.inf
    assert tt.mistake_bound(F.take([]), Stubborn(0)) == 0


def test_enclosed_probabilities_give_enclosed_values():
    result = tt.mistake_bound.solve(tt.FunctionClass(["0", "1"]), "hedge", 2, certify=True)
    assert float(result.value) == pytest.approx(0.735518, abs=1e-6)
    assert 0 < result.value.width < 1e-25 and result.verify() == BOTH
    wide = {0: tt.Interval(0, "3/4"), 1: tt.Interval("1/4", 1)}
    result = tt.worst_case_regret.solve(COIN, lambda sample: wide, 3, certify=True)
    assert result.value.ends == (Fraction(1, 4), 1)
    assert result.verify() == BOTH


def test_changed_evidence_is_refused():
    mistakes = tt.mistake_bound.solve(tt.classes.thresholds(3), "soa", certify=True)
    regret = tt.worst_case_regret.solve(COIN, "follow_the_leader", 4, certify=True)
    endless = {"lower": math.inf, "upper": math.inf}
    for changed in (
        replace(mistakes, witness=mistakes.witness[:1]),
        replace(mistakes, witness=mistakes.witness[:1], lower=1, upper=1),
        replace(mistakes, witness=((1, 0), (1, 1))),
        replace(mistakes, witness=Lasso((), ((1, 0),)), **endless),
        replace(mistakes, witness=Lasso(((1, 0),), ((1, 0),)), **endless),
        replace(mistakes, arguments={**mistakes.arguments, "learner": "hedge"}, upper=10**9),
        replace(regret, witness=(0, 0, 0, 0)),
        replace(regret, witness=(0, 0, 0, 0), lower=0, upper=0),
        replace(regret, witness=regret.witness[:3]),
    ):
        with pytest.raises(tt.CertificateError):
            changed.verify()


def test_limits_give_bounds_or_a_refusal(monkeypatch):
    P = tt.problems.experts(6)
    result = tt.worst_case_regret.solve(P, "follow_the_leader", 60, timeout=0.3)
    assert result.lower < result.upper <= 1 and result.verify() <= {"lower"}
    with pytest.raises(tt.TooLarge, match=r"2\^40 samples"):
        tt.worst_case_regret(COIN, lambda sample: 0, 41)
    with pytest.raises(ValueError, match="endless states"):
        tt.mistake_bound(tt.classes.thresholds(2), "hedge")
    monkeypatch.setattr(tt.settings, "memory", 1 << 20)
    with pytest.raises(tt.TooLarge, match="learner's states"):
        tt.worst_case_regret(P, "follow_the_leader", 60)
    halving = Disguised(tt.learners.halving(F := tt.classes.thresholds(23)))
    assert tt.mistake_bound(F, halving) == 4
    with pytest.raises(tt.TooLarge, match="learner's states"):
        tt.mistake_bound(tt.classes.singletons(30), Parrot)


def test_a_faulty_learner_is_named_with_what_it_was_given():
    F = tt.classes.thresholds(2)
    for call, complaint in (
        (lambda: tt.worst_case_regret(COIN, lambda s: 7 * len(s), 2), r"predict\(\(0,\)\).*no hyp"),
        (lambda: tt.worst_case_regret(COIN, lambda s: s[0], 2), r"predict\(\(\)\).*IndexError"),
        (lambda: tt.mistake_bound(F, Stubborn({0: 1, 1: 1})), "sum to 2"),
        (lambda: tt.mistake_bound(F, "winnow"), "no learner 'winnow'"),
        (lambda: tt.mistake_bound(F, "fat_soa"), r"fat_soa\(F, scale\)"),
        (lambda: tt.play(tt.learners.soa(F), [0]), "give pairs"),
        (lambda: tt.play(tt.learners.soa(F), [(0, 5)]), "5 is not a label"),
    ):
        with pytest.raises(ValueError, match=complaint):
            call()
    for call, complaint in (
        (lambda: tt.mistake_bound(F, 3), "start, predict and update"),
        (lambda: tt.mistake_bound(F, tt.learners.hedge(COIN)), "must take a point"),
        (lambda: tt.worst_case_regret(COIN, "soa", 2), "plays on a class"),
        (lambda: tt.worst_case_regret(COIN, Stubborn(0), 2), "takes a point"),
    ):
        with pytest.raises(TypeError, match=complaint):
            call()


@pytest.mark.parametrize("rounds", [None, 2])
@pytest.mark.parametrize("rows", [[], ["**"]])
def test_a_class_with_no_labels_forces_no_mistake(rows, rounds):
    F = tt.FunctionClass(rows, points=[0, 1])
    result = tt.mistake_bound.solve(F, Stubborn(0), rounds, certify=True)
    assert result.value == 0 and result.verify() == BOTH
