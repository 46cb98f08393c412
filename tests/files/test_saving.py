import csv
import gzip
import json
import math
import os
import pickle
import subprocess
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
import sympy
from pysat.formula import CNF

import theorytools as tt
from tests.support.cases import MANY, as_class, random_rows, seeds
from tests.support.solved import BUILT_IN, solved
from tests.support.specimens import awkward_class
from theorytools.core.roots import root
from theorytools.core.storage import Sparse
from theorytools.encodings.formula import Formula

SAMPLES = Path(__file__).parent / "samples"


def zigzag(depth):
    """A tree with two distinct subtrees on each level."""
    a = b = tt.Tree([])
    for t in range(depth):
        a, b = tt.Tree.join(("a", t), a, b), tt.Tree.join(10**30 + t, b, a)
    return a


def ladder(depth):
    tree = tt.MistakeTree()
    for t in range(depth):
        tree = tt.MistakeTree(t, {0: tree, "é": tree, Fraction(1, 2): None})
    return tree


p = sympy.Symbol("p", positive=True)
OBJECTS = {
    "class": awkward_class(),
    "class-binary": tt.FunctionClass(["01*", "110"], labels=[0, 1, 2]),
    "class-empty": tt.FunctionClass([], points="ab"),
    "class-no-points": tt.FunctionClass([[]]),
    "class-many-labels": tt.FunctionClass([range(200), range(200, 0, -1)]),
    "class-sparse": tt.FunctionClass.from_edges([(v, v + 1) for v in range(260)]),
    "tree": zigzag(50),
    "tree-empty": tt.Tree([]),
    "mistake-tree": ladder(50),
    "problem": tt.LearningProblem([[0, "1/3"], [0, "1/3"]], ["a", (1, 2)], "xy", ["a"]),
    "data": {
        (1, "x"): [None, True, -math.inf, 0.1, tt.STAR, frozenset({1, (2,)}), range(1, 9, 2)],
        "numbers": (10**30, Fraction(-1, 3), root(Fraction(1, 2), 2)),
    },
    "symbolic": (p * (1 - p) ** 2 / 3, abs(1 - 2 * p) + sympy.sqrt(3), sympy.Max(p, 1 - p)),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.json"


def copies(value, path):
    tt.save(value, path)
    return tt.load(path), pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", OBJECTS)
def test_objects_survive_saving_and_pickling(name, path):
    for copy in copies(OBJECTS[name], path):
        assert copy == OBJECTS[name]
        assert repr(copy) == repr(OBJECTS[name])


@pytest.mark.parametrize("name", OBJECTS)
def test_objects_of_version_1_still_open(name):
    assert tt.load(SAMPLES / f"{name}.json") == OBJECTS[name]


@pytest.mark.parametrize("q", BUILT_IN, ids=lambda q: q.name)
def test_the_result_of_every_quantity_survives(q, path):
    result = solved(q)
    for copy in copies(result, path):
        assert copy == result
        assert copy.verify() == result.verify()


@cache
def answers():
    small = tt.spaces.classes(max_points=3)
    return {
        "verdict-refuted": tt.check("ldim <= vc * a", over=small, a=["1/2", 1]),
        "verdict-holds": tt.check("vc <= ldim", over=tt.spaces.classes(points=2), certify=True),
        "optimum": tt.maximize("size", small, where="vc <= 1"),
        "profile": tt.fat_shattering_dimension.profile(tt.classes.monotone(2, 3)),
        "curve": tt.curve([1, 2], {"rate": [1, Fraction(1, 2)]}, {"bound": lambda n: n**-0.5}),
    }


@pytest.mark.parametrize(
    "name", ["verdict-refuted", "verdict-holds", "optimum", "profile", "curve"]
)
def test_answers_survive_and_those_of_version_1_still_open(name, path):
    answer, old = answers()[name], tt.load(SAMPLES / f"{name}.json")
    assert copies(answer, path) == (answer, answer)
    assert type(old) is type(answer)
    if hasattr(answer, "verify"):
        assert old.verify() == tt.load(path).verify() == answer.verify()
    else:
        assert old == answer


def test_bounds_intervals_and_very_long_numbers_survive(path):
    unfinished = tt.Result("vc_dimension", {"F": OBJECTS["class"]}, -math.inf, math.inf)
    assert copies(unfinished, path) == (unfinished, unfinished)
    assert copies(tt.Interval("1/3", 2), path)[0].ends == (Fraction(1, 3), 2)
    assert copies(Fraction(-(10**5000), 3**9001), path)[0] == Fraction(-(10**5000), 3**9001)


def test_shared_and_sparse_things_stay_small(path):
    assert copies([zigzag(50)] * 20 + [zigzag(49)], path)[0][-1] == zigzag(49)
    assert path.stat().st_size < 6000
    F = tt.FunctionClass.from_edges([(v, v + 1) for v in range(20_000)])
    copy = copies(F, path)[0]
    assert copy == F and isinstance(copy.storage, Sparse)
    assert path.stat().st_size < 10**6


def test_verifying_a_defined_quantity_runs_no_search(monkeypatch):
    """Its module is imported, to compare the saved table with the definition of that name."""
    results = [solved(q) for q in BUILT_IN if "definition" in q.parts]
    monkeypatch.delattr(tt.Quantity, "_search")
    assert results and all(result.verify() == {"lower", "upper"} for result in results)


def test_loading_and_verifying_a_result_imports_no_search(path):
    plain = [q for q in BUILT_IN if "learner" not in q.parameters and "definition" not in q.parts]
    tt.save(list(map(solved, plain)), path)
    code = (
        "import sys, theorytools as tt; [r.verify() for r in tt.load(sys.argv[1])]; "
        "print([m for m in sys.modules if m in ('numba', 'pysat') or m.count('.') == 2 and "
        "m.split('.')[0] == 'theorytools' and m.split('.')[1] not in "
        "('core', 'checkers', 'model', 'encodings', 'files')])"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True).strip() == "[]"


def test_code_cannot_be_saved(path):
    with pytest.raises(TypeError, match="holds no code"):
        tt.save({"rule": lambda sample: 0}, path)
    assert not list(path.parent.iterdir())


def test_a_failed_write_leaves_the_old_file(path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    tt.save(1, path)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match=r"saved\.json"):
        tt.save(2, path)
    assert tt.load(path) == 1
    assert list(path.parent.iterdir()) == [path]


def document(value, *objects, version=1):
    return json.dumps(
        {"format": "theorytools", "version": version, "objects": objects, "value": value}
    )


def record(name):
    return document({"ref": 0}, {"record": {"type": name, "fields": {}}})


def table(**parts):
    body = {"points": [0, 1], "labels": [0, 1], "names": None, "rows": ["01"]} | parts
    return document({"ref": 0}, {"class": body})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (document(1)[:-3], "cut short"),
        (document(1, version=3), "version 3.*upgrade"),
        ("[" * 10**5 + "]" * 10**5, "nested over 100"),
        (document(json.loads("[" * 101 + "]" * 101)), "nested over 100"),
        (document({"ref": 0}), "leads nowhere"),
        (document({"ref": 0}, {"tree": [1, 0, 0]}), "leads nowhere"),
        (document({"number": "1/0"}), "damaged"),
        (document({"symbolic": ["Add", "p + 1", "2"]}), "operand"),
        (document({"symbolic": ["sympify"]}), "not an operator"),
        (record("pathlib.Path"), "not a record"),
        (record("core.function_class.FunctionClass"), "not a record"),
        (record("checkers.future.Thing"), "not a record"),
        (table(rows=["02"]), "codes"),
        (table(rows=["011"]), "a code for each point"),
        (table(labels=[1, 0]), "in order"),
        (table(points=[0, 0]), "twice"),
        ('{"data": 1}', "not a file from tt.save"),
        ("[[0, NaN]]", "row 0, column 1"),
    ],
    ids=range(18),
)
def test_a_damaged_file_gets_a_clear_error(path, text, message):
    path.write_text(text)
    with pytest.raises(ValueError, match=message):
        tt.load(path)


