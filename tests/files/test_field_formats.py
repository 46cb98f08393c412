"""The formats of other programs, tables of points, pasted text and standard input."""

import csv
import io
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import scipy.io
import scipy.sparse

import theorytools as tt
from tests.support.cases import SHARED
from theorytools.cli import main

ROWS = [[0, 0, 1], [0, 1, 1], [1, 0.1, 0], [1, 1, -2]]
PATH_AND_VERTEX = tt.FunctionClass.from_sets([{1, 2}, {1, 2, 3}, {2, 3}, {4}])
HYPERGRAPH = tt.FunctionClass.from_sets([{1, 2}, {2, 3}], [1, 2, 3, 4])
MARKET = "%%MatrixMarket matrix coordinate integer general\n"
ARFF = "@relation r\n@attribute a {no,yes}\n@attribute 'b c' numeric\n@data\n"


@pytest.fixture
def read(tmp_path):
    def read(name, text, *format, **options):
        (tmp_path / name).write_text(text)
        return tt.load(tmp_path / name, *format, **options)

    return read


@pytest.mark.skipif(not (SHARED / "inputs").exists(), reason="needs the shared folder")
def test_files_as_people_have_them():
    with (SHARED / "inputs" / "EXPECTED.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            key, _, value = row["options"].partition("=")
            options = {key: int(value) if value.isdigit() else value.strip("'")} if key else {}
            try:
                F = tt.load(SHARED / "inputs" / row["file"], **options)
            except ValueError:
                assert row["must"] == "read or refuse", row
                continue
            expected = [int(row[key]) for key in ("functions", "points", "vc")]
            assert [len(F), len(F.points), tt.vc_dimension(F)] == expected, row


@pytest.mark.parametrize("kind", [np.array, scipy.sparse.coo_array])
@pytest.mark.parametrize("rows", [ROWS, [[0, 2], [2, 1]], [[0, -2], [2, 0]]])
def test_what_scipy_writes(tmp_path, kind, rows):
    scipy.io.mmwrite(tmp_path / "a.mtx", kind(rows))
    scipy.io.savemat(tmp_path / "a.mat", {"A": kind(rows), "note": "text"})
    assert tt.load(tmp_path / "a.mtx") == tt.load(tmp_path / "a.mat") == tt.FunctionClass(rows)


def test_a_matlab_file_that_would_crash_scipy(tmp_path):
    file = io.BytesIO()
    scipy.io.savemat(file, {"A": np.eye(2)})
    doubles = np.array([9, 32], "u4").tobytes()
    (tmp_path / "a.mat").write_bytes(file.getvalue().replace(doubles, b"\x08" + doubles[1:]))
    with pytest.raises(ValueError, match="damaged"):
        tt.load(tmp_path / "a.mat")


def test_a_matlab_file_of_two_matrices_needs_a_name(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"A": ROWS, "B": [[1]]}, do_compression=True)
    with pytest.raises(ValueError, match=r"\['A', 'B'\].*sheet="):
        tt.load(tmp_path / "a.mat")
    assert tt.load(tmp_path / "a.mat", sheet="A", drop_columns=0).points == (1, 2)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.col", "c x\np edge 4 2\nn 1 7\ne 1 2\ne 2 3\n", PATH_AND_VERTEX),
        ("a.txt", "p edge 4 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", PATH_AND_VERTEX),
        ("a.gr", "p tw 4 2\n1 2\nc x\n2 3\n", PATH_AND_VERTEX),
        ("a.gr", "p sp 2 1\na 1 2 9\n", tt.FunctionClass.from_sets([{1, 2}, {2}])),
        ("a.hgr", "p hs 4 2\n1 2\n2 3\n", HYPERGRAPH),
        ("a.hgr", "p htd 4 2\n1 1 2\n2 2 3\n", HYPERGRAPH),
        ("a.hgr", "% x\n2 4 11\n4 1 2\n4 2 3\n1\n1\n1\n1\n", HYPERGRAPH),
        ("a.cxt", "B\n\n2\n4\n\nf\ng\n1\n2\n3\n4\nXX..\n.xx.\n", HYPERGRAPH),
        ("a.cxt", "B\n7\n2\n4\n\n1\n2\n1\n2\n3\n4\nXX..\n.XX.\n", HYPERGRAPH),
        (
            "a.txt",
            ARFF + "no,0.1\n% x\nyes,2\n",
            tt.FunctionClass([[0, 0.1], [1, 2]], ["a", "b c"]),
        ),
    ],
)
def test_a_file_is_read(read, name, text, expected):
    assert read(name, text) == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.mtx", MARKET + "1 1 1\n1 1 1.5\n", "line 3"),
        ("a.mtx", MARKET + "1 2 2\n1 1 1\n1 1 1\n", "twice"),
        ("a.mtx", MARKET + "1 2 2\n1 1 1\n", "states 2 entries"),
        ("a.arff", ARFF + "no,1,2\n", "line 5 has 3 values"),
        ("a.arff", ARFF + "no,?\n", "line 5.*missing"),
        ("a.arff", ARFF + "{1 1}\n", "sparse"),
        ("a.cxt", "B\n\n1\n2\n\nf\na\nb\nX?\n", "line 9"),
        ("a.col", "p edge 2 1\ne 0 1\n", "line 2.*from 1 to 2"),
        ("a.gr", "p tw 3 2\n1 2\n", "states 2 edges"),
        ("a.g6", "A_\nC\n", "line 2"),
    ],
)
def test_a_file_that_would_be_misread_is_refused(read, name, text, message):
    with pytest.raises(ValueError, match=message):
        read(name, text)


