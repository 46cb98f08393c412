"""Compute every quantity that applies to a class, and check each witness.

The time limit is shared, VC and Littlestone dimension first. What does not finish in its share
is given as bounds. Compiling, which happens once after installing, is outside the limit.

examples:
  theorytools analyze "thresholds(7)"
  theorytools analyze table.csv --drop-column label
  theorytools analyze edges.txt --graph --timeout 60
  theorytools analyze "lipschitz(3, 4)" --scale 2 --depth 3
"""

from argparse import ArgumentParser, Namespace

from .. import arguments
from ..output import Status, print_json

DEFAULT_SECONDS = 30


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("subject", metavar="CLASS", help=arguments.CLASS_HELP)
    add("--scale", help="for quantities with one (default: the least gap, past two labels)")
    add(
        "--depth",
        type=arguments.count,
        default=2,
        metavar="N",
        help="of trees, samples and games (default: 2)",
    )
    add("--only", metavar="A,B", help="just these quantities, such as vc,ldim")
    arguments.add_certify(parser, "also prove the side that a witness cannot")
    arguments.add_search(parser, DEFAULT_SECONDS)
    arguments.add_reading(parser)


def run(args: Namespace) -> int:
    from ...display.words import summary
    from ...files.saving import save
    from .. import inputs
    from ..survey import Survey

    inputs.prepare(args)
    subject = inputs.subject(args)
    survey = Survey(subject, args.scale, args.depth, args.only and args.only.split(","))
    if not args.json:
        print(f"{args.subject}: {summary(subject)}\n")
    findings = []
    for finding in survey.findings(args.timeout, arguments.certifies(args)):
        findings.append(finding)
        if not args.json:
            print(f"{finding.title:<{survey.width}}  {finding.value:<10}  {finding.note}")
    results = [finding.result for finding in findings if finding.result is not None]
    if args.json:
        print_json({"about": summary(subject), "quantities": [f.for_scripts() for f in findings]})
    else:
        print(
            "\nA single value is exact. A checked bound was proved again from the evidence alone."
        )
        if not all(result.exact for result in results):
            print("'a to b' gives bounds. To narrow them, use --timeout, --only or `compute`.")
    if args.save:
        save(results, args.save)
    return max((finding.status for finding in findings), default=Status.YES)
