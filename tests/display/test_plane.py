"""A shattered set of points in the plane is drawn there, with the names that a file gave them."""

import pickle

import pytest
from matplotlib.figure import Figure

import theorytools as tt
from theorytools.display.arrange import arrange
from theorytools.display.blocks import Plane, Table
from theorytools.display.describe import describe
from theorytools.display.scene import PAGE_WIDTH, Box

TOWNS = "name,x,y\nOslo,0,1\nRome,0.5,0.5\nParis,1,0\nBern,0.5,-1\n"


def planes(result, **options):
    return [b for b in describe(result, typeset=True, **options) if isinstance(b, Plane)]


@pytest.fixture
def towns(tmp_path):
    (path := tmp_path / "towns.csv").write_text(TOWNS)
    return path


def test_the_shattered_points_are_marked_where_they_lie(towns):
    result = tt.vc_dimension.solve(H := tt.classes.halfspaces(towns))
    [plane] = planes(result)
    assert {(x, y) for x, y, _, marked in plane.points if marked} == set(result.witness)
    dots = [shape for shape in arrange(plane).shapes if isinstance(shape, Box)]
    assert sorted(dot.style for dot in dots) == ["dot 2"] * 3 + ["open dot 1"]
    across, up = (max(d[i] for d in dots) - min(d[i] for d in dots) for i in (0, 1))
    assert up == pytest.approx(2 * across)  # one scale for both axes
    axes = Figure().subplots()
    result.draw(ax=axes)
    assert {tuple(xy) for line in axes.lines for xy in line.get_xydata()} == set(H.points)


def test_names_are_in_every_form_and_change_no_point(towns, tmp_path):
    X = tt.load(towns, "points")
    H = tt.classes.halfspaces(X)
    assert tt.classes.halfspaces(list(map(tuple, X))) == H
    assert [x.name for x in pickle.loads(pickle.dumps(H)).points] == [
        "Oslo",
        "Rome",
        "Paris",
        "Bern",
    ]
    result = tt.vc_dimension.solve(H, certify=True)
    drawn = " ".join(text.get_text() for text in result.draw().axes[0].texts)
    others = str(H), str(tt.FunctionClass.from_functions([sum], X))
    for form in str(result), result.latex(), result._repr_html_(), drawn, *others:
        assert "Oslo" in form and "Rome" in form
    tt.save(result, tmp_path / "r.json")
    assert tt.load(tmp_path / "r.json").verify() == {"lower", "upper"}


def test_row_numbers_are_not_names(tmp_path):
    (path := tmp_path / "a.csv").write_text(",x,y\n0,0,1\n1,1,5\n2,2,3\n")
    assert "(1, 5)" in str(tt.classes.boxes(path))


@pytest.mark.parametrize(
    "X", [[(0, 0)], [(0, 0), (1, 0)], [(1, 1), (1 + 2**-52, 1)], [(-(10**30), 0), (-(10**30), 1)]]
)
def test_degenerate_points_fit_on_a_page(X):
    [plane] = planes(tt.vc_dimension.solve(tt.classes.boxes(X)))
    assert arrange(plane).width <= PAGE_WIDTH


def test_other_points_and_the_option_give_the_table():
    square = tt.classes.halfspaces([(0, 0), (0, 1), (1, 0)])
    for points, kind in [
        (square.points, "table"),
        ([(0, 0, 0), (0, 1, 0), (1, 0, 0)], None),
        ([("a", 0), ("a", 1), ("b", 0)], None),
        ([(0, 0), (0, 1), (10**400, 0)], None),
    ]:
        blocks = describe(tt.vc_dimension.solve(square.rename(points)), typeset=True, kind=kind)
        assert isinstance(blocks[1], Table)
