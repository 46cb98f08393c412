"""Recheck a saved result from the definitions, trusting nothing in the file.

A result is checked without any search. So is a verdict's example, except that a value with no
certificate is computed again, and the smaller cases are searched if it is called minimal.
The exit status is 0 only if all that the file states is proved. It is 1 if some evidence is wrong,
and 3 if some statement has none, needs your Python code or was not checked in time. The timeout
is for the whole file, and witnesses are checked before proofs.

With --lean the answer is exported, and Lean checks it. A .lean file is given to Lean as it is:
it is a program, so run only one that you have read or made.

examples:
  theorytools compute ldim "thresholds(7)" --save result.json
  theorytools verify result.json
  theorytools verify --lean result.json
"""

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.errors import CertificateError, Unfinished
from ..arguments import add_timeout
from ..lean_check import verify_answers, verify_text
from ..output import Status, print_json

NO_EVIDENCE = "no evidence in the file"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a .json file from --save or tt.save")
    parser.add_argument("--lean", action="store_true", help="have Lean check a .json or .lean file")
    add_timeout(parser)


def run(args: Namespace) -> int:
    from ...core.run import Run
    from ...files.loading import load

    if args.file.lower().endswith(".lean"):
        if not args.lean:
            raise ValueError(f"{args.file} is a Lean file; add --lean to have Lean check it")
        return verify_text(args, Path(args.file).expanduser().read_text(encoding="utf-8"))
    saved = load(args.file, "json")
    answers = list(saved) if isinstance(saved, list | tuple) else [saved]
    if not answers or not all(hasattr(answer, "verify") for answer in answers):
        raise ValueError(
            f"{args.file} holds a {type(saved).__name__}, which has no evidence to check; save a "
            "result with `theorytools compute ... --save FILE`"
        )
    if args.lean:
        return verify_answers(args, answers)
    with Run[Any]("verify", args.timeout) as limit:
        limit.status = "checking the evidence"
        is_timed = limit.remaining() < math.inf
        witnessed = [_witnessed(answer) if is_timed else set() for answer in answers]
        reports = list(map(_report, answers, witnessed))
    if args.json:
        print_json(reports)
    else:
        print("\n".join(line for report in reports for line in _lines(report)))
    if any(report["error"] for report in reports):
        return Status.NO
    # An answer that proves nothing states nothing either, as an "unknown" verdict does.
    complete = all(report["proved"] and not report["unproved"] for report in reports)
    return Status.YES if complete else Status.UNKNOWN


def _witnessed(answer: Any) -> set[str]:
    """The sides that a result proves without its proof, which may take far longer to check."""
    if not hasattr(answer, "status") and answer.proof is not None:
        with suppress(CertificateError, Unfinished):  # only the whole result can be called wrong
            return set(replace(answer, proof=None).verify())
    return set()


def _report(answer: Any, proved: set[str]) -> dict[str, Any]:
    from ...claims.missing_code import MISSING_CODE
    from ...core.run import Run

    claims = _claims(answer)
    recomputed: set[str] = set()
    missing: set[str] = set()
    unproved, error, finished = claims.keys() - proved, None, True
    MISSING_CODE.set(missing)
    try:
        proved = answer.verify()
        unproved = claims.keys() - proved
        if "example" in proved and hasattr(answer, "recomputed"):
            recomputed = answer.recomputed()
        if hasattr(answer, "unproved"):  # a verdict may also say that its example is a smallest one
            unproved = answer.unproved(proved)
            proved |= claims.keys() - unproved
            finished = not unproved or Run[Any]().remaining() > 0
    except CertificateError as wrong:
        proved, unproved, error = set(), set(claims), str(wrong)
    except Unfinished:
        finished = False
    statement, about = _statement(answer)
    reason = f"needs your Python code for {', '.join(sorted(missing))}" if missing else NO_EVIDENCE
    reasons = dict.fromkeys(sorted(unproved), reason if finished else "not checked in time")
    is_search = isinstance(getattr(answer, "goal", None), str)
    if is_search and answer.proof is None:  # then no code would prove this part
        part = {"maximize": "upper", "minimize": "lower"}.get(answer.goal, "exhaustion")
        reasons |= dict.fromkeys({part} & unproved, NO_EVIDENCE)
    return {
        "statement": statement,
        "about": about,
        "claims": claims,
        "proved": sorted(proved),
        "unproved": sorted(unproved),
        "reasons": {} if error else reasons,
        "own_names": list(getattr(answer, "own_names", None) or ()),
        "recomputed": sorted(recomputed),
        "error": error,
        "finished": finished,
    }


def _claims(answer: Any) -> dict[str, str]:
    """Each thing that the answer states, in words, under the name that ``verify`` gives it."""
    from ...display import words

    claims = {}
    if not hasattr(answer, "status"):
        low, high = words.ends(answer)
        if answer.lower != -math.inf:
            claims["lower"] = f"at least {low}"
        if answer.upper != math.inf:
            claims["upper"] = f"at most {high}"
    elif answer.example is not None:
        claims["example"] = "the example"
    elif answer.status != "unknown":
        claims["exhaustion"] = "that no case was missed"
    if getattr(answer, "_states_minimality", False):
        claims["minimality"] = (
            f"that no example is smaller, out of {answer.scope}"
            if answer.minimality == "proved"
            else "that it needs each of its points and functions"
        )
    return claims


def _statement(answer: Any) -> tuple[str, str]:
    """What is stated, and of what. It is made from the checked fields, never from a summary."""
    from ...display import words

    if hasattr(answer, "status"):
        statement, about = f"{answer.status}: {answer.claim}", answer.scope
    else:
        statement = words.statement(answer)
        subject = next(iter(answer.arguments.values()), None)
        about = getattr(answer, "scope", None) or words.summary(subject)
    if getattr(answer, "where", None):
        about = f"{about}, where {answer.where}"
    return statement, about


def _lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"The file says: {report['statement']}, for {report['about']}"
    if report["error"]:
        yield f"  WRONG: {report['error']}"
        return
    for part, claim in report["claims"].items():
        yield f"  {claim}: {'proved' if part in report['proved'] else report['reasons'][part]}"
    if report["own_names"]:
        yield f"  defined by the file's author, and not built in: {', '.join(report['own_names'])}"
    if report["recomputed"]:
        yield f"  computed again, for lack of a certificate: {', '.join(report['recomputed'])}"
