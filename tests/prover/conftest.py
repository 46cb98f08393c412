import pytest

from theorytools.prover import proofs, refutation, search


@pytest.fixture
def blind(monkeypatch):
    """No point is tried, so that only the checker stands between a false claim and "proved"."""
    monkeypatch.setattr(proofs.Question, "refute", lambda self, points: None)
    monkeypatch.setattr(refutation, "least_slack", lambda run, goal: ())
    monkeypatch.setattr(search.Search, "is_false", lambda self, goal: False)
    monkeypatch.setattr(search, "EFFORT", 15)
    monkeypatch.setattr(search, "MOST_DISCREPANCIES", 1)
