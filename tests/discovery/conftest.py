from itertools import islice

import pytest

from theorytools.atlas import census
from theorytools.discovery import conjecturing, samples


@pytest.fixture
def brief_attacks(monkeypatch):
    """Fewer and smaller classes beyond ``over``, for the tests that are not about them."""
    monkeypatch.setattr(samples, "MOST_POINTS", 7)
    monkeypatch.setattr(samples, "PRODUCT_POINTS", 4)
    monkeypatch.setattr(samples, "RANDOM_CLASSES", 3)
    monkeypatch.setattr(conjecturing, "SECONDS_TO_ATTACK", 0.05)
    classes, stored = census.classes, census.stored
    monkeypatch.setattr(census, "classes", lambda: islice(classes(), 100))
    monkeypatch.setattr(census, "stored", lambda name: stored(name)[:100])
