"""One question has one answer, however it is asked, and what is printed of it is true."""

import json
import math
import re
from fractions import Fraction

import pytest

import theorytools as tt
from tests.support.calls import built_in
from tests.support.cases import seeds
from theorytools.cli import main
from theorytools.display.calls import call_of

s = tt.symbols
STATEMENT = re.compile(r"(?P<claim>.*?)(, where .*)?")


def random_arguments(q, rng):
    """A small call, in which each optional argument is set about half of the time."""
    points = rng.randint(2, 3)
    rows = {tuple(rng.choices((0, 1), k=points)) for _ in range(rng.randint(2, 4))}
    F = tt.FunctionClass(sorted(rows), labels=(0, 1))
    problem = tt.LearningProblem([row[:2] for row in F])
    ties = rng.choice(["first", "last", "uniform"])
    sample = tuple(rng.choices(range(points), k=2))
    tree = tt.Tree([[sample[0]], rng.choices(range(points), k=2)])
    on_trees = q.name.startswith(("sequential", "zero", "strong", "weak", "dudley"))
    flags = [True, False]
    choices = {
        "F": [F],
        "problem": [problem],
        "on": [tree, sample] if q is tt.dudley_bound else [2, tree if on_trees else sample],
        "scale": [1, Fraction(1, 2), 0.25, "sqrt(1/2)" if q.name != "mistake_bound" else 0],
        "p": [1, 2, math.inf],
        "n": [1, 2],
        "rounds": [1, 2],
        "mistakes": [0, 1],
        "sets": [((0,), (0, 1), (1,))],
        "order": ["adaptive", "announced"],
        "k": [1, 2],
        "perturbations": [{0: (0, 1)}],
        "epsilon": ["1/2", 0.3],
        "tolerance": ["1/100"],
        "notion": ["all-i-loo", "uniform-ro"],
        "loss": ["absolute", "zero-one"],
        "center": [rng.choice(list(F))],
        "function": [rng.choice(list(F))],
        "distribution": [{0: "1/3", 1: "2/3"}],
        "family": [[{0: 1}, {0: "1/2", 1: "1/2"}]],
        "rule": [tt.rules.erm(problem, ties)],
        "learner": [
            tt.learners.halving(F)
            if "F" in q.parameters
            else tt.learners.follow_the_leader(problem)
        ],
    }
    if q.name == "regularizer_range":
        choices["rule"] = [tt.rules.regularized_erm(problem, {0: "1/2"})]
    return {
        name: rng.choice(flags if isinstance(p.default, bool) else choices[name])
        for name, p in q.parameters.items()
        if p.default is p.empty
        or rng.random() < 0.6
        or (name == "rounds" and "order" in q.parameters)
    }


def ends(value):
    return value.ends if isinstance(value, tt.Interval) else (value, value)


# A claim gives an enclosure of a logarithm, where the call gives sympy's own.
@pytest.mark.parametrize(
    "q", [q for q in built_in() if q is not tt.log_loss_regret], ids=lambda q: q.claim
)
def test_every_way_to_ask_gives_one_answer(q, tmp_path, capsys):
    for rng in seeds(3):
        arguments = random_arguments(q, rng)
        result = q.solve(**arguments)
        expected = ends(result.value)
        assert ends(q(**arguments)) == expected

        # Claim text and sympy, with each argument passed as a parameter.
        (_, subject), *rest = arguments.items()
        given = {f"x{i}": value for i, (_, value) in enumerate(rest)}
        keywords = dict(zip(dict(rest), given))
        text = f"{q.claim}({', '.join(f'{name}={x}' for name, x in keywords.items())})"
        symbolic = getattr(s, q.claim)(**{name: s.parse(x) for name, x in keywords.items()})
        for expression in text, symbolic, s.parse(text):
            assert ends(tt.evaluate(expression, subject, **given)) == expected, arguments

        # A saved file.
        tt.save(result, tmp_path / "result.json")
        loaded = tt.load(tmp_path / "result.json")
        assert ends(loaded.value) == expected and loaded.verify() == result.verify()
        printed = str(result).split("\n")[0]
        assert str(loaded).split("\n")[0] == printed

        # The printed statement, read back as a claim.
        call = call_of(result.quantity, result.arguments)
        assert ends(tt.evaluate(str(call), subject, **call.named)) == expected, printed
        claim = STATEMENT.fullmatch(printed)["claim"].replace(" = ", " == ")
        assert str(call) in claim and str(call) in repr(result)
        assert tt.evaluate(claim, subject, **call.named) is True, printed

        # The shell, which reads the subject and the named arguments from files.
        command = ["compute", str(call), str(tmp_path / "subject.json"), "--json"]
        tt.save(subject, tmp_path / "subject.json")
        for name, value in call.named.items():
            tt.save(value, tmp_path / f"{name}.json")
            command += ["--let", f"{name}={tmp_path / name}.json"]
        assert main(command) == 0, (command, capsys.readouterr().err)
        answer = json.loads(capsys.readouterr().out)
        assert (str(answer["lower"]), str(answer["upper"])) == tuple(map(str, expected))
        main(["verify", str(tmp_path / "result.json")])
        assert printed in capsys.readouterr().out


def random_claim(rng):
    """The same comparison as text, in sympy and as a Python predicate."""
    sides = []
    for _ in range(2):
        text, symbolic, compute = rng.choice(
            [
                ("F", s.F, lambda F: F),
                ("F + F", s.F + s.F, lambda F: F + F),
                ("abs(F - F)", abs(s.F - s.F), lambda F: abs(F + -F)),
                ("F | 1 - F", s.F | 1 - s.F, lambda F: F | -F + 1),
                ("restrict(F, (0, 1))", s.restrict(s.F, (0, 1)), lambda F: F.restrict([0, 1])),
            ]
        )
        q = rng.choice([tt.teaching_dimension, tt.pseudo_dimension, tt.star_number])
        sides.append((f"{q.claim}({text})", getattr(s, q.claim)(symbolic), q, compute))
    (a, x, q, f), (b, y, r, g) = sides
    c = rng.randint(0, 1)
    return f"{a} < {b} + {c} + k", x < y + c + s.k, lambda F, k: q(f(F)) < r(g(F)) + c + k


def test_every_way_to_check_gives_one_verdict(tmp_path, capsys):
    statuses = set()
    for rng in seeds(8):
        text, symbolic, predicate = random_claim(rng)
        space, k = tt.spaces.classes(2), [1, 2]
        verdicts = [tt.check(claim, space, k=k) for claim in (text, symbolic, predicate)]
        saved = tmp_path / "verdict.json"
        main(["check", text, "--points", "2", "--let", f"k={k}", "--save", str(saved)])
        verdicts.append(tt.load(saved))
        assert len({verdict.status for verdict in verdicts}) == 1, text
        statuses.add(verdicts[0].status)
    assert statuses == {"holds", "refuted"}
