"""Files that could pass for another class are read rightly, or refused with the cause."""

import unicodedata
import zipfile
from fractions import Fraction

import networkx as nx
import numpy as np
import openpyxl
import pytest
import sympy

import theorytools as tt
from tests.support.cases import seeds

ROWS = [(0, 1, 1), (1, 0, 0), (1, 1, 0)]
PLAIN = "0,1,1\n1,0,0\n1,1,0\n"
PATH = tt.FunctionClass.from_edges([(1, 2), (2, 3)])


@pytest.fixture
def read(tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_text(text, "utf-8")
        return tt.load(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "% labels in {0,1}\n" + PLAIN,
        PLAIN + "// see {1}\n",
        "Maps to {zero}\n" + PLAIN,
        "# one & two \\\\\n" + PLAIN,
        '"x" "y" "z"\n"4" 0 1 1\n"2" 1 0 0\n"9" 1 1 0\n',
        "[0 1 1]\n[1 0 0]\n[1 1 0]\n",
        "A = matrix(ZZ, [[0,1,1],[1,0,0],[1,1,0]])",
        "A = [0 1 1; 1 0 0\n 1 1 0];",
        "{{0, 1, 1}, {1, 0, 0}, {1, 1, 0}}",
        str(np.array(ROWS)),
        str(np.array(ROWS, float)),
        repr(np.array(ROWS, np.int8)),
        repr(np.array(ROWS, bool)),
        repr(np.array(ROWS, str)),
        repr(sympy.Matrix(ROWS)),
        sympy.latex(sympy.Matrix(ROWS)),
        "\\begin{matrix}0&1&1\\\\1&0&0\\\\1&1&0%\n\\end{matrix}",
        "$$\\begin{bmatrix} 0 & 1 & 1 \\\\[2pt] % first\n1 & 0\n & 0 \\\\ 1&1&0\\end{bmatrix}$$",
        "\\left(\\begin{array}{r|rr}\n0&1&1\\\\\\cline{1-2}1&0&0\\\\1&1&0\n\\end{array}\\right)",
        "\\mathbf{0} & {\\bf 1} & \\textcolor{red}{1} \\\\\n1 & 0 & 0 \\\\\n1 & 1 & $0$\n",
    ],
)
def test_a_table_as_it_was_pasted(read, text):
    assert list(read("a.txt", text)) == ROWS


def test_numpy_wraps_long_rows(read):
    array = np.random.default_rng(0).integers(-1, 2, (4, 70))
    assert read("a.txt", str(array)) == read("a.txt", repr(array)) == tt.FunctionClass(array)


def test_fractions_in_latex(read):
    matrix = sympy.Matrix([[sympy.Rational(-1, 2), 0], [sympy.Rational(12, 7), 0]])
    assert list(read("a.tex", sympy.latex(matrix))) == [(Fraction(-1, 2), 0), (Fraction(12, 7), 0)]


