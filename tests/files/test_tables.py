import gzip
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import theorytools as tt
from tests.support.cases import MANY, as_class, random_rows, seeds, shared

HALF = Fraction(1, 2)
ROWS = [(0, HALF, 1), (1, -1, HALF), (1, 1, 1), (0, 0, 1)]


@pytest.fixture
def read(tmp_path):
    def read(text, *arguments, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return tt.load(path, *arguments, **options)

    return read


BARE = "0,0.5,1\n1,-1,0.5\n1,1,1\n0,0,1\n"
HEADED = "a,b,c\n" + BARE
NAMED = "f,0,0.5,1\ng,1,-1,0.5\nh,1,1,1\nk,0,0,1\n"
FULL = "which,a,b,c\n" + NAMED


def each_line(text, form):
    return "".join(form.format(line) + "\n" for line in text.splitlines())


RESAVINGS = {
    "as it is": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "no last line end": lambda text: text.strip(),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: each_line(text.replace(",", "   "), "  {} "),
    "space after comma": lambda text: text.replace(",", ", "),
    "tab after comma": lambda text: text.replace(",", ",\t"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "declared separator": lambda text: "sep=:\n" + text.replace(",", ":"),
    "quotes": lambda text: each_line(text.replace(",", '","'), '"{}"'),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "comments": lambda text: "# one, two\n" + text.replace("1\n", "1  # so\n") + "#0,0,0\n",
    "title": lambda text: "Thresholds\n\n" + text,
    "padded title": lambda text: "Our class,,,\n,,,\n" + text,
    "trailing separators": lambda text: each_line(text, "{},") + ",,,\n",
    "leading empty column": lambda text: each_line(text, ",{}"),
    "fractions": lambda text: text.replace("0.5", "1/2").replace("-", "−"),
    "per cent": lambda text: text.replace("0.5", "50%"),
    "exponents": lambda text: text.replace("0.5", "5.0E-01"),
    "markdown": lambda text: each_line(text.replace(",", " | "), "| {} |").replace(
        "\n", "\n|---|:-:|---|\n", 1
    ),
    "latex": lambda text: (
        "\\begin{tabular}{ccc}\n\\hline\n"
        + each_line(text.replace(",", "$ & $"), "${}$ \\\\ \\hline")
        + "\\end{tabular}\n"
    ),
    "code fence": lambda text: f"```csv\n{text}```\n",
}


@pytest.mark.parametrize("resave", RESAVINGS.values(), ids=RESAVINGS)
def test_a_table_saved_another_way_is_the_same_class(read, resave):
    for text in (BARE, HEADED, NAMED, FULL):
        F = read(resave(text))
        assert list(F) == ROWS
        assert F.points == (("a", "b", "c") if text in (HEADED, FULL) else (0, 1, 2))
        assert F.names == (("f", "g", "h", "k") if text in (NAMED, FULL) else None)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("+ - +\n- - *\n", [(1, -1, 1), (-1, -1, tt.STAR)]),
        ("+,0,-\n0,0,+\n", [(1, 0, -1), (0, 0, 1)]),
        ("TRUE,false\nTrue,true\n", [(1, 0), (1, 1)]),
        ("yes,No\nYES,yes\n", [(1, 0), (1, 1)]),
        ("cat,dog\ndog,dog\ncat,cat\n", [("cat", "dog"), ("dog", "dog"), ("cat", "cat")]),
        ("p,q\ncat,dog\ndog,dog\ncat,cat\n", [("cat", "dog"), ("dog", "dog"), ("cat", "cat")]),
        ("a,Name,b\n0,f,1\n1,g,1\n", [(0, 1), (1, 1)]),
        ("0011\n01*1\n", [(0, 0, 1, 1), (0, 1, tt.STAR, 1)]),
        ("f 001\ng 011\n", [(0, 0, 1), (0, 1, 1)]),
        ("bits\n001\n110\n", [(0, 0, 1), (1, 1, 0)]),
        ("+-\n--\n", [(1, -1), (-1, -1)]),
        ("0\n1\n2\n", [(0,), (1,), (2,)]),
        ("0 1 1\n", [(0, 1, 1)]),
        (f"{10**30},1\n{10**30 + 1},1\n", [(10**30, 1), (10**30 + 1, 1)]),
        (
            "0.1000000000000000000001,0\n0.1,0\n",
            [(Fraction(10**21 + 1, 10**22), 0), (Fraction(1, 10), 0)],
        ),
        ('"a\nb",c\n0,1\n', [(0, 1)]),
        ("#,a,b\n1,0,0\n2,0,1\n", [(0, 0), (0, 1)]),
        ('"a" "b"\n"f" 0 1\n"g" 1 1\n', [(0, 1), (1, 1)]),
    ],
)
def test_cells(read, text, rows):
    assert list(read(text)) == rows


