"""Sound files of every format, and random damage to them."""

import io
import json
import re
import zipfile
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np
import openpyxl

import theorytools as tt
from tests.support.solved import BUILT_IN, solved
from theorytools.files.json.encoding import encode

TABLES = [
    "name,a,b\nf,0,0.5\ng,1,*\nh,1,1\n",
    "0 1 1\n1 0 1\n",
    "011\n10*\n",
    "a;b\nx;y\nx;x\n",
    'Title\n\nsep=;\n"";"p 1";"q"\n"f";0,5;50%\n"g";1/3;NA\n',
    "| id | a | b |\n|---|---|---|\n| f | + | - |\n| g | - | - |\n",
    "\\begin{tabular}{cc}\n$0$ & 1 \\\\ \\hline\n1 & 1 \\\\\n\\end{tabular}\n",
    "array([[0, 1],\n       [1, 1]], dtype=int8)\n",
    "\\begin{pmatrix} \\frac{1}{2} & \\textbf{1} \\\\ 0 & 1 \\end{pmatrix}\n",
    "# remark\n1\t2\ttrue\n0\t1e-3\tfalse # remark\n",
]
SETS = ["A = {1, 2}\nB = {}\n", "1 2\n3\n", 'A: "x y" z\nB: ∅\n']
TEXTS = {
    "mtx": [
        "%%MatrixMarket matrix coordinate integer general\n% c\n2 3 2\n1 1 1\n2 3 -4\n",
        "%%MatrixMarket matrix array real symmetric\n2 2\n0.5\n1\n2e0\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n",
    ],
    "arff": ["@relation r\n@attribute a {0,1}\n@attribute b numeric\n@data\n0,1\n1,0.5\n"],
    "cxt": ["B\n\n2\n2\n\nf\ng\na\nb\nX.\n.X\n"],
    "points": ["name,x,y\np,0,0.5\nq,1,2\n", "0 1\n2 3\n"],
    "dimacs": ["c x\np edge 3 2\ne 1 2\ne 2 3\n", "p hs 3 2\n1 2 3\n2\n"],
    "hmetis": ["2 3\n1 2\n2 3\n", "1 2 11\n5 1 2\n1\n1\n"],
    None: TABLES + SETS[:1],
    "table": TABLES,
    "bits": ["011\n10*\n", "name,bits\nf,+-\ng,--\n"],
    "losses": ["0,1\n1,1/2\n", TABLES[0]],
    "sets": SETS,
    "edgelist": ["0 1\n1 2\n2 0\n", "source,target,w\na,b,1\nb,c,2\n", "1 2 {}\n2 3 {'w': 1}\n"],
    "json": ['{"rows": [[0, 1], "1*"], "points": ["a", "b"]}', '[[0.5, "*"], [1, 2]]'],
}
NETWORKX_FORMATS = ("adjlist", "gexf", "gml", "graph6", "graphml", "pajek", "sparse6")
LEDA = b"LEDA.GRAPH\nstring\nint\n-2\n3\n|{a}|\n|{b}|\n|{c}|\n2\n1 2 0 |{4}|\n2 3 0 |{3}|\n"
OPTIONS = {
    "header": [True, False],
    "row_names": [True, False],
    "drop_columns": [0, -1, "a", (0, 1), 7],
    "skip_lines": [1, 2, 99],
    "delimiter": [" ", ",", ";", "é"],
    "decimal": [",", "."],
    "missing": ["*", 0],
    "labels": [(0, 1), ("x", "y", 1)],
    "closed": [False],
    "comments": [True, False],
    "sheet": ["Sheet"],
    "encoding": ["cp1252", "utf-16"],
}
NUMBERS = [0, 1, 2, -1, 7, 40, 300, 10**4, 10**6, 10**9, 2**63, 10**30]
SCRAPS = [
    *",;\t \"\n\r#*+-./01279e{}[]:'%|&\\é\0<>=~?²٣\x85\ufeff",
    *["NA", "null", "true", "1e400", "1e9999", "1/0", "\n\n", "9" * 5000, "nan", "&#0;"],
]
ENTRIES = [
    *NUMBERS,
    *[None, True, "", "*", "soa", "\ud800", 0.5, [], [[]], {}, {"star": None}, {"ref": 0}],
    *({"float": text} for text in ("inf", "-inf", "nan", "0.5")),
    *({"number": text} for text in ("1/3", "-1/2", "1/0", f"1/{10**30}", hex(1 << 20000))),
    *({"range": [0, stop, 1]} for stop in (3, 10**9, 10**30)),
    *({"root": [2, degree]} for degree in (2, 10**9)),
    *({tag: []} for tag in ("list", "set", "dict")),
    {"interval": [0, 1]},
    {"symbolic": ["Symbol", "p"]},
    {"symbolic": ["Pow", *[{"symbolic": ["Rational", 10**9, 1]}] * 2]},
]