def test_our_own_latex_is_read_back(read):
    for rng in seeds(60):
        labels = rng.choice([(0, 1), (-1, 1, tt.STAR), (Fraction(-1, 3), 2), ("c&d", "e_f")])
        width = rng.randint(1, 12)
        rows = [rng.choices(labels, k=width) for _ in range(rng.randint(1, 5))]
        points = rng.choice([range(width), range(3, 3 + width), "abcdefghijkl"[:width]])
        F = tt.FunctionClass(rows, points, rng.choice([None, range(5, 5 + len(rows))]))
        assert read("a.tex", F.latex()) == F


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tex", tt.classes.thresholds(60).latex(), "stands for several cells"),
        ("a.tex", "\\on{0} & \\on{1} \\\\\n0 & 0 \\\\\n", "line 1.*without a command"),
        ("a.tex", "0 & 0 \\\\\n1\\frac{1}{2} & 0 \\\\\n", "line 2.*without a command"),
        ("a.tex", "0 & 50% \\\\\n1 & 0 \\\\\n", "LaTeX comment"),
        ("a.tex", "\\begin{matrix}0&1\\end{matrix}" * 2, "2 LaTeX tables"),
        ("a.txt", str(np.eye(40, dtype=int)), "'...'"),
        ("a.txt", "[0 1 1\n 1 0 0]", "one row or several"),
        ("a.txt", "[[cat,dog],\n[dog,dog],\n[dog,dog]\n", "brackets"),
        ("a.txt", "Our sets\n{a}\n{b}\n", "line 1.*skip_lines=1"),
        ("a.txt", "{0, 1, 2}\n{2, 1, 0}\n", "line 2 repeats a set"),
        ("a.txt", "Two words\n0 1 1\n1 0 1\n2 0 0\n", "line 1.*skip_lines=1"),
        ("a.csv", "f,,\ng,0,1\nh,1,1\n", "line 1"),
        ("a.csv", '"","X","a"\n"1",1,0\n"2",2,1\n"3",3,1\n', "drop_columns='X'"),
        ("a.csv", "name,a,Unnamed: 2\nf,0,5\ng,1,7\n", "drop_columns='Unnamed: 2'"),
        ("a.sets", "[[1], [1, 2]]\n", "line 1.*one set"),
        ("a.sets", "{1, ..., 5}\n", "line 1.*write out"),
        ("a.sets", "1 2\n3 4:5\n", "lines 1 and 2"),
        ("a.sets", "2 5\n1 2 3\n4 5\n", "line 1.*header=True"),
        ("a.sets", "#x y\ny z\n", "line 1.*comments=False"),
        ("a.edges", "#x y\ny z\nz y\n", "line 1.*comments=False"),
        ("a.edges", "x\ny z\nz y\n", "line 1.*vertex without edges"),
        ("a.edges", "node1 node2\nnode3 node4\n", "line 1.*header="),
        ("a.edges", "1 2.0\n2 3.0\n", "'2' and '2.0'"),
        ("a.edges", "% bip unweighted\n1 1\n", "bipartite KONECT"),
        ("a.edges", "c path\np tw 3 1\n1 2\n", "format=.dimacs"),
        ("a.adjlist", "1: 2\n2 3\n", "lines 1 and 2"),
        ("a.net", "*Vertices 2\n*Edges\n1 3\n", "line 3.*from 1 to 2"),
        ("a.net", "*Vertices 2\n*Edges\n1 2\n*Vertices 2\n", "line 4.*one network"),
        ("a.leda", "LEDA.GRAPH\nstring\nint\n-2\n2\n|{a}|\n|{a}|\n0\n", "own label"),
        ("a.txt", "p cnf 2 1\n1 2 0\n", "DIMACS CNF"),
        ("a.txt", "1 2:1\n-1 1:1\n", "LIBSVM"),
        ("a.mat", PLAIN, "cannot be read as matlab"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_would_pass_for_another_is_refused(read, name, text, message):
    with pytest.raises(ValueError, match=message):
        read(name, text)


def test_the_format_or_the_suffix_settles_sets_or_rows(read):
    for text, rows in [("1 2\n4 1\n", [(1, 2), (4, 1)]), ("{0, 0}\n{0, 1}\n", [(0, 0), (0, 1)])]:
        with pytest.raises(ValueError, match="format='table'"):
            read("a.dat", text)
        assert list(read("a.dat", text, format="table")) == rows
        assert read("a.sets", text) == tt.FunctionClass.from_sets(rows)
    assert list(read("a.csv", "1,2\n4,1\n")) == [(1, 2), (4, 1)]


def test_a_name_that_looks_like_a_comment(read):
    text = "name,a,b\n#1,0,0\ng,0,1\n# h,1,1\n"
    with pytest.raises(ValueError, match=r"line 2.*comments=False"):
        read("a.csv", text)
    assert read("a.csv", text, comments=True).names == ("g",)
    assert read("a.csv", text, comments=False).names == ("#1", "g", "# h")
    assert read("a.csv", "run # 1,0,1\nrun # 2,1,1\n").names == ("run # 1", "run # 2")


def test_a_row_of_minus_signs_is_no_markdown_rule(read):
    assert list(read("a.md", "| name | f |\n|---|---|\n| g | --- |\n| h | +-- |\n")) == [
        (-1, -1, -1),
        (1, -1, -1),
    ]
    assert len(read("a.md", "| f |\n|---|\n| --- |\n| +-- |\n", header=True)) == 2


def test_sets_as_python_prints_them(read):
    sets = [set(), {"a"}, {"a", "b c"}]
    for form in (set, frozenset, sorted, tuple):
        text = "".join(f"{form(members)}\n" for members in sets)
        assert read("a.sets", text) == tt.FunctionClass.from_sets(sets)


@pytest.mark.parametrize("name", ["a.edges", "a.adjlist", "a.sets"])
def test_names_are_text_unless_all_are_plain_integers(read, name):
    assert set(read(name, "2.1 2.10\n2.10 3\n").points) == {"2.1", "2.10", "3"}
    assert set(read(name, "1 01\n01 10\n").points) == {"1", "01", "10"}
    assert set(read(name, "7 -1\n-1 10\n").points) == {7, -1, 10}
    decomposed = unicodedata.normalize("NFD", "é")
    assert set(read(name, f"a é\n{decomposed} a\n").points) == {"a", "é"}


def test_one_label_in_two_unicode_forms(read):
    assert read("a.csv", "é,a\na,e\u0301\na,a\n").labels == ("a", "é")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.adjlist", "1: 2\n2: [1, 3]\n3:\n"),
        ("a.adjlist", "1:2\n2:3\n"),
        ("a.net", "*Network n\n*Vertices 3\n*Arcs\n1 2 1.0\n2 1\n*Edges\n2 3\n"),
        ("a.net", '*vertices 3\n1 "x"\n2 "y"\n3 "x"\n*Edgeslist\n2 1 3\n'),
        ("a.net", "*Vertices 3\n*Matrix\n0 1 0\n1 0 0.5\n0 1 0\n"),
        (
            "a.gml",
            'graph [ node [ id 1 label "é" ] node [ id 2 label "é" ] node [ id 3 ] '
            "edge [ source 1 target 2 ] edge [ source 2 target 3 ] ]",
        ),
    ],
)
def test_a_path_in_other_forms(read, name, text):
    assert read(name, text) == PATH


