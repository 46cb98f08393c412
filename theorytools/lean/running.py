"""Running Lean on a file, and reading what it says."""

import json
import re
import shutil
import subprocess
import time
from collections import defaultdict
from importlib.resources import as_file, files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})
NATIVE_AXIOM = re.compile(r".+\._native\.native_decide\.ax(_\d+)+")
MISSING = (
    "Lean 4 is not installed, or `lean` is not on the PATH; "
    "get it with `micromamba install -c conda-forge lean4`, or with elan"
)
LISTER = "declarations.lean"

_AXIOMS = re.compile(r"'(.+)' (?:depends on axioms: \[(.*)\]|does not depend on any axioms)", re.S)


class Report(NamedTuple):
    """What Lean says of a file.

    Attributes
    ----------
    errors
        Its errors, and each use of ``sorry``.
    axioms
        Those of each name for which the file prints them.
    declared
        If there is no error, the file's own names by kind: "theorem", "axiom", "sorry" for those
        that use it, and "unproved" for a ``Statement`` that no theorem proves. These are read from
        the compiled file, so they do not depend on what it prints.
    """

    errors: list[str]
    axioms: dict[str, frozenset[str]]
    declared: defaultdict[str, set[str]]


def run_lean(text: str, timeout: float | None = None) -> Report:
    """Check a file's text. Raises ``subprocess.TimeoutExpired`` if time runs out."""
    program, start = shutil.which("lean"), time.monotonic()
    if program is None:
        raise FileNotFoundError(MISSING)
    report = Report([], {}, defaultdict(set))

    def lean(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
        left = None if timeout is None else timeout - (time.monotonic() - start)
        command = [program, "--threads=1", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=left)

    with TemporaryDirectory() as folder, as_file(files(__package__) / LISTER) as lister:
        source, compiled = Path(folder, "Result.lean"), Path(folder, "Result.olean")
        source.write_text(text, encoding="utf-8")
        done = lean("--json", f"--root={folder}", "-o", compiled, source)
        for message in map(json.loads, filter(None, done.stdout.split("\n"))):
            if message["severity"] == "error" or message["kind"] == "hasSorry":
                report.errors.append(f"line {message['pos']['line']}: {message['data']}")
            elif found := _AXIOMS.fullmatch(message["data"].strip()):
                report.axioms[found[1]] = frozenset(re.findall(r"[^\s,]+", found[2] or ""))
        if report.errors:
            return report
        if not done.returncode:
            done = lean("--run", lister, compiled)
    if done.returncode:
        said = (done.stderr or done.stdout).strip()
        raise OSError(f"Lean stopped with status {done.returncode}: {said}")
    for kind, _, name in (line.partition(" ") for line in done.stdout.splitlines()):
        report.declared[kind].add(name)
    return report
