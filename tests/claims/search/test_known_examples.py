"""Known classes suggest examples, and decide nothing."""

import pytest

import theorytools as tt
from tests.support.oracles import shattering
from theorytools.claims.sat import table_search
from theorytools.claims.search import known_examples, run
from theorytools.claims.search.query import read_query

classes = tt.spaces.classes


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(known_examples, "SECONDS", 60)
    monkeypatch.setattr(known_examples, "SECONDS_EACH", 10)
    monkeypatch.setattr(run, "FIRST_TRY_SECONDS", 0)


def test_thresholds_are_found_and_not_called_least():
    verdict = tt.find("vc == 1 and ldim == 4", classes(15))
    rows = list(verdict.example)
    assert (shattering.vc(rows, 15), shattering.littlestone(rows, 15)) == (1, 4)
    assert (verdict.minimality, verdict.verify()) == ("local", {"example"})


@pytest.mark.parametrize(
    ("condition", "space"),
    [
        ("rtd > vc", classes(14)),  # padded
        ("vc == 1 and dual_vc == 3", classes(max_points=20, max_size=9)),
        ("size == 7 and multiclass_littlestone_dimension == 2", classes(12, "abc", size=7)),
        ("vc == 1 and ldim == 3", classes(12, (0, 1, "*"))),
        ("vc == 2 and ldim == 6", classes(14, max_size=64)),  # a product
    ],
)
def test_what_is_suggested_lies_in_the_space(condition, space):
    (hit,) = known_examples.best_known(read_query("find", condition, space, None, {})).hits
    assert space.admits(hit["F"], {}) and tt.evaluate(condition, hit["F"]) is True


def test_a_source_only_suggests_and_can_be_switched_off(monkeypatch):
    asked = []

    def source(points, labels):
        asked.append((points, labels))
        return [tt.classes.thresholds(3), tt.classes.cantor(3), tt.classes.thresholds(90)]

    monkeypatch.setattr(known_examples, "SOURCES", [source])
    assert tt.find("vc == 1 and ldim == 2", classes(4)).minimality == "proved"
    never = {"over": classes(40), "timeout": 30, "local_steps": 5}
    assert tt.find(lambda F: False, known_examples=False, **never).status == "unknown"
    assert not asked
    assert tt.find(lambda F: False, **never).status == "unknown"
    assert asked == [(40, 2)]


def test_over_all_classes_the_littlestone_dimension_is_not_bounded_by_vc():
    verdict = tt.check("ldim <= 5", classes(), where="vc <= 1")
    assert (verdict.status, verdict.verify()) == ("refuted", {"example"})
    assert verdict.evidence.quantities["ldim"].lower == 6


def test_a_small_search_proves_a_known_example_least(monkeypatch):
    monkeypatch.setattr(known_examples, "SOURCES", [lambda points, labels: [tt.classes.cube(5)]])
    verdict = tt.find("ldim >= 4", classes(10))
    assert (len(verdict.example), verdict.minimality) == (16, "proved")
    assert set(verdict.example) <= {(*f, 0, 0, 0, 0, 0) for f in tt.classes.cube(5)}


def test_an_optimum_starts_from_the_best_known_class(monkeypatch):
    known = [tt.classes.thresholds(3), tt.classes.cube(5), tt.classes.thresholds(15)]
    monkeypatch.setattr(known_examples, "SOURCES", [lambda points, labels: known])
    best = tt.maximize("ldim", classes(15), where="vc <= 1")
    assert (best.value, best.witness) == (4, known[-1])


def test_a_proof_that_outlasts_the_first_try_is_not_lost(monkeypatch):
    write, calls = table_search._Search.proof, []

    def proof(search):
        calls.append(search)
        if len(calls) == 1:
            search.run.deadline = 0
            search.run.tick()
        return write(search)

    monkeypatch.setattr(table_search._Search, "proof", proof)
    monkeypatch.setattr(run, "FIRST_TRY_SECONDS", 1000)
    monkeypatch.setattr(known_examples, "SOURCES", [])
    assert tt.find("vc >= 2 and ldim <= 1", classes(12), certify=True).verify() == {"exhaustion"}
    assert len(calls) == 2