def test_what_can_be_saved_can_be_loaded_up_to_the_limits(path):
    for wrap in (lambda x: (x,), lambda x: [x], lambda x: {0: x}):
        value = Fraction(1, 2)
        with pytest.raises(ValueError, match="nested over 100"):
            for _ in range(200):
                tt.save(value := wrap(value), path)
                last = value
        assert tt.load(path) == last
    tt.settings.memory = 1000
    with pytest.raises(tt.TooLarge):
        tt.load(path)


def test_json_as_people_write_it(path):
    path.write_text('{"rows": [[0, 0.1], ["1/3", "*"]], "points": [[0, 1], "b"]}')
    assert tt.load(path) == tt.FunctionClass([[0, "1/10"], ["1/3", tt.STAR]], [(0, 1), "b"])
    path.write_text('["01", "11"]')
    assert list(tt.load(path)) == [(0, 1), (1, 1)]


def test_csv_keeps_text_as_text(tmp_path):
    texts = [
        "=1+1",
        "@x",
        "-a",
        "+",
        "true",
        "NA",
        "x_1 & <b>%",
        "a,b",
        '"q"',
        "'a'",
        "é",
        "#1",
        "a # b",
    ]
    F = tt.FunctionClass([texts, texts[::-1]], texts, ["=f", "Total"])
    for name in ("a.csv", "a.tsv"):
        tt.save(F, tmp_path / name)
        copy = tt.load(tmp_path / name, row_names=True)
        assert (copy, copy.names) == (F, F.names)
    rows = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def test_random_tables_survive_csv(tmp_path):
    for rng in seeds(100):
        rows, points = random_rows(rng, rng.choice([*MANY, (0, 10, 11), (-7, 1.125)]), partial=True)
        if rows:
            tt.save(F := as_class(rows, points), tmp_path / "a.csv")
            assert tt.load(tmp_path / "a.csv") == F
    with pytest.raises(ValueError, match="comparators"):
        tt.save(tt.LearningProblem([[0], [1]], "ab", comparators="b"), tmp_path / "improper.csv")
    problem = tt.LearningProblem([[0, "1/3"], [0, "1/3"]], "ab", "xy")
    tt.save(problem, tmp_path / "a.csv")
    assert tt.load(tmp_path / "a.csv", "losses") == problem


