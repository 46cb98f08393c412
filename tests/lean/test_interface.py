"""Writing Lean files, which needs no Lean, and having them checked from a shell."""

import math
from dataclasses import replace

import pytest
import sympy

import theorytools as tt
from tests.lean.support import needs_lean
from theorytools.cli import main
from theorytools.lean.export import theorem_of

F = tt.classes.thresholds(3)
PRINTED = "theorem t : True := trivial\n#print axioms t\n"


def statement(text):
    return text.split("abbrev Statement : Prop :=")[1].split("\n\n")[0].strip()


def test_a_file_states_only_the_sides_that_it_proves():
    both = tt.littlestone_dimension.solve(F, certify=True)
    assert statement(both.lean()) == "IsLargest (ShattersTree F) 2"
    assert statement(replace(both, proof=None).lean()) == "ShattersTree F 2"
    assert statement(replace(both, witness=None).lean()) == "(∀ w, ShattersTree F w → w ≤ 2)"
    with pytest.raises(ValueError, match="has no evidence"):
        replace(both, witness=None, proof=None).lean()
    with pytest.raises(tt.CertificateError):
        replace(both, lower=3, upper=3).lean()


def test_evidence_for_one_side_does_not_count_for_the_other():
    witnessed = replace(tt.littlestone_dimension.solve(F), proof=None)
    assert theorem_of(replace(witnessed, upper=math.inf)).complete
    assert not theorem_of(replace(witnessed, lower=-math.inf)).complete


def test_a_file_has_only_the_parts_that_it_needs():
    text = tt.vc_dimension.solve(F).lean()
    assert "ShattersSet" in text and "ShattersTree" not in text and "SetBound" not in text


def test_the_header_says_what_is_trusted():
    result = tt.vc_dimension.solve(F, certify=True)
    assert "native_decide" not in result.lean()
    assert "trusts Lean's compiler" in result.lean(native=True).split("-/")[0]


def test_names_stay_in_line_comments():
    class Point:
        def __repr__(self):
            return "a\nNAME\r-/ NAME\u2028NAME /- " + "NAME " * 40

    G = tt.FunctionClass([["NAME\n", "x"], ["x", "x"]], [Point(), "-/ NAME"], ["NAME", "\nNAME"])
    text = tt.vc_dimension.solve(G).lean()
    named = [line for line in text.splitlines() if "NAME" in line]
    assert named and all(line.startswith("-- ") for line in named)


def test_what_cannot_be_exported_is_named(tmp_path):
    partial = tt.FunctionClass([[0, tt.STAR], [2, 1]])
    for answer, part in [
        (tt.teaching_dimension.solve(F), "teaching_dimension"),
        (tt.fat_shattering_dimension.solve(F, sympy.sqrt(2)), "the scale"),
        (tt.fat_shattering_dimension.solve(partial, 1), "a partial class"),
        (tt.vc_dimension.solve(tt.FunctionClass([[]])), "a class with no points"),
        (replace(tt.vc_dimension.solve(F), checker=lambda result, F: (1, 1)), "vc_dimension"),
        (F, "FunctionClass"),
    ]:
        with pytest.raises(ValueError, match=f"{part}.* cannot be exported to Lean"):
            tt.save(answer, tmp_path / "x.lean")
    assert not list(tmp_path.iterdir())


def test_without_lean_a_shell_saves_and_says_how_to_get_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    path = tmp_path / "x.lean"
    assert main(["compute", "ldim", "thresholds(3)", "--save", str(path)]) == 0
    assert statement(path.read_text(encoding="utf-8")) == "IsLargest (ShattersTree F) 2"
    assert main(["verify", "--lean", str(path)]) == 2
    assert "conda-forge lean4" in capsys.readouterr().err
    assert main(["verify", str(path)]) == 2
    assert "add --lean" in capsys.readouterr().err


@needs_lean
def test_verify_runs_lean(tmp_path, capsys):
    def verify(name, *options):
        return main(["verify", "--lean", str(tmp_path / name), *options]), capsys.readouterr().out

    result = tt.vc_dimension.solve(F)
    tt.save(result, tmp_path / "one_side.json")
    status, output = verify("one_side.json")
    assert status == 3 and "Lean accepts" in output and "no evidence" in output
    assert verify("one_side.json", "--timeout", "0.01")[0] == 3
    text = result.lean()
    for changed, expected, words in [
        (result.lean(native=True), 0, "trust Lean's compiler"),
        (text.replace("ShattersSet F 1", "ShattersSet F 2"), 1, "REJECTS"),
        (f"{PRINTED}example : False := sorry", 1, "sorry"),
        (f"{PRINTED}set_option warn.sorry false\ntheorem u : False := sorry", 1, "sorry"),
        (f"{PRINTED}axiom my_native_decide : False", 3, "axioms of its own"),
        (f"{PRINTED}abbrev Second.Statement : Prop := False", 3, "No theorem proves Second"),
        ("def d := 0\n#print axioms d\n#print axioms Nat.add_comm", 3, "no theorem"),
    ]:
        (tmp_path / "x.lean").write_text(changed, encoding="utf-8")
        status, output = verify("x.lean")
        assert status == expected and words in output


def test_verify_does_not_pass_over_a_false_claim_of_minimality(tmp_path, capsys):
    verdict = tt.check("size < 2", tt.spaces.classes(2))
    larger = tt.FunctionClass(["00", "01", "11"])
    tt.save(replace(verdict, example=larger, evidence=None), tmp_path / "x.json")
    assert main(["verify", "--lean", str(tmp_path / "x.json")]) == 1
    assert "smaller example" in capsys.readouterr().out
