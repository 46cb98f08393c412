"""Each parameter of the atlas agrees with brute force, and stays out of users' way."""

import random
import subprocess
import sys

import pytest

import theorytools as tt
from tests.support.cases import ROUNDS
from tests.support.oracles import atlas as oracle
from theorytools.core.quantities import all_quantities


def seeded(points, most, count):
    rng = random.Random(points)
    cube = oracle.cube(points)
    return [sorted(rng.sample(cube, rng.randint(2, most))) for _ in range(count * ROUNDS)]


TINY = [[(0,)], [(1,)], [(0,), (1,)], [(0, 1)], oracle.cube(2), *seeded(2, 3, 3), *seeded(3, 5, 4)]
LARGER = [oracle.cube(3), *seeded(3, 7, 3), *seeded(4, 8, 5), *seeded(5, 6, 1)]
# These set the block dimensions, the majority vote and the two order-shattered sizes apart.
SEPARATING = ["ldim > atlas_block_ldim_2", "atlas_block_ldim_2 > vc", "atlas_majority > ldim"]
SEPARATING += ["atlas_min_order_shattered < vc", "atlas_positive_rtd > atlas_positive_nctd"]


@pytest.fixture(scope="module")
def separating():
    return [list(F) for F in map(tt.atlas.census.lookup, SEPARATING) if F is not None]


def test_every_parameter_has_an_oracle_and_a_source():
    assert tt.atlas.parameters.keys() == oracle.PARAMETERS.keys() and len(oracle.PARAMETERS) >= 60
    assert all(entry.meaning and entry.source for entry in tt.atlas.descriptions.values())


@pytest.mark.parametrize("name", oracle.PARAMETERS)
def test_a_parameter_agrees_with_brute_force(name, separating):
    for rows in TINY if "compression" in name else [*TINY, *LARGER, *separating]:
        F, text = tt.FunctionClass(rows, labels=(0, 1)), tt.atlas.parameters[name]
        expected = oracle.PARAMETERS[name](rows, len(F.points))
        if expected is None:
            with pytest.raises(ArithmeticError):
                tt.evaluate(text, F)
        elif name.startswith("log"):
            assert tt.evaluate(f"abs({text} - v) < 1/10^9", F, v=expected), rows
        else:
            assert tt.evaluate(text, F) == expected, rows


@pytest.mark.parametrize("rows", [["11"], ["00"], ["110", "011"]])
def test_points_may_have_any_names_and_a_label_may_be_unused(rows):
    plain = tt.FunctionClass(rows, labels=(0, 1))
    named = tt.FunctionClass(rows, points="xyz"[: len(rows[0])])
    for name, text in tt.atlas.parameters.items():
        if name != "log_size_ratio":
            assert str(tt.evaluate(text, named)) == str(tt.evaluate(text, plain)), name


def test_other_labels_and_partial_classes_are_refused():
    with pytest.raises(ValueError, match="the labels 0 and 1"):
        tt.evaluate("atlas_hitting", tt.FunctionClass([[0, 2], [1, 0]]))
    with pytest.raises(ValueError, match="total functions"):
        tt.evaluate("atlas_max_degree", tt.FunctionClass(["0*", "11"]))
    with pytest.raises(ValueError, match="points in a block"):
        tt.evaluate("atlas_block_ldim(0)", tt.classes.cube(2))


def test_the_empty_class_has_no_point_at_which_functions_differ():
    empty = tt.FunctionClass([], points=range(3), labels=(0, 1))
    assert tt.evaluate("(atlas_range, atlas_vc_radius)", empty) == (0, tt.vc_dimension(empty))


def test_the_quantities_are_in_no_list():
    assert tt.evaluate("atlas_diameter", tt.classes.singletons(4)) == 2
    assert not [q for q in all_quantities() if q.name.startswith("atlas_")]


def test_a_saved_verdict_verifies_in_a_process_that_never_used_the_atlas(tmp_path):
    verdict = tt.check("atlas_radius >= atlas_diameter", tt.spaces.classes(2))
    tt.save(verdict, path := tmp_path / "verdict.json")
    code = "import sys, theorytools as tt; print(*tt.load(sys.argv[1]).verify())"
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "example\n"
