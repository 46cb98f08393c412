import pytest

from theorytools.core import quantities


@pytest.fixture(scope="module", autouse=True)
def _forget_own_quantities():
    """Other tests try every declared quantity, and some of those here fail or never end."""
    before = set(quantities._DECLARED)
    yield
    for name in quantities._DECLARED.keys() - before:
        if not quantities._DECLARED[name].__module__.startswith("theorytools."):
            del quantities._DECLARED[name]
