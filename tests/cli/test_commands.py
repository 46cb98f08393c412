import doctest
import itertools
import json
import math
import re
import shlex
import signal
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import theorytools as tt
from tests.support.cases import shared
from theorytools.checkers.recursion import Recomputation
from theorytools.cli import main
from theorytools.core import quantities
from theorytools.core.run import Stop


@pytest.fixture
def shell(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main(list(map(str, words)))
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def declare(monkeypatch):
    """``tt.quantity``, with the declaration forgotten after the test."""
    quantities.all_quantities()
    monkeypatch.setattr(quantities, "_DECLARED", dict(quantities._DECLARED))
    return tt.quantity


def loaded_by(*words):
    code = (
        "import sys; from theorytools.cli import main; assert main(sys.argv[1:]) == 0; "
        "print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code, *words], text=True)
    return set(output.splitlines()[-1].split())


def test_help_loads_no_heavy_library():
    assert not loaded_by("--help") & {"numba", "sympy", "numpy", "networkx"}


def test_verify_loads_no_search(shell):
    shell("compute", "ldim", "thresholds(7)", "--certify", "--save", "r.json")
    modules = loaded_by("verify", "r.json")
    assert "theorytools.checkers.shattering" in modules
    assert not modules & {"numba", "pysat", "theorytools.runtime", "theorytools.dimensions"}


@pytest.mark.parametrize("command", ["analyze", "check", "compute", "find", "list", "verify"])
def test_each_command_has_help_with_examples(shell, command):
    status, out, _ = shell(command, "--help")
    assert status == 0
    assert f"  theorytools {command}" in out.partition("examples:")[2]
    assert command in shell("--help")[1]


@pytest.mark.parametrize(
    ("words", "value"),
    [
        (["ldim", "thresholds(7)"], "3"),
        (["littlestone_dimension", "tt.classes.thresholds(n=7)"], "3"),
        (["(ldim - vc) / 4", "thresholds(7)"], "1/2"),
        (["seq_fat(a)", "monotone(1, 3)", "--let", "a=3/2"], "1"),
        (["zero_cover(z)", "thresholds(7)", "--let", "z=Tree([[3], [1, 5], [0, 2, 4, 6]])"], "8"),
        (["ldim(F | G)", "singletons(3)", "--let", "G=thresholds(3)"], "2"),
        (["size", "random(3, 40, density=1/3, seed=1)"], "3"),
        (["size", "warmuth"], "10"),
        (["vc < ldim", "thresholds(3)"], "True"),
    ],
)
def test_compute(shell, words, value):
    assert shell("compute", *words) == (0, value + "\n", "")


def test_compute_on_files(shell, tmp_path):
    (tmp_path / "t.csv").write_text("a;b;y\n0;0;no\n0;1;no\n1;0;maybe\n1;1;no\n")
    (tmp_path / "g.txt").write_text("0 1\n1 2\n2 3\n")
    (tmp_path / "losses.csv").write_text("0,1\n1,0\n")
    assert shell("compute", "vc", "t.csv", "--drop-column", "y")[:2] == (0, "2\n")
    assert shell("compute", "size", "g.txt", "--graph")[:2] == (0, "4\n")
    assert shell("compute", "minimax_regret(1)", "losses.csv", "--format", "losses")[1] == "1/2\n"


def test_json_is_exact(shell):
    found = json.loads(shell("compute", "rademacher(2)", "thresholds(7)", "--json")[1])
    assert Fraction(found["value"]) == tt.rademacher_complexity(tt.classes.thresholds(7), 2)
    found = json.loads(shell("compute", "ldim", "thresholds(3)", "--json")[1])
    assert tt.is_shattered(tt.classes.thresholds(3), tt.Tree(found["witness"]["levels"]))


def test_a_timeout_gives_bounds_and_status_3(shell):
    status, out, err = shell(
        "compute", "vc", "random(3000, 200)", "--timeout", 0, "--save", "r.json"
    )
    assert (status, " to " in out, "--timeout" in err) == (3, True, True)
    assert not tt.load("r.json").exact
    assert shell("compute", "vc + 1", "random(3000, 200)", "--timeout", 0)[:2] == (3, "")


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["check", "vc <= ldim", "--max-points", 3], 0),
        (["check", "ldim <= vc", "--max-points", 3], 1),
        (["check", "ldim <= vc", "--max-points", 3, "--max-size", 3], 0),
        (["check", "ldim <= 1", "--all", "--where", "threshold <= 1"], 0),
        (["check", "ldim <= 2", "--all", "--where", "vc <= 1"], 1),
        (["check", "ldim <= vc", "--points", 3, "--where", "size > 99"], 3),
        (["check", "ldim <= n", "thresholds(7)", "--let", "n=range(3, 5)"], 0),
        (["check", "ldim <= n", "thresholds(7)", "--let", "n=2,3"], 1),
        (["check", "zero_cover(z) <= 4", "--points", 2, "--let", "z=trees(depth=2)"], 0),
        (["find", "ldim > vc", "--points", 3], 0),
        (["find", "ldim > vc", "--points", 2], 1),
        (["find", "seq_fat(1) > fat(1)", "--points", 1, "--values", "0,1,2,3"], 0),
    ],
)
def test_the_status_of_a_search(shell, words, status):
    assert shell(*words)[::2] == (status, "")
    found = json.loads(shell(*words, "--json")[1])["status"]
    assert found in {0: ("holds", "found"), 1: ("refuted", "none"), 3: ("unknown",)}[status]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "required"),
        (["compute", "ldm", "cube(2)"], "did you mean ldim"),
        (["compute", "ldim", "treshold(7)"], "did you mean thresholds"),
        (["compute", "ldim", "thresholds(-1)"], "n is -1"),
        (["compute", "ldim", "thresholds(7"], "cannot read"),
        (["compute", "ldim", "thresholds(open('made', 'w'))"], "no catalogue entry open"),
        (["compute", "ldim", "thresholds(().__class__)"], "no attributes"),
        (["compute", "ldim", "leaf_tree(2)"], "give a class"),
        (["compute", "ldim", "absent.csv"], "absent.csv: No such file"),
        (["compute", "ldim", "."], "directory"),
        (["compute", "ldim", "t.csv"], "give --header or --no-header"),
        (["compute", "ldim", "named.csv"], "give --comments or --no-comments"),
        (["compute", "ldim", "hexagon"], "two labels"),
        (["compute", "1 / (vc - 1)", "thresholds(2)"], "zero"),
        (["compute", "vc + 1", "cube(2)", "--save", "r.json"], "single quantity"),
        (["compute", "vc", "cube(2)", "--save", "r.doc"], ".json"),
        (["compute", "vc", "cube(2)", "--timeout", "nan"], "seconds"),
        (["compute", "vc", "cube(2)", "--let", "3"], "--let"),
        (["check", "vc <= ldim"], "--points"),
        (["check", "vc = ldim", "--points", 2], "=="),
        (["analyze", "cube(2)", "--only", "vc,nothing"], "no quantity nothing"),
        (["verify", "t.csv"], "not JSON"),
    ],
)
def test_a_mistake_gets_one_message_and_status_2(shell, tmp_path, words, message):
    (tmp_path / "t.csv").write_text("1,2,3\n0,0,1\n0,1,1\n")
    (tmp_path / "named.csv").write_text("name,a,b\nf,0,1\n#1,0,0\ng,1,1\n")
    status, _, err = shell(*words)
    assert status == 2
    assert message in err and "Traceback" not in err
    assert {path.name for path in tmp_path.iterdir()} == {"t.csv", "named.csv"}


