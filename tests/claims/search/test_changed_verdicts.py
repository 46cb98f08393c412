"""Whatever is changed in a verdict or an optimum, what ``verify`` accepts of it is true.

The truth comes from brute force. Each changed answer is tried with its old summary, and with the
one that a careful forger would write.
"""

import math
from dataclasses import fields, replace
from functools import cache
from itertools import combinations

import pytest

import theorytools as tt
from tests.support.oracles import claims as oracle
from tests.support.oracles import shattering
from theorytools.claims.search import rechecking
from theorytools.claims.search.verdicts import Exhaustion, Optimum

classes = tt.spaces.classes
SPACES = {str(classes(n)): n for n in (2, 3)}
TEXTS = {
    None: lambda size, vc, ldim: True,
    "ldim <= vc": lambda size, vc, ldim: ldim <= vc,
    "vc <= ldim": lambda size, vc, ldim: vc <= ldim,
    "ldim > vc": lambda size, vc, ldim: ldim > vc,
    "vc > ldim": lambda size, vc, ldim: vc > ldim,
    "size < 3": lambda size, vc, ldim: size < 3,
    "vc == 1": lambda size, vc, ldim: vc == 1,
    "vc > 5": lambda size, vc, ldim: vc > 5,
    "size": lambda size, vc, ldim: size,
    "ldim": lambda size, vc, ldim: ldim,
}


@cache
def measured(n):
    every = map(tuple, oracle.all_classes(n))
    return [(len(rows), shattering.vc(rows, n), shattering.littlestone(rows, n)) for rows in every]


@cache
def answers():
    certified = {"over": classes(3), "certify": True}
    return [
        tt.check("ldim <= vc", classes(3)),
        tt.check("size < 3", classes(2)),
        tt.check("vc <= ldim", **certified),
        tt.check("ldim <= vc", classes(2), certify=True),
        tt.check("ldim <= vc", where="size < 3", **certified),
        tt.find("ldim > vc", classes(3), method="local"),
        tt.find("vc > ldim", **certified),
        tt.find("vc == 1", where="vc > 5", **certified),
        tt.maximize("size", where="vc == 1", **certified),
        tt.minimize("size", where="vc == 1", **certified),
        tt.maximize("ldim", classes(2)),
    ]


def is_true(answer, part):
    cases = [case for case in measured(SPACES[answer.scope]) if TEXTS[answer.where](*case)]
    values = [TEXTS[answer.claim](*case) for case in cases]
    if isinstance(answer, Optimum):
        best = {"maximum": max, "minimum": min}[answer.quantity](values)
        return answer.lower <= best if part == "lower" else best <= answer.upper
    wanted = answer.status in ("found", "none")
    sizes = [case[0] for case, value in zip(cases, values) if value == wanted]
    if part == "exhaustion":
        return not sizes and (wanted or bool(cases))
    if part == "minimality":
        return answer.minimality == "local" or len(answer.example) == min(sizes)
    return answer.status in ("found", "refuted") and bool(sizes)


def replacements(answer, name):
    """Those of the other answers, and values that no search would give."""
    cube = tt.classes.cube(3)
    larger = tt.FunctionClass(["00", "01", "10", "11"])
    special = {
        "goal": ["tabulate", "find_all"],
        "status": ["unknown", "proved"],
        "minimality": ["global"],
        "example": [cube, larger, cube.take([])],
        "lower": [-math.inf, 0, 3, 5, 100],
        "upper": [math.inf, 0, 3, 5, 100],
        "tolerance": [100],
        "checker": ["shattering"],
        "arguments": [{"expression": "size", "over": "anything"}],
        "finished": [False],
        "symmetries": [frozenset({"points", "labels"})],
        "parameters": [{"F": cube}],
        "over": [None, "G"],
        "undefined": [1],
        "undecided": [1],
        "proof": [Exhaustion({"F": classes(3)}, (((), "0"),)), Exhaustion({"F": None}, ())],
    }
    found = [getattr(other, name) for other in answers() if hasattr(other, name)]
    distinct = {repr(value) + str(getattr(value, "stages", "")): value for value in found}
    return [*distinct.values(), *special.get(name, ())]


