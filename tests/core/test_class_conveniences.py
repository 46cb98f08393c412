"""What a user of NumPy, pandas or scikit-learn would try on a class."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import theorytools as tt

F = tt.FunctionClass([[0, 1], [1, 1], [0, 0]], points="ab", names="fgh")


def test_arithmetic():
    assert list(2 * F - 1) == [(-1, 1), (1, 1), (-1, -1)]
    assert list(1 - F) == list(np.int64(1) - F) == [(1, 0), (0, 0), (1, 1)]
    assert (2 * F - 1).names == F.names
    assert list(F - F[0]) == [(0, 0), (1, 0), (0, -1)]
    assert (F / 3)[0] == (0, Fraction(1, 3))
    with pytest.raises(TypeError, match="two things"):
        F - F


def test_indexing():
    assert (F[0], F[-1], F[1:]) == ((0, 1), (0, 0), F.take([1, 2]))
    with pytest.raises(IndexError):
        F[3]
    with pytest.raises(TypeError, match="position"):
        F["f"]


def test_arrays_and_frames_keep_exact_values():
    assert np.asarray(F).dtype == np.int64
    assert np.asarray(F / 2, float).tolist() == [[0, 0.5], [0.5, 0.5], [0, 0]]
    partial = tt.FunctionClass(["0*", "11"])
    for G in (F, F / 3, F * 2**70, partial, tt.classes.parities(2)):
        assert np.asarray(G).tolist() == list(map(list, G))
        assert tt.FunctionClass(G.to_pandas()) == G
    assert F.to_pandas().loc["f", "b"] == 1


def test_classes_stay_whole_in_the_cells_of_a_frame():
    for frame in (pd.DataFrame({"F": [F, 1 - F]}), pd.DataFrame([{"F": F}, {"F": 1 - F}])):
        assert frame["F"].tolist() == [F, 1 - F]


def test_renaming():
    assert F.rename({"a": "A", "b": "B"}) == F.rename(str.upper) == F.rename("AB")
    assert F.rename({"a": 0}).points == (0, "b")
    for bad, message in [({"a": "b"}, "twice"), ({"c": 1}, "not a point"), ("x", "1 entries")]:
        with pytest.raises(ValueError, match=message):
            F.rename(bad)


class Model:
    def __init__(self, column):
        self.column = column

    def predict(self, X):
        return (X.iloc if hasattr(X, "iloc") else np.asarray(X))[:, self.column] > 0


@pytest.mark.parametrize("kind", [list, np.array, pd.DataFrame])
def test_models(kind):
    X = kind([(0, 0.5), (1, 0), (0, 0.5)])
    G = tt.FunctionClass.from_functions({"u": Model(0), "v": Model(1), "w": lambda x: x[1]}, X)
    assert G.points == ((0, Fraction(1, 2)), (1, 0))
    assert dict(zip(G.names, G)) == {"u": (0, 1), "v": (1, 0), "w": (Fraction(1, 2), 0)}