def test_a_bug_is_not_mistaken_for_a_refutation(shell, declare):
    @declare
    def faulty(F):
        raise RuntimeError

    assert shell("compute", "faulty", "cube(1)")[0] == 70
    status, out, _ = shell("analyze", "cube(1)", "--only", "faulty,vc")
    assert (status, "vc_dimension" in out) == (70, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_prints_no_traceback():
    words = ["analyze", "random(3000, 200)", "--timeout", "600"]
    with subprocess.Popen(
        [sys.executable, "-m", "theorytools", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            _, err = process.communicate(timeout=120)
        finally:
            process.kill()
    assert (process.returncode, err) == (130, "theorytools: interrupted\n")


def test_verify_says_what_is_proved(shell):
    shell("compute", "ldim", "thresholds(7)", "--no-certify", "--save", "half.json")
    shell("compute", "ldim", "thresholds(7)", "--save", "whole.json")
    assert shell("verify", "whole.json")[0] == 0
    status, out, _ = shell("verify", "half.json")
    assert (status, "at least 3: proved" in out, "at most 3: no evidence" in out) == (3, True, True)
    assert json.loads(shell("verify", "half.json", "--json")[1])[0]["unproved"] == ["upper"]
    assert json.loads(shell("verify", "whole.json", "--json")[1])[0]["proved"] == ["lower", "upper"]
    tt.save(tt.Result("vc_dimension", {"F": tt.classes.cube(1)}, 5, 5), "bare.json")
    assert shell("verify", "bare.json")[0] == 3
    tt.save(tt.classes.cube(1), "class.json")
    assert shell("verify", "class.json")[0] == 2


def test_verify_exits_with_0_only_if_all_that_is_stated_is_proved(shell):
    whole = tt.littlestone_dimension.solve(tt.classes.thresholds(7), certify=True)
    false = replace(whole, lower=0, upper=0, witness=tt.Tree([]), proof=None)
    for saved, status in [
        (false, 3),
        ([whole, false], 3),
        (replace(false, proof=whole.proof), 1),
        (replace(whole, upper=math.inf, proof=None), 0),
        (replace(whole, upper=4, proof=None), 3),
        (replace(whole, lower=-math.inf, upper=math.inf, witness=None, proof=None), 3),
        (tt.maximize("size", tt.spaces.classes(2), where="vc <= 1", method="sweep"), 3),
        (tt.maximize("size", tt.spaces.classes(2), where="vc <= 1", certify=True), 0),
        (tt.check("vc <= ldim", tt.spaces.classes(2), method="sweep"), 3),
        (tt.check("vc <= ldim", tt.spaces.classes(4), timeout=0), 3),
        (tt.prove("n <= n^2", assuming="n >= 1"), 0),
        (tt.prove("n^2 <= n", assuming="n >= 1"), 0),
    ]:
        tt.save(saved, "saved.json")
        assert shell("verify", "saved.json")[0] == status, saved


@pytest.mark.parametrize(
    "words",
    [
        ["compute", "nctd", "intervals(4)"],
        ["analyze", "thresholds(3)", "--only", "vc,ldim,td"],
        ["check", "vc <= ldim", "--points", 3],
        ["find", "vc > ldim", "--max-points", 2],
    ],
    ids=lambda words: words[0],
)
def test_saving_certifies_unless_told_not_to(shell, words):
    for option, status in ([], 0), (["--no-certify"], 3):
        shell(*words, *option, "--save", "saved.json")
        assert shell("verify", "saved.json")[0] == status


def test_a_certificate_that_is_too_large_does_not_cost_the_value(shell, declare):
    @declare
    def modest(run, F):
        if run.certify:
            raise tt.TooLarge("the proof needs a terabyte")
        run.exactly(7, None)

    status, out, err = shell("compute", "modest", "cube(1)", "--save", "saved.json")
    assert (status, out, "terabyte" in err) == (0, "7\n", True)
    assert shell("verify", "saved.json")[0] == 3


def test_verify_proves_nothing_after_its_timeout(shell):
    shell("compute", "ldim", "thresholds(7)", "--certify", "--save", "result.json")
    shell("check", "ldim <= vc", "--points", 3, "--save", "verdict.json")
    for name in ("result.json", "verdict.json"):
        status, out, _ = shell("verify", name, "--timeout", 0)
        assert (status, "not checked in time" in out, "proved" in out) == (3, True, False)
        (report,) = json.loads(shell("verify", name, "--timeout", 0, "--json")[1])
        assert (report["proved"], report["finished"]) == ([], False)
        assert shell("verify", name, "--timeout", 600)[0] == 0


def test_verify_reports_a_witness_whose_proof_takes_too_long(shell, monkeypatch):
    def out_of_time(*_):
        raise Stop

    result = tt.star_number.solve(tt.classes.cube(2), certify=True)
    tt.save(replace(result, proof=Recomputation(2)), "star.json")
    monkeypatch.setattr("theorytools.checkers.sequences._largest", out_of_time)
    status, out, _ = shell("verify", "star.json", "--timeout", 600)
    assert status == 3 and "at least 2: proved\n  at most 2: not checked in time" in out


@pytest.mark.parametrize("options", [(), ("--timeout", 600)])
def test_verify_reports_on_every_kind_of_saved_answer(shell, options):
    samples = Path(__file__).parents[1] / "files" / "samples"
    answers = {path: tt.load(path) for path in sorted(samples.rglob("*.json"))}
    kinds = {type(a): path for path, a in answers.items() if hasattr(a, "verify")}
    assert len(kinds) >= 6
    for path in kinds.values():
        status, out, _ = shell("verify", path, *options)
        assert status in (0, 3) and out.startswith("The file says"), path


def test_verify_tells_missing_code_from_missing_evidence(shell):
    tt.save(tt.maximize(lambda F: len(F), tt.spaces.classes(1)), "best.json")
    assert json.loads(shell("verify", "best.json", "--json")[1])[0]["reasons"] == {
        "lower": "needs your Python code for the claim",
        "upper": "no evidence in the file",
    }


def test_verify_does_not_call_the_only_class_a_smallest_one(shell):
    F, G = tt.classes.cube(1), tt.classes.cube(2)
    for over, is_stated in (F, False), ([F], False), ([F, G], True):
        tt.save(tt.find("vc >= k", over, k=[1, 2]), "found.json")
        status, out, _ = shell("verify", "found.json")
        assert (status, "no example is smaller" in out) == (0, is_stated)


def test_verify_a_verdict(shell, tmp_path):
    shell("check", "ldim <= vc", "--points", 3, "--save", "v.json")
    assert shell("verify", "v.json")[0] == 0
    path = tmp_path / "v.json"
    path.write_text(path.read_text().replace("ldim <= vc", "vc <= ldim"))
    status, out, _ = shell("verify", "v.json")
    assert (status, "WRONG" in out) == (1, True)


def rows_of(out):
    return {row["quantity"]: row for row in json.loads(out)["quantities"]}


@pytest.mark.usefixtures("only_built_ins")
def test_analyze_covers_every_quantity_of_a_class_alone(shell, declare):
    @declare
    def heaviest(F):
        return max(map(sum, F))

    status, out, _ = shell("analyze", "thresholds(3)", "--all", "--json", "--timeout", "inf")
    rows, F = rows_of(out), tt.classes.thresholds(3)
    assert status == 0
    assert list(rows)[:2] == ["vc_dimension", "littlestone_dimension"]
    assert rows["heaviest"]["value"] == 3
    assert rows["littlestone_dimension"]["checked"] == ["lower"]
    for q in quantities.all_quantities():
        if list(q.parameters) == ["F"]:
            assert Fraction(rows[q.name]["value"]) == q(F)


def test_analyze_chooses_by_the_labels(shell):
    rows = rows_of(shell("analyze", "monotone(2, 2)", "--json", "--timeout", "inf")[1])
    assert "vc_dimension" not in rows
    steps = rows["sequential_fat_shattering_dimension"]["steps"]
    assert [(step["arguments"]["scale"], step["value"]) for step in steps] == [(1, 2), (2, 1)]
    rows = rows_of(shell("analyze", "monotone(2, 2)", "--json", "--only", "seq_fat")[1])
    assert rows["sequential_fat_shattering_dimension"]["arguments"] == {"scale": 1}


def test_analyze_goes_on_past_a_timeout_a_large_table_and_wrong_evidence(shell, declare):
    @declare
    def huge(F):
        raise tt.TooLarge("it needs more")

    @declare(checker=lambda result, F: (0, None))
    def overstated(F):
        return 1

    only = "huge,overstated,vc"
    status, out, _ = shell("analyze", "random(3000, 200)", "--only", only, "--timeout", 0)
    assert status == 1
    assert ["too large" in out, "WRONG" in out, " to " in out.splitlines()[4]] == [True] * 3


def test_analyze_gives_up_on_a_check_that_does_not_end(shell, declare, monkeypatch):
    @declare(checker=lambda result, F: sum(1 for _ in itertools.count()))
    def slow_to_check(F):
        return 1

    monkeypatch.setattr("theorytools.analysis.survey.LEAST_CHECK_SECONDS", 0.01)
    status, out, _ = shell("analyze", "cube(1)", "--only", "slow_to_check", "--timeout", 0)
    assert (status, "no time to check" in out) == (0, True)


@pytest.mark.parametrize(
    ("name", "options", "values"),
    [
        ("tables/zoo-1.txt", ["--drop-column", 0, "--only", "vc,ldim"], [4, 5]),
        ("tables/vote.txt", ["--drop-column", 0, "--only", "vc,ldim"], [6, 8]),
        ("graphs/z-alue7065.txt", ["--graph", "--only", "vc"], [3]),
        ("graphs/z-alue7065.txt", ["--graph", "--open", "--only", "vc"], [2]),
    ],
)
def test_analyze_real_data(shell, name, options, values):
    out = shell("analyze", shared(f"data/{name}"), *options, "--json", "--timeout", "inf")[1]
    assert [row["value"] for row in rows_of(out).values()] == values


def test_list_has_every_declaration(shell):
    found = json.loads(shell("list", "--json")[1])
    assert [e["name"] for e in found["quantities"]] == [q.name for q in quantities.all_quantities()]
    assert "thresholds(n)" in shell("list", "classes")[1]


def test_the_examples_in_the_manual(shell):
    page = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text("utf-8")
    examples = re.findall(r"^\$ theorytools (.*)\n((?:(?!\$ |```).*\n)*)", page, re.M)
    assert len(examples) == page.count("$ theorytools")
    for command, expected in examples:
        out = shell(*shlex.split(command), *["--timeout", "inf"] * command.startswith("analyze"))[1]
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(expected, out, flags), out