@cache
def sound_files(format):
    if format == "saved":
        samples = sorted((Path(__file__).parents[1] / "files" / "samples").glob("*.json"))
        answers = [
            *map(solved, BUILT_IN),
            tt.prove("n <= n^2", whole=["n"]),
            tt.check("vc <= ldim", tt.spaces.classes(points=2), certify=True),
        ]
        return [path.read_bytes() for path in samples] + [encode(a).encode() for a in answers]
    if format in TEXTS:
        return [text.encode() for text in TEXTS[format]]
    if format == "leda":
        return [LEDA]
    files = [io.BytesIO() for _ in range(3)]
    if format in NETWORKX_FORMATS:
        graphs = nx.path_graph(4), nx.petersen_graph(), nx.DiGraph([("a", "b"), ("b", "1")])
        for file, graph in zip(files, graphs):
            getattr(nx, f"write_{format}")(graph.to_undirected() if "6" in format else graph, file)
    elif format == "matlab":
        from scipy import io as scipy_io
        from scipy import sparse

        for file, matrix in zip(files, (np.eye(2), np.eye(3) > 0, sparse.csc_array(np.eye(2)))):
            scipy_io.savemat(file, {"A": matrix})
    elif format == "npy":
        rows = [0, 1], [0.5, -1], ["a", "b"], [], [1j, 0], [b"a", b""], [True, False]
        files = [io.BytesIO() for _ in rows]
        for file, cells in zip(files, rows):
            np.save(file, np.array([cells, cells[::-1]]))
    else:
        for file, cell in zip(files, (1, 0.5, "*")):
            book = openpyxl.Workbook()
            for row in (["name", "a", "b"], ["f", 0, cell], ["g", True, 1]):
                book.active.append(row)
            book.active.merge_cells("A5:B5")
            book.save(file)
    return [file.getvalue() for file in files]


def damaged(data, format, rng):
    """Most damage keeps a file's outer layer whole, so that it reaches the reader behind it."""
    if format == "xlsx" and rng.random() < 0.9:
        return _damaged_archive(data, rng)
    if format in ("json", "saved") and rng.random() < 0.8:
        return _damaged_document(data, rng)
    return damaged_bytes(data, rng)


def damaged_bytes(data, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        start, kind = rng.randrange(len(data) + 1), rng.random()
        end = start + rng.choice([0, 1, 1, 5])
        if kind < 0.2 and (numerals := list(re.finditer(rb"\d+", data))):
            start, end = rng.choice(numerals).span()
            new = str(rng.choice(NUMBERS)).encode()
        elif kind < 0.3:
            new = data[rng.randrange(len(data) + 1) :][: rng.randint(1, 40)]
        elif kind < 0.35:
            new = rng.randbytes(1)
        elif kind < 0.37:
            new, end = b"", len(data)
        else:
            new = rng.choice(["", *SCRAPS]).encode()
        if rng.random() < 0.005:  # a long run shows a pattern that backtracks
            new = new[:3] * 100_000
        data = data[:start] + new + data[end:]
    return data


def _damaged_archive(data, rng):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(copy, "w") as new:
        chosen = rng.choice([*old.namelist(), *["xl/worksheets/sheet1.xml"] * 20])
        for name in old.namelist():
            new.writestr(
                name, damaged_bytes(old.read(name), rng) if name == chosen else old.read(name)
            )
    return copy.getvalue()


def _places(node):
    for key, part in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(part, dict | list):
            yield from _places(part)


def _damaged_document(data, rng):
    document = json.loads(data)
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        places = list(_places(document)) or [({0: 0}, 0)]
        (node, key), (other, place), kind = rng.choice(places), rng.choice(places), rng.random()
        if kind < 0.1:
            del node[key]
        elif kind < 0.3 and type(node[key]) is int:
            node[key] = rng.choice([node[key] + 1, node[key] - 1, *NUMBERS])
        elif kind < 0.4 and isinstance(node[key], str):
            node[key] = damaged_bytes(ascii(node[key])[1:-1].encode(), rng).decode(errors="replace")
        else:
            entry = other[place] if kind < 0.6 else rng.choice(ENTRIES)
            node[key] = json.loads(json.dumps(entry))
    return json.dumps(document).encode()
