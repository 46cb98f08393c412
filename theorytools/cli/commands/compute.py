"""Compute one quantity, or an expression in several, on a class.

If time runs out it prints the bounds that were proved, and the exit status is 3.

examples:
  theorytools compute ldim "thresholds(7)" --witness
  theorytools compute "seq_fat(1/2)" table.csv --save result.json
  theorytools compute "zero_cover(z)" "thresholds(7)" --let "z=Tree([[3], [1, 5]])"
  theorytools compute "ldim - vc" edges.txt --graph --timeout 60
  theorytools compute "minimax_regret(3)" losses.csv --format losses
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from .. import arguments
from ..output import Status, complain, print_json


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("expression", metavar="EXPRESSION", help='such as ldim, or "seq_fat(1/2) - fat(1/2)"')
    add("subject", metavar="CLASS", help=arguments.CLASS_HELP)
    add("--witness", action="store_true", help="show the witness too")
    arguments.add_certify(parser, "also prove the side that a witness cannot")
    arguments.add_parameters(parser)
    arguments.add_search(parser)
    arguments.add_reading(parser)


def run(args: Namespace) -> int:
    from ...claims import evaluate
    from ...display.words import exact
    from .. import inputs

    inputs.prepare(args)
    subject, parameters = inputs.subject(args), inputs.parameters(args)
    call = inputs.single_call(args.expression, subject, parameters)
    if call is not None:
        return _solve(*call, args)
    if args.witness or args.certify or args.save:
        raise ValueError("--witness, --certify and --save need a single quantity, such as ldim")
    value = evaluate(args.expression, subject, timeout=args.timeout, **parameters)
    if args.json:
        print_json({"expression": args.expression, "exact": True, "value": value})
    else:
        print(exact(value))
    return Status.YES


def _solve(quantity: Any, given: dict[str, Any], args: Namespace) -> Status:
    from ...display.words import bounds, exact
    from ...files.saving import save
    from ..solving import solve

    result = solve(quantity, given, args.timeout, arguments.certifies(args))
    if args.json:
        print_json(result)
    elif args.witness:
        print(result)
    else:
        print(exact(result.lower) if result.lower == result.upper else bounds(result))
    if args.save:
        save(result, args.save)
    if not result.exact:
        return complain("these are bounds only; allow a longer --timeout", Status.UNKNOWN)
    return Status.YES
