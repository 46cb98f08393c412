"""Running Lean on a file, and reading what it says."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})
MISSING = (
    "Lean 4 is not installed, or `lean` is not on the PATH; "
    "get it with `micromamba install -c conda-forge lean4`, or with elan"
)

_AXIOMS = re.compile(r"'(.+)' (?:depends on axioms: \[(.*)\]|does not depend on any axioms)", re.S)


class Report(NamedTuple):
    """Lean's errors, and the axioms of each theorem for which the file prints them."""

    errors: list[str]
    axioms: dict[str, frozenset[str]]


def run_lean(text: str, timeout: float | None = None) -> Report:
    """Check a file's text. Raises ``subprocess.TimeoutExpired`` if time runs out."""
    program = shutil.which("lean")
    if program is None:
        raise FileNotFoundError(MISSING)
    with TemporaryDirectory() as folder:
        path = Path(folder, "Result.lean")
        path.write_text(text, encoding="utf-8")
        command = [program, "--json", "--threads=1", str(path)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=timeout)
    report = Report([], {})
    for message in map(json.loads, filter(None, done.stdout.split("\n"))):
        if message["severity"] == "error":
            report.errors.append(f"line {message['pos']['line']}: {message['data']}")
        elif found := _AXIOMS.fullmatch(message["data"].strip()):
            report.axioms[found[1]] = frozenset(re.findall(r"[^\s,]+", found[2] or ""))
    if done.returncode and not report.errors:
        raise OSError(f"Lean stopped with status {done.returncode}: {done.stderr.strip()}")
    return report