@pytest.mark.parametrize(
    ("text", "message", "options", "rows"),
    [
        ("0,1,2\n0,0,1\n1,1,1\n", "line 1.*header=True", {"header": True}, [(0, 0, 1), (1, 1, 1)]),
        ("\n10,25\n0,0\n1,1\n", "line 2.*header=True", {"header": True}, [(0, 0), (1, 1)]),
        (
            "1,0,0\n2,0,1\n3,1,1\n",
            "line 1.*row_names=True",
            {"row_names": True},
            [(0, 0), (0, 1), (1, 1)],
        ),
        (
            "0,1\n1,\n",
            "line 2 has an empty cell.*missing=",
            {"missing": "*"},
            [(0, 1), (1, tt.STAR)],
        ),
        ("0,1\n,1\n1,1\n", "line 2 has an empty cell", {"missing": 0}, [(0, 1), (1, 1)]),
        ("0,1\nNA,0\n", "line 2 has 'NA'.*missing=", {"missing": 0}, [(0, 1), (0, 0)]),
        ("0,1\n#N/A,0\n", "line 2 has '#N/A'.*missing=", {"missing": 0}, [(0, 1), (0, 0)]),
        ("0,1\n1,-\n", "line 2 has '-'.*missing=", {"missing": "*"}, [(0, 1), (1, tt.STAR)]),
        (
            "0,1\n1,1\n1,x\n",
            "line 3 has 'x'.*labels=",
            {"labels": [0, 1, "x"]},
            [(0, 1), (1, 1), (1, "x")],
        ),
        (
            "a,b,c\n0,1,ok\n1,1,\n",
            "line 2.*drop_columns='c'",
            {"drop_columns": "c"},
            [(0, 1), (1, 1)],
        ),
        ("1,000;0\n0;0\n", "line 1.*decimal=','", {"decimal": ","}, [(1, 0), (0, 0)]),
        ("012\n120\n", "line 1.*format='bits'", {"format": "bits"}, [(0, 1, 2), (1, 2, 0)]),
        (
            "01 10\n11 10\n",
            "line 1.*format='bits'",
            {"format": "bits"},
            [(0, 1, 1, 0), (1, 1, 1, 0)],
        ),
        ("1\n10\n", "line 2.*format='table'", {"format": "table"}, [(1,), (10,)]),
        ("f,0\nTotal,1\n", "line 2.*row_names=True", {"row_names": True}, [(0,), (1,)]),
        ("Table 1 of 3\n0 1\n1 1\n", "line 1.*skip_lines=1", {"skip_lines": 1}, [(0, 1), (1, 1)]),
        (
            "1 2\n3\n3 1\n",
            "line 2.*format='sets'",
            {"format": "sets"},
            [(1, 1, 0), (0, 0, 1), (1, 0, 1)],
        ),
        (
            "a,b\nc,d\n",
            "line 1.*header=",
            {"header": False, "row_names": False},
            [("a", "b"), ("c", "d")],
        ),
        ("é,b\n0,1\n".encode("cp1252"), "encoding=", {"encoding": "cp1252"}, [(0, 1)]),
        ("0,1\n".encode("utf-16"), "encoding=", {"encoding": "utf-16"}, [(0, 1)]),
    ],
)
def test_an_ambiguous_file_names_the_line_and_the_option(read, text, message, options, rows):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert list(read(text, **options)) == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no data"),
        ("cat,,\ncat,dog,*\ndog,dog,cat\ncat,cat,*\n", "line 1"),
        ("source,target\n0,1\n1,2\n", "line 2.*format='edgelist'"),
        ("0,5 1,5\n1,5 0,5\n", "line 1.*delimiter="),
        ("0:1:1\n1:1:1\n0:1:1\n", "line 1 .*delimiter="),
        (",,\n,,\n", "no data"),
        ("0,1,1\n0,1\n1,1,1\n", "line 2 has 2 cells"),
        ("0,1\n0,1,1\n1,1,1\n", "line 1 has 2 cells"),
        ("0,1\n1,inf\n", "line 2 has 'inf'"),
        ("0,1\n#DIV/0!,1\n", "line 2 has '#DIV/0!'"),
        ("0,1\n1,1/0\n", "line 2 has '1/0'"),
        ("0,1\n1,1e999999\n", "line 2 has '1e999999'"),
        ("a,a\n0,1\n", "second column named 'a'"),
        ("name,a\nf,0\nf,1\n", "line 3 has a second row named 'f'"),
        ("name,a,b,c\nf,0,1,\ng,1,1,\n", "line 2 has an empty cell"),
        ("0,5;1.5\n0,5;1\n", "line 1 has '1.5'"),
        ('0,1\n1,"1\n0,0\n', "line 2.*quotation mark"),
        ("cat,dog\nCat,dog\ncat,cat\n", "'cat'.*another case"),
        ("".join(f"{u} {3 * u + 7}\n" for u in [5, 5, *range(20)]), "format='edgelist'"),
    ],
)
def test_a_faulty_file_is_refused(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_bad_options(read):
    with pytest.raises(ValueError, match="no column '7'"):
        read(BARE, drop_columns=[7])
    with pytest.raises(ValueError, match="closed= does not apply"):
        read(BARE, closed=False)
    with pytest.raises(ValueError, match="choose from table"):
        read(BARE, "parquet")
    with pytest.raises(ValueError, match="not a declared label"):
        read(BARE, labels=[0, 1])


def test_dropped_columns_take_their_labels_along_and_leave_the_numbers(read):
    F = read("cat 0 1\ndog 1 1\ncat 0 1\n", drop_columns=0)
    assert (list(F), F.points, F.labels) == ([(0, 1), (1, 1)], (1, 2), (0, 1))
    assert read(HEADED, drop_columns=["b", -1]).points == ("a",)


def test_tables_from_numpy_and_pandas_are_the_class_of_the_array(tmp_path):
    array = np.array([[0.1, 1 / 3, 0.1 + 0.2], [0, 1, 2], [1, 3, 1]])
    frame = pd.DataFrame(array, columns=list("abc"))
    np.savetxt(tmp_path / "a.txt", array)
    np.save(tmp_path / "a.npy", array)
    pd.DataFrame(array).to_csv(tmp_path / "b.csv")
    for name in ("a.txt", "a.npy", "b.csv"):
        assert tt.load(tmp_path / name) == tt.FunctionClass(array)
    frame.to_csv(tmp_path / "a.csv")
    frame.to_csv(tmp_path / "a.tsv.gz", sep="\t", index=False)
    frame.to_excel(tmp_path / "a.xlsx", startrow=2, startcol=1)
    for name in ("a.csv", "a.tsv.gz", "a.xlsx"):
        assert tt.load(tmp_path / name) == tt.FunctionClass(frame)


def test_workbooks_ask_about_sheets_and_dates(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"a": [0, 1]}).to_excel(book, sheet_name="one", index=False)
        pd.DataFrame({"a": [pd.Timestamp(2020, 1, 2)]}).to_excel(book, sheet_name="two")
    with pytest.raises(ValueError, match="sheet="):
        tt.load(path)
    assert list(tt.load(path, sheet="one")) == [(0,), (1,)]
    with pytest.raises(ValueError, match="line 2 has the date"):
        tt.load(path, sheet="two")


