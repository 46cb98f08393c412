"""From the words of a command to objects. Text is parsed, and never run."""

import difflib
import math
import re
import sys
from argparse import Namespace
from fractions import Fraction
from os.path import exists, expanduser, isfile
from pathlib import Path
from typing import Any

from .. import claims, classes
from ..claims.language.binding import read_statement
from ..claims.language.evaluation import Evaluator, read_value
from ..claims.language.reals import outward
from ..claims.language.syntax import Node, parse
from ..claims.search.query import kind_of, subjects_of
from ..core.config import settings
from ..core.errors import brief, import_extra
from ..core.function_class import FunctionClass
from ..core.numbers import is_number, lowest, rational
from ..core.problem import LearningProblem
from ..core.quantities import Quantity
from ..core.tree import Tree
from ..files.loading import FORMATS, format_of, load
from ..files.saving import PICTURES, read_format
from ..files.tables import cells
from ..files.unread import refuse_suffix

_CALL = re.compile(r"\s*(?:tt\.)?(?:classes\.)?([A-Za-z_]\w*)\s*(\(.*)?", re.S)
_ON_FILE = re.compile(r"""\(\s*(?:'([^']*)'|"([^"]*)"|([^,()]*?))\s*(?:,(.*))?\)\s*""", re.S)
_CONSTANTS = {"inf": math.inf, "true": True, "false": False}


def prepare(args: Namespace) -> None:
    """Apply the settings, and refuse a bad ``--save`` before the work and not after it."""
    if args.threads is not None:
        settings.threads = args.threads
    if args.memory is not None:
        settings.memory = args.memory << 20
    format = args.save and read_format(args.save.expanduser())
    if format in PICTURES:
        import_extra("matplotlib", "plot")
    elif format not in (None, "json", "lean", "tex"):
        raise ValueError(f"an answer cannot be saved as .{format}; use .json")


def subject(args: Namespace) -> FunctionClass | LearningProblem:
    """The class or problem that the CLASS argument stands for."""
    found = _subjects(args)
    if isinstance(found, list):
        raise ValueError(
            f"{args.subject} has {len(found)} classes; give one, or use check or find on them all"
        )
    return found


def _subjects(args: Namespace) -> FunctionClass | LearningProblem | list[Any]:
    """The same, or a list of them from a file."""
    text = args.subject
    call = _CALL.fullmatch(text)
    if call is None or exists(expanduser(text)):
        found = _file(text, args.format, args)
    elif call[1] in dir(classes) and (on_file := _file_argument(call[2] or "")):
        name, others = on_file
        X = _file(name, args.format or "points", args)
        found = _value(_parsed(f"{call[1]}({others})"), X)
    else:
        if args.graph or args.format or args.drop_column:
            raise ValueError(f"there is no file {text}, and the options for reading need one")
        if call[1] not in dir(classes):
            raise ValueError(_unknown(call[1], dir(classes), "file or catalogue entry"))
        found = literal(call[1] + (call[2] or "()"))
    members = found if isinstance(found, list) and found else [found]
    if not all(isinstance(member, FunctionClass | LearningProblem) for member in members):
        raise ValueError(f"{text} is a {type(found).__name__}; give a class or a problem")
    return found


def _file_argument(arguments: str) -> tuple[str, str] | None:
    """The file of points and the other arguments in ``(points.csv, 2)``. ``-`` is a file too."""
    if (match := _ON_FILE.fullmatch(arguments)) is None:
        return None
    name = match[1] or match[2] or match[3] or ""
    is_file = name == "-" or Path(name).suffix[1:].isalpha() or isfile(expanduser(name))
    return (name, match[4] or "") if is_file and not is_number(name) else None


def _file(name: str, format: str | None, args: Namespace) -> Any:
    """What the file holds. ``--graph`` means an edge list, unless the suffix names a format."""
    path = Path(name)
    by_suffix = format_of(path)
    if args.graph and format is None and not (by_suffix and FORMATS[by_suffix].is_graph):
        refuse_suffix(path.suffix.lower())
        format = "edgelist"
    return load(
        sys.stdin.buffer if name == "-" else name,
        format,
        header=args.header,
        row_names=args.row_names,
        drop_columns=args.drop_column,
        skip_lines=args.skip_lines,
        delimiter="\t" if args.delimiter in ("tab", "\\t") else args.delimiter,
        decimal=args.decimal,
        missing=args.missing,
        labels=args.labels and values(args.labels),
        closed=not args.open,
        sheet=args.sheet,
        encoding=args.encoding,
        comments=args.comments,
    )