def accepted(answer):
    """The parts that are said to be proved. Nothing may be stated and not accounted for."""
    try:
        proved = answer.verify()
        left = answer.unproved(proved)
    except tt.CertificateError:
        return set()
    if isinstance(answer, Optimum):
        stated = {side for side in ("lower", "upper") if abs(getattr(answer, side)) != math.inf}
    else:
        stated = {"holds": {"exhaustion"}, "none": {"exhaustion"}, "unknown": set()}.get(
            answer.status, {"example", "minimality"} if answer.minimality else {"example"}
        )
    return stated - left


@pytest.mark.parametrize("number", range(11))
def test_every_field_changed(number, monkeypatch):
    answer = replace(answers()[number])
    assert answer.verify() and not answer.unproved(answer.verify()) - {"upper"}
    monkeypatch.setattr(rechecking, "_require_wording", lambda *_: None)
    changes = [{f.name: value} for f in fields(answer) for value in replacements(answer, f.name)]
    # Fields that must agree are also changed together.
    for other in answers():
        if type(other) is type(answer):
            groups = [
                ("goal", "status", "quantity"),
                ("claim", "arguments"),
                ("example", "witness", "minimality"),
                ("lower", "upper"),
                ("scope", "ranges"),
            ]
            for first, second in combinations([(), *groups], 2):
                changes.append({n: getattr(other, n) for n in first + second if hasattr(other, n)})
    for change in changes:
        changed = replace(answer, **change)
        for part in accepted(changed):
            assert is_true(changed, part), (change, part)


def test_an_optimum_with_another_goal_and_a_proof_that_excludes_every_class():
    none = tt.find("vc > 5", classes(2), certify=True)
    least = tt.minimize("size", classes(2), certify=True)
    empty = {"example": None, "witness": None, "ranges": None, "lower": 100, "upper": 100}
    for goal in ("tabulate", "find", "minimize"):
        for proof in (none.proof, least.proof):
            with pytest.raises(tt.CertificateError):
                replace(least, goal=goal, proof=proof, **empty).verify()


def test_a_summary_cannot_say_something_else():
    refuted, _, holds, *_, largest, _, _ = answers()
    for answer, summary in [
        (refuted, holds.summary),
        (holds, holds.summary.replace("3 points", "30 points")),
        (largest, largest.summary.replace(" is 4", " is 40")),
        (replace(refuted, minimality=None), refuted.summary),
    ]:
        with pytest.raises(tt.CertificateError, match="summary"):
            replace(answer, summary=summary).verify()


def test_minimality_is_searched_for_again():
    verdict = tt.check("size < 3", classes(max_points=3))
    wider = tt.FunctionClass(["000", "001", "010"])
    for minimality in ("proved", "local"):
        claimed = {"minimality": minimality, "summary": verdict.summary.partition(" A ")[0]}
        assert replace(verdict, **claimed).unproved({"example"}) == set()
        assert replace(verdict, **claimed).unproved({"example"}, timeout=0) == {"minimality"}
        for example in (tt.classes.cube(2), wider):
            with pytest.raises(tt.CertificateError, match=r"smaller example|can be dropped"):
                replace(verdict, example=example, **claimed).unproved({"example"})


def test_what_has_no_evidence_is_unproved():
    assert tt.check("vc <= ldim", classes(2)).unproved(set()) == {"exhaustion"}
    assert tt.check("1 / vc > 0", classes(2)).unproved(set()) == set()
    assert tt.maximize("size", classes(2)).unproved({"lower"}) == {"upper"}


@pytest.mark.parametrize("sizes", [{"min_size": 0}, {"max_size": 0}])
def test_a_space_cannot_be_changed_to_hold_more_than_it_says(sizes):
    with pytest.raises(ValueError, match="size"):
        replace(classes(2), **sizes)