def test_damaged_binary_files(read, tmp_path):
    np.save(tmp_path / "objects.npy", np.array([[{}]], object))
    whole = gzip.compress(BARE.encode())
    for name, data in [
        ("a.npy", (tmp_path / "objects.npy").read_bytes()),
        ("a.npy", b"0,1\n"),
        ("a.xlsx", b"0,1\n"),
        ("a.csv.gz", whole[:-9]),
    ]:
        with pytest.raises(ValueError, match=name):
            read(data, name=name)


def test_a_table_of_losses_keeps_equal_rows(read):
    problem = read("h,z,w\na,0,1/2\nb,0,1/2\n", "losses")
    assert problem == tt.LearningProblem([[0, HALF]] * 2, "ab", "zw")


def test_large_tables_are_read_in_blocks_without_loss(read):
    table = np.random.default_rng(0).integers(0, 2, (1000, 400))
    table[999, 7], table[500, 0] = -12, 3
    table[5:400] = np.arange(395 * 400).reshape(395, 400) % 70_001  # more cells than slots
    table[900, 3] = 10**12
    for delimiter in (",", " "):
        text = "\n".join(delimiter.join(map(str, row)) for row in table.tolist())
        assert read(text) == tt.FunctionClass(table)


def test_a_random_table_is_read_rightly_or_refused(read):
    asked = 0
    for rng in seeds(300):
        rows, points = random_rows(rng, rng.choice([(0, 1), *MANY]), partial=rng.random() < 0.3)
        mark = rng.choice(",; \t")
        text = "".join(mark.join("*" if y is None else str(y) for y in row) + "\n" for row in rows)
        if rows:
            assert read(text, header=False, row_names=False) == as_class(rows, points)
            try:
                assert read(text) == as_class(rows, points)
            except ValueError as error:
                assert "header=True" in str(error) or "row_names=True" in str(error)
                asked += 1
    assert asked < len(list(seeds(300))) / 10


@pytest.mark.parametrize(("name", "size"), [("zoo-1", 59), ("vote", 342), ("mushroom", 8124)])
def test_real_tables(name, size):
    path = shared(f"data/tables/{name}.txt")
    F = tt.load(path, drop_columns=0)
    assert len(F) == size
    assert set(F) == set(map(tuple, np.loadtxt(path, int)[:, 1:].tolist()))
