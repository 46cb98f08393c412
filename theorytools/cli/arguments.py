"""The options that several commands share."""

import argparse
import math
from pathlib import Path

CLASS_HELP = (
    'a catalogue entry such as "thresholds(7)" or "halfspaces(points.csv)", a file, or - for '
    "standard input"
)


def seconds(text: str) -> float:
    if not 0 <= (number := float(text)) <= math.inf:
        raise argparse.ArgumentTypeError(f"give seconds, 0 or more, not {text}")
    return number


def count(text: str) -> int:
    if (number := int(text)) < 0:
        raise argparse.ArgumentTypeError(f"give a whole number, 0 or more, not {text}")
    return number


def add_timeout(parser: argparse.ArgumentParser, timeout: float | None = None) -> None:
    default = "none" if timeout is None else f"{timeout:g}"
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=timeout,
        metavar="S",
        help=f"time limit (default: {default})",
    )


def add_search(parser: argparse.ArgumentParser, timeout: float | None = None) -> None:
    add_timeout(parser, timeout)
    add = parser.add_argument
    add(
        "--save",
        type=Path,
        metavar="FILE",
        help="write the answer to .json, .lean, .tex, .pdf, .png or .svg",
    )
    add("--threads", type=count, metavar="N", help="how many threads to use (default: all cores)")
    add("--memory", type=count, metavar="MIB", help="the cap on tables, in MiB (default: 2048)")


def add_certify(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--certify",
        action=argparse.BooleanOptionalAction,
        help=f"{purpose} (default: only with --save to .json or .lean)",
    )


def certifies(args: argparse.Namespace) -> bool:
    """A file that `verify` can read gets all the evidence, unless --no-certify is given."""
    from ..files.saving import read_format

    if args.certify is not None:
        return bool(args.certify)
    return args.save is not None and read_format(args.save.expanduser()) in ("json", "lean")


def add_parameters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--let",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help='a parameter: a=1/2, "n=range(1, 5)", "z=Tree([[3], [1, 5]])", G=other.csv',
    )


def add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading a file").add_argument
    either = argparse.BooleanOptionalAction
    add("--graph", action="store_true", help="it lists edges; take the closed neighbourhoods")
    add("--open", action="store_true", help="take a graph's open neighbourhoods")
    add("--format", help="table, bits, sets, edgelist, losses, ... (default: from the suffix)")
    add(
        "--drop-column",
        action="append",
        default=[],
        metavar="C",
        help="leave out a column, by name or by number from 0; may be repeated",
    )
    add("--header", action=either, help="whether the first line names the points")
    add("--row-names", action=either, help="whether the first column names the functions")
    add("--skip-lines", type=count, default=0, metavar="N", help="ignore the first N lines")
    add("--comments", action=either, help="whether a line such as #1,0,1 is a comment")
    add("--delimiter", metavar="C", help="the character between cells, or 'tab'")
    add("--decimal", metavar="C", help="the decimal mark, '.' or ','")
    add("--missing", metavar="VALUE", help="what an empty cell or NA is: '*' for undefined")
    add("--labels", metavar="A,B", help="the label set")
    add("--sheet", help="which sheet of a workbook, or variable of a MATLAB file")
    add("--encoding", default="utf-8-sig", help="the encoding of the text (default: UTF-8)")


def add_scope(parser: argparse.ArgumentParser) -> None:
    """What ``check`` and ``find`` range over."""
    parser.add_argument("subject", nargs="?", metavar="CLASS", help=CLASS_HELP)
    add = parser.add_argument_group("in place of CLASS, every class").add_argument
    add("--points", type=count, metavar="N", help="on exactly N points")
    add("--max-points", type=count, metavar="N", help="on 1 to N points")
    add("--all", action="store_true", help="on any number of points")
    add("--values", metavar="A,B", help="with these values (default: 0,1); * is undefined")
    add("--max-size", type=count, metavar="N", help="of at most N functions")
    parser.add_argument("--where", metavar="PREMISE", help="only the cases that meet this")
    add_certify(parser, "keep a proof that no case was missed, if SAT can give one")
    add_parameters(parser)
    add_search(parser)
    add_reading(parser)