def test_many_graphs_are_a_list(read):
    graphs = [nx.path_graph(4), nx.cycle_graph(5), nx.star_graph(3)]
    expected = list(map(tt.FunctionClass.from_graph, graphs))
    for write in (nx.to_graph6_bytes, nx.to_sparse6_bytes):
        data = b"".join(map(write, graphs))
        assert read("a.g6", data.decode()) == tt.load(io.BytesIO(data)) == expected
    writer = nx.GraphMLWriter()
    writer.add_graphs(graphs)
    assert read("a.graphml", str(writer)) == expected


def test_check_takes_graphs_from_standard_input(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"C~\nCh\nDhc\n")))
        return main(words)

    assert run("check", "vc <= 2", "-") == 0
    assert run("check", "vc <= 1", "-") == 1
    assert run("find", "vc == 2", "-") == 0
    assert run("compute", "vc", "-") > 1
    assert "3 classes" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n1,0.5\n2,3\n",
        "x,y\n0,1\n1,0.5\n2,3\n",
        ",x,y\n0,0,1\n1,1,0.5\n2,2,3\n",
        "name;x;y\np;0;1\nq;1;0,5\nr;2;3\n",
    ],
)
def test_points(read, text):
    assert read("a.csv", text, "points") == [(0, 1), (1, Fraction(1, 2)), (2, 3)]


def test_points_reach_halfspaces(tmp_path, capsys):
    path = tmp_path / "a.csv"
    path.write_text("x,y\n0,0\n0,1\n1,0\n1,1\n")
    assert len(tt.classes.halfspaces(path)) == len(tt.classes.halfspaces(str(path))) == 14
    path.write_text("x,y,label\n0,0,1\n0,1,0\n1,0,0\n1,1,1\n")
    with pytest.raises(ValueError, match="drop_columns='label'"):
        tt.classes.halfspaces(path)
    for call, size in [(f"halfspaces({path})", 14), (f"decision_trees('{path}', depth=2)", 16)]:
        assert main(["check", f"size == {size}", call, "--drop-column", "label"]) == 0


@pytest.mark.parametrize("text", ["0 1\n1 1", "\n  01\n  11\n", "[0 1; 1 1]", "[[0,1],[1,1]]"])
def test_a_pasted_matrix(text):
    assert tt.load(text) == tt.FunctionClass(text) == tt.FunctionClass([[0, 1], [1, 1]])


def test_a_whole_number_that_no_float_holds_is_kept_or_refused(tmp_path):
    large = 2**53
    (arff := tmp_path / "a.arff").write_text(
        f"@relation r\n@attribute a integer\n@data\n{large}\n{large + 1}\n"
    )
    assert list(tt.load(arff)) == [(large,), (large + 1,)]
    (market := tmp_path / "a.mtx").write_text(
        f"%%MatrixMarket matrix array real general\n2 1\n{large}\n{large + 1}\n"
    )
    with pytest.raises(ValueError, match=r"line 4 .* would round"):
        tt.load(market)
