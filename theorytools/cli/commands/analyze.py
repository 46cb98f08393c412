"""Give a class's dimensions, covers, packings and Rademacher complexities.

Each witness is checked. The time limit is shared, the dimensions first, and what does not finish
in its share is given as bounds.

examples:
  theorytools analyze "thresholds(7)"
  theorytools analyze table.csv --drop-column label --all
  theorytools analyze edges.txt --graph --only vc,ldim --timeout 60
  theorytools analyze "lipschitz(3, 4)" --scale 2 --depth 3
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from ...core.errors import CertificateError
from .. import arguments
from ..output import Status, plain, print_json

if TYPE_CHECKING:
    from ...analysis.plan import Line
    from ...analysis.survey import Finding

DEFAULT_SECONDS = 30


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("subject", metavar="CLASS", help=arguments.CLASS_HELP)
    add("--all", action="store_true", help="add every other quantity that applies")
    add("--only", metavar="A,B", help="just these quantities, such as vc,ldim")
    add("--scale", help="one scale (default: profiles, and scales that fit the values)")
    add(
        "--depth",
        type=arguments.count,
        metavar="N",
        help="one size of trees, samples and games (default: 1, 2 and 3; with --only, 2)",
    )
    arguments.add_certify(parser, "also prove the side that a witness cannot")
    arguments.add_search(parser, DEFAULT_SECONDS)
    arguments.add_reading(parser)


def run(args: Namespace) -> int:
    from ...analysis.plan import plan
    from ...analysis.survey import survey
    from ...analysis.text import text_lines
    from ...core.roots import read_scale
    from ...display.words import summary
    from ...files.saving import save
    from .. import inputs
    from ..solving import solve

    inputs.prepare(args)
    subject = inputs.subject(args)
    scale = None if args.scale is None else read_scale(args.scale, "--scale")
    only = args.only.split(",") if args.only else None
    [lines] = plan([subject], scale, args.depth, only, args.all)
    findings: list[Finding] = []

    def finished() -> Iterator[tuple["Line", list["Finding"]]]:
        solver = partial(solve, certify=arguments.certifies(args))
        for line, found in survey(lines, args.timeout, only is not None, solver):
            findings.extend(found)
            yield line, found

    if args.json:
        rows = [_for_scripts(finding) for _, found in finished() for finding in found]
        print_json({"about": summary(subject), "quantities": rows})
    else:
        print(f"{args.subject}: {summary(subject)}")
        for text in text_lines(lines, finished()):
            print(text)
    if args.save:
        save([result for finding in findings for result in finding.results], args.save)
    errors = [finding.error for finding in findings if finding.error is not None]
    statuses = (Status.NO if isinstance(e, CertificateError) else Status.BUG for e in errors)
    return max(statuses, default=Status.YES)


def _for_scripts(finding: "Finding") -> dict[str, Any]:
    row = {"quantity": finding.call.quantity.name, "exact": finding.exact, "value": None}
    if finding.call.is_profile:
        row["steps"] = plain(finding.results)
    elif finding.results:
        row = plain(finding.results[0])
    return {**row, "checked": finding.checked, "note": finding.note}
