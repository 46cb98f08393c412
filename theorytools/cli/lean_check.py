"""``verify --lean``: what Lean says of a file, as lines and an exit status."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from ..core.errors import CertificateError, Unfinished
from .output import Status, print_json


def verify_answers(args: Namespace, answers: Sequence[Any]) -> int:
    from ..core.run import Run
    from ..lean.document import assemble
    from ..lean.export import theorem_of

    try:
        with Run[Any]("verify", args.timeout):
            theorems = [theorem_of(answer) for answer in answers]
    except CertificateError as wrong:
        return _finish(args, Status.NO, [f"WRONG: {wrong}"])
    except Unfinished:
        return _finish(args, Status.UNKNOWN, ["The evidence was not checked in time."])
    notes = [f"The theorem: {note}" for theorem in theorems for note in theorem.notes]
    complete = all(theorem.complete for theorem in theorems)
    return verify_text(args, assemble(theorems, native=False), notes, complete)


def verify_text(
    args: Namespace, text: str, notes: Sequence[str] = (), complete: bool = True
) -> int:
    from subprocess import TimeoutExpired

    from ..lean.running import STANDARD_AXIOMS, run_lean

    try:
        errors, axioms = run_lean(text, args.timeout)
    except TimeoutExpired:
        return _finish(args, Status.UNKNOWN, [*notes, "Lean did not finish in time."])
    if errors or any("sorryAx" in used for used in axioms.values()):
        reasons = errors or ["a proof has a gap (sorry)"]
        return _finish(args, Status.NO, [*notes, "Lean REJECTS the file:", *reasons])
    lines = [*notes]
    for name, used in axioms.items():
        lines.append(f"Lean accepts {name}, with the axioms: {', '.join(sorted(used)) or 'none'}")
    further = {axiom for used in axioms.values() for axiom in used - STANDARD_AXIOMS}
    if any("native_decide" in axiom for axiom in further):
        lines.append("The axioms of native_decide trust Lean's compiler.")
    gaps = []
    if not axioms:
        gaps.append("Lean finds no error, but the file prints the axioms of no theorem.")
    if any("native_decide" not in axiom for axiom in further):
        gaps.append("The file assumes axioms of its own.")
    if not complete:
        gaps.append("The file gives a bound that has no evidence, and the theorem leaves it out.")
    return _finish(args, Status.UNKNOWN if gaps else Status.YES, lines + gaps)


def _finish(args: Namespace, status: Status, lines: list[str]) -> int:
    if args.json:
        print_json({"proved": status == Status.YES, "messages": lines})
    else:
        print("\n".join(lines))
    return status
