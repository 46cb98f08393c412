import pytest

import theorytools as tt
from tests.support.oracles import claims as oracle

classes = tt.spaces.classes


def rows_of(F):
    return frozenset(tuple(None if y is tt.STAR else y for y in row) for row in F)


def test_published_orbit_counts():
    # The types of Boolean functions under the symmetries of the cube, less the empty class.
    counts = [classes(n).count(up_to_symmetry=True) for n in range(1, 7)]
    assert counts == [2, 5, 21, 401, 1_228_157, 400_507_806_843_727]
    assert [tt.check("size > 0", classes(n)).checked for n in range(1, 5)] == counts[:4]
    assert classes(max_points=4).count() == 3 + 15 + 255 + 65_535


@pytest.mark.parametrize(
    ("points", "values", "most"),
    [
        (3, (0, 1), 8),
        (2, (0, 1, 2), 9),
        (2, (0, 1, None), 9),
        (4, (-1, 1), 3),
        (2, (0, 1, 2, 3), 3),
        (3, (0, 1, 2), 2),
    ],
)
@pytest.mark.parametrize(
    "symmetries",
    [
        [],
        ["points"],
        ["reverse"],
        ["flip"],
        ["points", "reverse"],
        ["points", "flip"],
        ["points", "labels"],
    ],
)
def test_one_class_from_each_orbit_smallest_first(points, values, most, symmetries):
    space = classes(points, [tt.STAR if y is None else y for y in values], most)
    number = oracle.orbit_numbers(points, values, symmetries, range(1, most + 1))
    listed = list(tt.find_all(lambda F: True, space, symmetries=symmetries))
    assert sorted(number[rows_of(F)] for F in listed) == sorted(set(number.values()))
    assert [len(F) for F in listed] == sorted(map(len, listed))
    assert space.count() == len(number)
    if symmetries == ["points", "flip"]:
        assert space.count(up_to_symmetry=True) == len(listed)


def test_orbits_in_a_pool_of_more_than_a_word():
    space = classes(6, max_size=5)
    assert tt.check("size > 0", space, method="sweep").checked == space.count(up_to_symmetry=True)


def test_labels_that_a_flip_would_leave_are_not_flipped():
    verdict = tt.check("seq_fat(2) <= 5", classes(2, (0, 1, 3)))
    assert verdict.symmetries == {"points"}
    assert verdict.checked == classes(2, (0, 1, 3)).count(up_to_symmetry=True)


def test_iteration():
    assert [rows_of(F) for F in classes(2)] == list(oracle.all_classes(2))
    F = tt.FunctionClass(["001", "011", "111"], points="abc")
    parts = list(tt.spaces.subclasses(F, min_size=2))
    assert len(set(parts)) == 4 == tt.spaces.subclasses(F, min_size=2).count()
    assert all(G.points == F.points and G | F == F for G in parts)
    assert len(set(tt.spaces.trees(2, points="ab"))) == 8 == tt.spaces.trees(2).count(2)
    assert list(tt.spaces.samples(max_size=2, points=[7])) == [(7,), (7, 7)]
    problems = tt.spaces.problems(max_hypotheses=2, instances=2)
    assert len(set(problems)) == 4 + 16 == problems.count()


def test_random_classes_are_seeded_and_in_their_space():
    def drawn(seed):
        return list(tt.spaces.random_classes(20, seed=seed, max_points=30, min_size=3, max_size=9))

    assert drawn(1) == drawn(1) != drawn(2)
    assert all(3 <= len(F) <= 9 and len(F) == len(set(F)) for F in drawn(1))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"points": 2, "max_points": 3}, "one of points="),
        ({"points": -1}, "whole number"),
        ({"points": 2, "values": []}, "labels"),
        ({"points": 2, "min_size": 3, "max_size": 2}, "max_size"),
    ],
)
def test_bad_spaces(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        classes(**arguments)


def test_flags_given_as_text_are_refused():
    with pytest.raises(TypeError, match="symmetric is 'False'"):
        tt.spaces.rules(symmetric="False")
    with pytest.raises(TypeError, match="up_to_symmetry is 'False'"):
        tt.spaces.classes(3).count(up_to_symmetry="False")
