"""Running Lean in tests. It takes seconds to check the checkers, so many cases share a file."""

import shutil

import pytest

from theorytools.lean.document import assemble, sources
from theorytools.lean.export import lean
from theorytools.lean.running import MISSING, STANDARD_AXIOMS, run_lean

TIMEOUT = 600

needs_lean = pytest.mark.skipif(shutil.which("lean") is None, reason=MISSING)


def assert_proved(answers):
    """Lean accepts each answer, with the standard axioms alone."""
    report = run_lean(lean(answers), TIMEOUT)
    assert not report.errors, "\n".join(report.errors)[:5000]
    assert len(report.axioms) == len(answers)
    assert all(axioms <= STANDARD_AXIOMS for axioms in report.axioms.values())


def accepted(theorems):
    """For each ``Theorem``, which a test may have changed, whether Lean proves it."""
    report = run_lean(assemble(theorems, native=False), TIMEOUT)
    names = [f"Result{i + 1}.result" for i in range(len(theorems))] if theorems[1:] else ["result"]
    return [report.axioms.get(name, {"missing"}) <= STANDARD_AXIOMS for name in names]


def assert_compiles(parts, text):
    """Lean accepts this text after these sources."""
    assert "sorry" not in text
    report = run_lean("\n\n".join([*sources(parts, set()), text]), TIMEOUT)
    assert not report.errors, "\n".join(report.errors)[:5000]
