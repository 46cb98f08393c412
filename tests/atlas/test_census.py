"""The stored values are right, the stored classes are least, and searches use them."""

import random
import subprocess
import sys

import pytest

import theorytools as tt
from tests.support.cases import ROUNDS
from tests.support.oracles import atlas as oracle
from theorytools.atlas import build_census, census
from theorytools.claims.search import known_examples
from theorytools.claims.search.query import read_query


@pytest.fixture(scope="module")
def lines():
    return census.PATH.read_text("ascii").splitlines()[2:]


def test_the_table_is_small_and_in_order_and_has_every_parameter():
    assert census.PATH.stat().st_size < 3 << 20
    assert tuple(census.columns()) == build_census.EVERY
    shapes = list(zip(census.stored("points"), census.stored("size")))
    assert shapes == sorted(shapes)


def test_a_sample_of_the_values_is_recomputed():
    cells = census._table()[1]
    for row in random.Random(0).sample(range(len(cells["size"])), 12 * ROUNDS):
        F = census._class(row)
        for name in census.columns():
            assert cells[name][row] in ("", cells[name][row] and str(tt.evaluate(name, F))), (
                name,
                F,
            )


def test_the_command_gives_the_start_of_the_table(tmp_path):
    path = tmp_path / "census.tsv"
    build_census.main(["--max-points", "3", "--output", str(path)])
    names, reach, *rows = path.read_text("ascii").splitlines()
    shipped_names, _, *shipped = census.PATH.read_text("ascii").splitlines()
    assert names == shipped_names and set(reach.split()[1:]) == {"3"}
    assert rows == [line for line in shipped if int(line.split("\t")[1]) <= 3]
    with pytest.raises(SystemExit):  # it would cut the shipped table short
        build_census.main(["--max-points", "3"])


def test_the_command_gives_the_end_of_the_table(lines):
    larger = build_census.larger_examples(range(build_census.MOST_POINTS + 1))
    rebuilt = [build_census.line(*record) for record in larger]
    assert rebuilt == [line for line in lines if int(line.split("\t")[1]) > 5]


def test_a_look_up_loads_no_search():
    code = "import sys, theorytools as tt; tt.atlas.census.lookup('ldim > vc'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "pysat", "networkx", "sympy", "theorytools.claims.search"} & set(modules)


@pytest.mark.parametrize(("points", "sizes"), [(4, [3, 15]), (5, [4, 29])])
def test_parts_of_the_table_are_rebuilt(lines, points, sizes):
    names = build_census.EVERY if points < 5 else build_census.ON_FIVE
    for F, values in build_census.least_classes(points, names, sizes):
        beside = {name: tt.evaluate(name, F) for name in build_census.BESIDE}
        assert build_census.line(F, beside | values) in lines


@pytest.mark.parametrize("points", [4, 5])
def test_the_vector_of_a_random_class_is_stored(points):
    names = [name for name, reach in census.columns().items() if reach >= points]
    stored = set(zip(*map(census._table()[1].get, names)))
    rng = random.Random(points)
    for _ in range(8 * ROUNDS):
        rows = rng.sample(oracle.cube(points), rng.randint(1, 2**points))
        F = tt.FunctionClass(rows, labels=(0, 1))
        assert tuple(str(tt.evaluate(name, F)) for name in names) in stored


@pytest.mark.parametrize(
    "condition", ["ldim > vc", "threshold < atlas_path", "star > teaching_dimension", "size > e"]
)
def test_a_look_up_is_as_small_as_a_search_finds(condition):
    F, G = census.lookup(condition), tt.find(condition, tt.spaces.classes(max_points=4)).example
    assert (len(F.points), len(F)) == (len(G.points), len(G))


def test_the_larger_examples_are_there():
    assert census.lookup("rtd >= 5 and vc == 3") == tt.classes.chen_cheng_tang()
    assert census.lookup("vc > ldim") is None
    assert census.lookup("1/vc == 1") is not None  # an undefined case is passed over


def test_a_wrong_stored_value_is_not_reported(monkeypatch):
    reach, cells = census._table()
    monkeypatch.setattr(census, "_table", lambda: (reach, cells | {"vc": ("9", *cells["vc"][1:])}))
    assert list(census.suggestions("vc > ldim"))
    assert census.lookup("vc > ldim", recompute=True) is None
    assert not known_examples.best_known(
        read_query("find", "vc > ldim", tt.spaces.classes(3), None, {})
    ).hits


def test_a_name_that_is_no_column_is_refused():
    with pytest.raises(ValueError, match="no column 'natarajan'"):
        census.lookup("natarajan > vc")
    with pytest.raises(TypeError, match="give text"):
        census.lookup(lambda F: True)


@pytest.mark.parametrize(
    "condition", ["natarajan > vc", "vc(F) > 1", "vc() > size", "all(x > size for x in points)"]
)
def test_a_search_gets_no_suggestion_about_other_things(condition):
    assert not list(census.suggestions(condition))


@pytest.mark.parametrize(
    ("goal", "claim", "where"),
    [("find", "vc == 2 and ldim == 4", None), ("check", "ldim < 4", "vc == 2")],
)
def test_searches_look_in_the_census(monkeypatch, goal, claim, where):
    monkeypatch.setattr(known_examples, "SOURCES", [])
    monkeypatch.setattr(known_examples, "SECONDS", 60)
    monkeypatch.setattr(known_examples, "SECONDS_EACH", 60)
    F = known_examples.best_known(read_query(goal, claim, tt.spaces.classes(12), where, {})).hits[
        0
    ]["F"]
    assert (len(F.points), tt.vc_dimension(F), tt.littlestone_dimension(F)) == (12, 2, 4)
