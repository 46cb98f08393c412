"""Recheck a saved result from the definitions, trusting nothing in the file.

It says which bounds the evidence proves: a witness gives one, and `--certify` adds the other.
A result is checked without any search. A verdict's example is computed again.
The exit status is 0 if the evidence is right, 1 if it is wrong, and 3 if some result has none
or was not checked in time. The timeout is for all the results in the file together.

examples:
  theorytools compute ldim "thresholds(7)" --certify --save result.json
  theorytools verify result.json
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from ...core.errors import CertificateError, Unfinished
from ..arguments import add_timeout
from ..output import Status, print_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a .json file from --save or tt.save")
    add_timeout(parser)


def run(args: Namespace) -> int:
    from ...core.run import Run
    from ...files.loading import load

    saved = load(args.file, "json")
    answers = list(saved) if isinstance(saved, list | tuple) else [saved]
    if not answers or not all(hasattr(answer, "verify") for answer in answers):
        raise ValueError(
            f"{args.file} holds a {type(saved).__name__}, which has no evidence to check; save a "
            "result with `theorytools compute ... --save FILE`"
        )
    with Run[Any]("verify", args.timeout) as limit:
        limit.status = "checking the evidence"
        reports = [_report(answer) for answer in answers]
    if args.json:
        print_json(reports)
    else:
        print("\n".join(line for report in reports for line in _lines(report)))
    if any(report["error"] for report in reports):
        return Status.NO
    return Status.YES if all(report["proved"] for report in reports) else Status.UNKNOWN


def _report(answer: Any) -> dict[str, Any]:
    from ...display import words

    proved, error, finished = [], None, True
    try:
        proved = sorted(answer.verify())
    except CertificateError as wrong:
        error = str(wrong)
    except Unfinished:
        finished = False
    # The statement is made from the fields that were checked, never from a saved summary.
    if hasattr(answer, "status"):
        statement, about = f"{answer.status}: {answer.claim}", answer.scope
        found = answer.example is not None
        parts = {"example": "the example"} if found else {"exhaustion": "that no case was missed"}
    else:
        low, high = words.ends(answer)
        statement, parts = (
            words.statement(answer),
            {"lower": f"at least {low}", "upper": f"at most {high}"},
        )
        subject = next(iter(answer.arguments.values()), None)
        about = getattr(answer, "scope", None) or words.summary(subject)
    if getattr(answer, "where", None):
        about = f"{about}, where {answer.where}"
    return {
        "statement": statement,
        "about": about,
        "claims": parts,
        "proved": proved,
        "error": error,
        "finished": finished,
    }


def _lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"The file says: {report['statement']}, for {report['about']}"
    if report["error"]:
        yield f"  WRONG: {report['error']}"
        return
    otherwise = "no evidence in the file" if report["finished"] else "not checked in time"
    for part, claim in report["claims"].items():
        yield f"  {claim}: {'proved' if part in report['proved'] else otherwise}"
