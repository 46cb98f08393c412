"""Rows given to ``FunctionClass`` mean what they mean in a file."""

from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools import STAR, FunctionClass


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.csv"


def parts(F):
    return list(F), F.points, F.names, F.labels


def test_minus_is_the_lower_label():
    rows = ["---", "+--", "-+*"]
    expected = [(-1, -1, -1), (1, -1, -1), (-1, 1, STAR)]
    for given in (rows, np.array(rows, object).tolist(), [list(row) for row in rows]):
        assert list(FunctionClass(given)) == expected
    F = FunctionClass(rows, labels="+-")
    assert F.labels == (-1, 1) and "+--" in F and list(F.where({0: "+"})) == [(1, -1, -1)]
    assert list(FunctionClass(["−+"])) == [(-1, 1)]


def test_strings_of_marks_are_read_as_in_a_file_or_refused_by_both(path):
    for first, second in product(map("".join, product("01+-*", repeat=2)), ["--", "+0", "1*"]):
        path.write_text(f"{first}\n{second}\n")
        try:
            loaded = tt.load(path, "bits", header=False, row_names=False)
        except ValueError:
            with pytest.raises(ValueError, match="missing value"):
                FunctionClass([first, second])
        else:
            assert parts(FunctionClass([first, second])) == parts(loaded)


def test_signs_stay_text_beside_words_or_if_a_list_declares_them():
    assert FunctionClass(["a-", "+a"]).labels == ("+", "-", "a")
    F = FunctionClass([["+", "-"]], labels=["+", "-"])
    assert list(F.where({0: "+"})) == [("+", "-")]
    assert eval(repr(F), {"FunctionClass": FunctionClass}) == F


@pytest.mark.parametrize("row", ["0 1", "0,1", "01\n", "01?"])
def test_a_string_with_separators_or_gaps_is_refused(row):
    with pytest.raises(ValueError, match="one character per point"):
        FunctionClass([row])


@pytest.mark.parametrize(
    "text",
    [
        "name,a,b\nf,0,0\ng,0,1\nh,1,0\nk,1,1\n",
        "a,Name,b\n0,f,1\n1,g,1\n",
        "which,a,b\nf,0,1\ng,1,1\n",
        "id,a,b\n7,0,1\n9,1,1\n",
        ",a,b\n0,0,1\n1,1,1\n",
        ",0,1\nf,0,1\ng,1,1\n",
        "a,b\n+,-\n-,*\n",
        "a,b\nyes,No\nno,1\n",
        "a,b\n1/2,50%\n0.25,*\n",
        "p,q\ncat,dog\ndog,dog\ncat,cat\n",
        "who,p,q\nf,cat,dog\ng,dog,dog\nh,cat,cat\n",
        "name, a, b\nf, +, -\ng, -, -\n",
    ],
)
def test_a_frame_is_the_class_of_its_file(path, text):
    path.write_text(text)
    assert parts(FunctionClass(pd.read_csv(path))) == parts(tt.load(path))


def test_a_saved_class_comes_back_through_pandas(path):
    for rng in seeds(40):
        labels = rng.choice([(0, 1), (-1, 1, STAR), (0, Fraction(1, 3), 2), ("=a", "b", STAR)])
        rows = {tuple(rng.choices(labels, k=3)) for _ in range(rng.randint(1, 5))}
        names = rng.choice([None, "fghij"[: len(rows)]])
        F = FunctionClass(sorted(rows, key=str), rng.choice([None, "abc"]), names)
        tt.save(F, path)
        assert parts(FunctionClass(pd.read_csv(path))) == parts(F)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,0,1\n0,1,1\n1,0,0\n", "may be a function.*header=None"),
        ("student,a\n1,0\n2,0\n3,1\n", "'student' may number the rows"),
        (",Unnamed: 0,a\n0,0,1\n1,1,0\n", "may number the rows"),
        ("a,b\n0,1\n1,x\n", "'x', among numbers"),
        ("a,b\n0,1\n1,-\n", "'-', so a value is missing"),
    ],
)
def test_a_doubtful_frame_is_refused(path, text, message):
    path.write_text(text)
    with pytest.raises(ValueError, match=message):
        FunctionClass(pd.read_csv(path))


def test_points_make_every_column_a_point():
    frame = pd.DataFrame({"id": [1, 2, 3], "a": [0, 5, 1]})
    assert FunctionClass(frame).names == FunctionClass(frame, points=["x"]).names == (1, 2, 3)
    assert list(FunctionClass(frame, points=frame.columns)) == [(1, 0), (2, 5), (3, 1)]


def test_frames_of_losses_and_of_edges():
    frame = pd.DataFrame({"hypothesis": ["f", "g"], "z": [0, 1]})
    assert tt.LearningProblem(frame) == tt.LearningProblem([[0], [1]], "fg", "z")
    edges = pd.DataFrame({"to": [0, 1], "of": [1, 2]})
    assert FunctionClass.from_edges(edges) == FunctionClass.from_edges([(0, 1), (1, 2)])
