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

    notes, gaps = [], []
    try:
        with Run[Any]("verify", args.timeout):
            theorems = [theorem_of(answer) for answer in answers]
            # A verdict also says that its example is in its scope, and may call it a smallest one.
            for verdict in (answer for answer in answers if hasattr(answer, "status")):
                if verdict.unproved(verdict.verify()):
                    gaps.append("Not all that the verdict says of its example could be checked.")
                elif verdict._states_minimality:
                    notes.append("That the example is minimal was checked, but not by Lean.")
    except CertificateError as wrong:
        return _finish(args, Status.NO, [f"WRONG: {wrong}"])
    except Unfinished:
        return _finish(args, Status.UNKNOWN, ["The evidence was not checked in time."])
    notes[:0] = [f"The theorem: {note}" for theorem in theorems for note in theorem.notes]
    if not all(theorem.complete for theorem in theorems):
        gaps.append("The file gives a bound that has no evidence, and the theorem leaves it out.")
    return verify_text(args, assemble(theorems, native=False), notes, gaps)


def verify_text(
    args: Namespace, text: str, notes: Sequence[str] = (), left_out: Sequence[str] = ()
) -> int:
    from subprocess import TimeoutExpired

    from ..lean.running import NATIVE_AXIOM, STANDARD_AXIOMS, run_lean

    try:
        errors, printed, declared = run_lean(text, args.timeout)
    except TimeoutExpired:
        return _finish(args, Status.UNKNOWN, [*notes, "Lean did not finish in time."])
    further = declared["axiom"].union(*printed.values()) - STANDARD_AXIOMS
    if errors or declared["sorry"] or "sorryAx" in further:
        reasons = errors or ["a proof has a gap (sorry)"]
        return _finish(args, Status.NO, [*notes, "Lean REJECTS the file:", *reasons])
    lines = [*notes]
    accepted = {name: used for name, used in printed.items() if name in declared["theorem"]}
    for name, used in accepted.items():
        lines.append(f"Lean accepts {name}, with the axioms: {', '.join(sorted(used)) or 'none'}")
    own = {axiom for axiom in further if not NATIVE_AXIOM.fullmatch(axiom)}
    if further - own:
        lines.append("The axioms of native_decide trust Lean's compiler.")
    gaps = [*left_out, *(f"No theorem proves {name}." for name in sorted(declared["unproved"]))]
    if not accepted:
        gaps.append("Lean finds no error, but the file prints the axioms of no theorem of its own.")
    if own:
        gaps.append(f"The file assumes axioms of its own: {', '.join(sorted(own))}.")
    return _finish(args, Status.UNKNOWN if gaps else Status.YES, lines + gaps)


def _finish(args: Namespace, status: Status, lines: list[str]) -> int:
    if args.json:
        print_json({"proved": status == Status.YES, "messages": lines})
    else:
        print("\n".join(lines))
    return status
