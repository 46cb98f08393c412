"""Propose the inequalities between some quantities, and try to refute each.

With one quantity, it shows where that fits among the parameters of the atlas. A conjecture holds
on every class that was tried, and is not proved. The exit status is 3 if some inequality could not
be tried on a larger class, and else 0.

examples:
  theorytools conjecture vc ldim rtd --max-points 3 --timeout 20
  theorytools conjecture vc nctd --pairs --page order.html --timeout 20
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import arguments
from ..output import Status, print_json


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("quantities", nargs="+", metavar="QUANTITY", help='such as vc, diameter or "log2(size)"')
    add(
        "--max-points",
        type=arguments.count,
        metavar="N",
        help="start from every class on 1 to N points (default: 4)",
    )
    add("--values", metavar="A,B", help="with these values (default: 0,1); it needs --max-points")
    add("--where", metavar="PREMISE", help="only the classes that meet this")
    add(
        "--pairs",
        action="store_true",
        help="also print each pair, with its source, scope or counterexample",
    )
    add("--page", type=Path, metavar="FILE", help="write the Hasse diagram as a web page")
    arguments.add_timeout(parser, 60)


def run(args: Namespace) -> int:
    from ...claims.spaces.kinds import classes
    from ...discovery.conjecturing import conjecture
    from ..inputs import values

    if args.values and args.max_points is None:
        raise ValueError("--values goes with --max-points; give that too")
    over = None
    if args.max_points is not None:
        over = classes(max_points=args.max_points, values=values(args.values or "0,1"))
    quantities = args.quantities if args.quantities[1:] else args.quantities[0]
    found = conjecture(quantities, over, args.where, args.timeout)
    pairs = list(found)
    if args.json:
        place = found.focus and found.place()
        parts = {"pairs": pairs, "survivors": found.survivors, "place": place}
        print_json(parts | {"notes": found.notes})
    else:
        print(found, *(pairs if args.pairs else ()), sep="\n\n")
    if args.page:
        args.page.expanduser().write_text(found.page(), "utf-8")
    return Status.UNKNOWN if any(r.status == "unknown" for r in pairs) else Status.YES