def values(text: str) -> list[Any]:
    """The labels in ``0,1/2,*``."""
    return [cells.value(cells.tidy(part)) for part in text.split(",")]


def parameters(args: Namespace) -> dict[str, Any]:
    found = {}
    for setting in args.let:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not (equals and name.isidentifier()) or name in found:
            raise ValueError(f"--let has {brief(setting)}; give each name once, as in --let n=3")
        found[name] = load(text) if Path(text).suffix and exists(text) else literal(text)
        if text.startswith("[") and isinstance(found[name], tuple):
            found[name] = list(found[name])  # a list is a range, where a tuple may be one value
    return found


def single_call(
    expression: str, subject: Any, given: dict[str, Any]
) -> tuple[Quantity[Any], dict[str, Any]] | None:
    """The quantity and its arguments, if the expression is one quantity and no more."""
    scope = {"F" if isinstance(subject, FunctionClass) else "problem": subject}
    scope |= {name: read_value(value) for name, value in given.items()}
    kinds = {name: kind_of((value,)) for name, value in scope.items()}
    node = read_statement(expression, kinds, subjects_of(kinds)).node
    if node.form != "quantity":
        return None
    parts = dict(node.keywords)
    # An argument that needs a search of its own is left to ``evaluate`` and its time limit.
    if any(inner.form in ("quantity", "over") for part in parts.values() for inner in part.walk()):
        return None
    return node.value, {
        k: outward(Evaluator().value(part, scope), True) for k, part in parts.items()
    }


def literal(text: str) -> Any:
    """Numbers, quoted text, lists, ranges, trees, catalogue entries and spaces."""
    return _value(_parsed(text))


def _parsed(text: str) -> Node:
    try:
        return parse(text)
    except ValueError as error:
        raise ValueError(str(error).replace("the claim", "the argument", 1)) from None


def _value(node: Node, *first: Any) -> Any:
    """The value of a literal. If it is a call, ``first`` comes before its own arguments."""
    if node.form == "constant":
        return node.value
    if node.form == "name" and node.value in _CONSTANTS:
        return _CONSTANTS[node.value]
    if node.form != "call":
        raise ValueError(f"{brief(node.value)} is not a value or a file; put text in quotes")
    name, parts = node.value, [_value(part) for part in node.args]
    if name == "tuple":
        return tuple(parts)
    if name == "unary -":
        return -rational(parts[0])
    if name == "/":
        if (divisor := rational(parts[1])) == 0:
            raise ValueError("a fraction has the denominator 0; give another")
        return lowest(Fraction(rational(parts[0]), divisor))
    if not name.isidentifier():
        raise ValueError(f"{name} cannot be used here; write the value out")
    return _maker(name)(*first, *parts, **{key: _value(part) for key, part in node.keywords})


def _maker(name: str) -> Any:
    if name in dir(classes):
        return getattr(classes, name)
    makers = {
        "range": range,
        "Tree": Tree,
        "trees": claims.spaces.trees,
        "classes": claims.spaces.classes,
    }
    if name not in makers:
        raise ValueError(_unknown(name, [*makers, *dir(classes)], "catalogue entry"))
    return makers[name]


def _unknown(name: str, known: list[str], what: str) -> str:
    near = difflib.get_close_matches(name, known, 1)
    advice = f"did you mean {near[0]}?" if near else "`theorytools list classes` shows the entries"
    return f"there is no {what} {name}; {advice}"


def scope(args: Namespace) -> Any:
    """The class or space that a claim ranges over. None if its classes are parameters."""
    sizes = {"points": args.points, "max_points": args.max_points}
    sizes = {name: size for name, size in sizes.items() if size is not None}
    given = len(sizes) + args.all + (args.subject is not None)
    if given > 1 or not (given or args.let):
        raise ValueError("give one of CLASS, --points N and --max-points N, or --all")
    if not (sizes or args.all):
        if args.values or args.max_size is not None:
            raise ValueError("--values and --max-size go with --points or --max-points, or --all")
        return args.subject and _subjects(args)
    labels = values(args.values or "0,1")
    return claims.spaces.classes(**sizes, values=labels, max_size=args.max_size)