def test_arcs_give_out_neighbourhoods(read):
    F = read("a.net", '*Vertices 2\n1 "a b"\n2 c\n*Arcslist\n1 2\n', closed=False)
    assert (list(F), F.points) == ([(0, 1), (0, 0)], ("a b", "c"))


@pytest.mark.parametrize("format", ["graphml", "gexf"])
def test_a_file_of_two_graphs(read, format):
    text = "\n".join(getattr(nx, f"generate_{format}")(nx.path_graph(2)))
    graph = text[text.index("<graph ") : text.index("</graph>")] + "</graph>"
    assert len(read(f"a.{format}", text.replace(graph, f"<!-- <graph> -->{graph}")).points) == 2
    if format == "graphml":
        assert len(read("a.graphml", text.replace(graph, graph * 2))) == 2
        return
    with pytest.raises(ValueError, match="2 graphs"):
        read(f"a.{format}", text.replace(graph, graph * 2))


def test_a_formula_needs_a_value_that_a_spreadsheet_stored(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([0, 0, "=1-A1"])
    book.save(tmp_path / "new.xlsx")

    def stored(value, recalculate):
        path = tmp_path / "stored.xlsx"
        with zipfile.ZipFile(tmp_path / "new.xlsx") as old, zipfile.ZipFile(path, "w") as new:
            for name in old.namelist():
                data = old.read(name).replace(b"<v />", b"<v/>").replace(b"<v></v>", b"<v/>")
                data = data.replace(b"<v/>", b"<v>%s</v>" % value)
                new.writestr(
                    name, data if recalculate else data.replace(b'fullCalcOnLoad="1"', b"")
                )
        return path

    for value, recalculate in [(b"", True), (b"", False), (b"0", True)]:
        with pytest.raises(ValueError, match="C1 has a formula with no stored value"):
            tt.load(stored(value, recalculate))
    assert list(tt.load(stored(b"1", False))) == [(0, 0, 1)]