def test_dimacs_has_the_clauses_and_the_names(tmp_path):
    formula = Formula()
    chosen = formula.block("chosen", ["a", "b\nc"])
    formula.at_most(1, chosen.values())
    tt.save(formula, tmp_path / "a.cnf")
    read = CNF(from_file=tmp_path / "a.cnf")
    assert read.clauses == formula.clauses
    assert "c 2 chosen['a']" in read.comments


def test_bad_destinations(tmp_path):
    with pytest.raises(ValueError, match=r"\.json"):
        tt.save(1, tmp_path / "a.docx")
    with pytest.raises(FileNotFoundError, match="no folder"):
        tt.save(1, tmp_path / "absent" / "a.json")
    with pytest.raises(TypeError, match="not a class"):
        tt.save(tt.Tree([]), tmp_path / "a.csv")


def test_a_name_that_ends_in_gz_is_compressed_and_opens_again(tmp_path):
    result = tt.vc_dimension.solve(tt.classes.intervals(20), certify=True)
    plain, packed = tmp_path / "r.json", tmp_path / "r.json.gz"
    tt.save(result, plain)
    tt.save(result, packed)
    assert gzip.decompress(packed.read_bytes()) == plain.read_bytes()
    assert tt.load(packed).verify() == {"lower", "upper"}
    with pytest.raises(ValueError, match="end its name"):
        tt.save(result, tmp_path / "r.gz")
