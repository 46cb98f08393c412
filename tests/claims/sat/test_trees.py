"""A class and a tree as the unknown, against a sweep of every class and every tree."""

import pytest

import theorytools as tt
from tests.support.cases import seeds

classes, trees = tt.spaces.classes, tt.spaces.trees

TERMS = {
    (0, 1): ["weak_packing(z, 0)", "strong_packing(z, 0)", "zero_cover(z)", "size", "ldim"],
    (0, 1, 2): [
        *("weak_packing(z, 1)", "strong_packing(z, 1)", "zero_cover(z)", "seq_cover(z, 1/2)"),
        *("seq_cover(z, 1/4)", "weak_packing(z, 1/2, 1)"),
    ],
}


def test_a_sweep_agrees_on_status_and_least_size():
    seen = set()
    for rng in seeds(20):
        values = rng.choice(list(TERMS))
        space = classes(3, max_size=5) if values == (0, 1) else classes(2, values, max_size=4)
        first, second = rng.choice(TERMS[values][:3]), rng.choice(TERMS[values])
        signs = rng.choices(["==", ">=", "<="], k=2)
        condition = f"{first} {signs[0]} {rng.randint(1, 4)} and {second} {signs[1]} "
        condition += str(rng.randint(2, 3))
        swept = tt.find(condition, space, z=trees(2), method="sweep")
        solved = tt.find(condition, space, z=trees(2), method="table", certify=True)
        assert solved.status == swept.status, condition
        assert len(solved.example or ()) == len(swept.example or ()), condition
        assert solved.verify() == {"example" if swept.example else "exhaustion"}
        seen.add(swept.status)
    assert seen == {"found", "none"}


@pytest.mark.parametrize(
    ("text", "space"),
    [
        ("weak_packing(z, 0) / strong_packing(z, 0)", classes(3, max_size=4)),
        ("seq_cover(z, 1/2)", classes(2, (0, 1, 2), max_size=3)),
    ],
)
def test_an_optimum_agrees_and_has_a_proof(text, space):
    solved = tt.maximize(text, space, z=trees(2), method="table", certify=True)
    assert solved.value == tt.maximize(text, space, z=trees(2), method="sweep").value
    assert solved.verify() == {"lower", "upper"}


def test_the_default_search_finds_a_tree_that_no_sweep_reaches():
    found = tt.find("weak_packing(z, 0) >= 8 and zero_cover(z) <= 2", classes(10), z=trees(4))
    F, z = found.example, found.parameters["z"]
    assert (len(F), tt.weak_packing_number(F, z, 0), tt.zero_cover_number(F, z)) == (8, 8, 2)


def test_any_other_use_of_the_tree_is_refused():
    with pytest.raises(ValueError, match="one class"):
        tt.find("zero_cover(z) == 2 and is_shattered(z)", classes(3), z=trees(2), method="table")
