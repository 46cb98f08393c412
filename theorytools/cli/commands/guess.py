"""Guess a formula in n for a quantity on a family of classes.

The formula is fitted on the first values, and must predict the others. It is not proved. The exit
status is 0 if there is a guess, 1 if there is none, and 3 if time ran out without one.

examples:
  theorytools guess ldim thresholds --to 40
  theorytools guess size "small_sets(n, 3)"
"""

from argparse import ArgumentParser, Namespace

from .. import arguments
from ..output import Status, print_json


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("expression", metavar="EXPRESSION", help="such as ldim, or growth(n)")
    add(
        "family",
        metavar="FAMILY",
        help='a catalogue entry, such as intervals or "small_sets(n, 2)"',
    )
    for flag, name, n in ("--from", "first", 1), ("--to", "last", 16):
        text = f"the {name} n (default: {n})"
        add(flag, dest=name, type=arguments.count, default=n, metavar="N", help=text)
    arguments.add_timeout(parser, 60)


def run(args: Namespace) -> int:
    from ...discovery.guessing import guess

    if args.last < args.first:
        raise ValueError(f"--to is {args.last}, which is before --from; give a larger one")
    family = f"{args.family}(n)" if args.family.isidentifier() else args.family
    found = guess(args.expression, family, range(args.first, args.last + 1), args.timeout)
    if args.json:
        print_json(vars(found) | {"formula": str(found.formula) if found else None})
    else:
        print(found)
    return Status.YES if found else Status.NO if found.finished else Status.UNKNOWN
