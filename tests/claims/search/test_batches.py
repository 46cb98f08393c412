"""A sweep in batches says what a sweep of single cases says."""

import numpy as np
import pytest

import theorytools as tt
from theorytools.claims.search import batches, chunks
from theorytools.claims.search.query import read_query

classes = tt.spaces.classes
NAMED = tt.spaces.subclasses(tt.FunctionClass(["000", "100", "110", "011", "111"], points="cba"))
WIDE = tt.FunctionClass([[0], [2]])
TWO = {"F": classes(max_points=2), "G": classes(max_points=2)}


@pytest.mark.parametrize(
    ("expression", "ranges"),
    [
        ("(ldim(F | G), size(G | F), vc(F), size(G))", TWO),
        ("vc(F | G | H) - vc(F | H)", dict.fromkeys("FGH", classes(2, max_size=2))),
        (
            "(seq_fat(F | G, a), fat(G, a))",
            dict.fromkeys("FG", classes(1, range(4))) | {"a": [1, 2]},
        ),
        ("vc(F | G) + vc(F)", dict.fromkeys("FG", classes(1, (0, 1, tt.STAR)))),
        ("fat(G, size(F))", {"F": classes(2), "G": WIDE}),
        ("vc(F) * rtd(G)", {"F": classes(2), "G": classes(3, max_size=2)}),
        ("(is_maximum(F | G), td(F), fat(G, 1))", {"F": NAMED, "G": NAMED}),
    ],
)
def test_several_classes_and_their_unions(expression, ranges, monkeypatch):
    def table():
        return tt.tabulate(expression, None, **ranges)

    assert chunks.is_batched(read_query("tabulate", expression, None, None, ranges))
    tt.settings.threads = 1
    whole = table()
    monkeypatch.setattr(batches, "BATCH_CASES", 5)
    assert table() == whole
    monkeypatch.setattr(chunks, "is_batched", lambda query: False)
    assert table() == whole


def test_the_first_counterexample_is_the_same(monkeypatch):
    def verdicts():
        claims = (
            "ldim(F | G) <= ldim(F) + ldim(G)",
            "vc(F | G) < 2 or vc(G) == 0",
            "size(F | G) < 4",
        )
        return [(v.example, v.minimality) for v in (tt.check(claim, **TWO) for claim in claims)]

    batched = verdicts()
    monkeypatch.setattr(chunks, "is_batched", lambda query: False)
    assert verdicts() == batched


@pytest.mark.parametrize(
    ("claim", "G"),
    [
        ("vc(F | G) > 0", tt.classes.cube(2)),
        ("vc(F | G) > 0", classes(2, (0, 1, tt.STAR))),
        ("F == G", classes(2)),
        ("all(vc(H) > 0 for H in (F, G))", classes(2)),
    ],
)
def test_what_needs_the_classes_themselves_is_not_planned_as_a_batch(claim, G):
    assert not chunks.is_batched(read_query("check", claim, classes(2), None, {"G": G}))


def test_masked_classes_are_evaluated_one_by_one():
    singles = []

    @tt.quantity
    def first_value(F):
        singles.append(F)
        return 1000 * next(iter(F))[0] + len(F)

    @first_value.provides("batch")
    def _(batch):
        firsts = batch.codes[batch.starts[:-1], 0].astype(int)
        return np.ma.array(np.diff(batch.starts), mask=firsts == 1)

    tt.settings.threads = 1
    assert tt.tabulate("first_value", classes(2)) == {1: 2, 2: 5, 3: 4, 4: 1, 1001: 2, 1002: 1}
    assert len(singles) == 3
