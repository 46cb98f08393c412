"""Objects from text in the JSON format. Nothing in the text is trusted, and none of it is run."""

import json
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from ...core.config import require_memory
from ...core.errors import brief
from ...core.function_class import FunctionClass
from ...core.interval import Interval
from ...core.labels import STAR, code_type, distinct_names, label_set
from ...core.mistake_tree import MistakeTree
from ...core.numbers import lowest
from ...core.problem import LearningProblem
from ...core.records import Record
from ...core.result import Result
from ...core.roots import root
from ...core.storage import Dense, Sparse, Storage
from ...core.tree import EMPTY, Tree
from ..tables import cells
from . import schema
from .tags import build_record

_TOO_DEEP = f"it is nested over {schema.MAX_NESTING} deep, the format's limit"


def decode(text: str) -> Any:
    """The object that was saved, or the class with the rows that the file lists."""
    require_memory(schema.MEMORY_PER_CHARACTER * len(text), "reading this JSON file")
    try:
        document = json.loads(text, parse_float=cells.value, parse_constant=Decimal)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise ValueError(f"it is cut short, or is not JSON: {error}") from None
    try:
        if isinstance(document, dict) and document.get("format") == schema.NAME:
            return _saved(document)
        return _listed(document)
    except KeyError as error:
        raise ValueError(f"it is damaged: the entry {error} is missing or unknown") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError) as error:
        raise ValueError(f"it is damaged: {error}") from None


def _listed(document: Any) -> FunctionClass:
    """A class as people write it: a list of rows, or the arguments of ``FunctionClass``."""
    parts = document if isinstance(document, dict) else {"rows": document}
    known = {"rows", "points", "names", "labels"}
    if not (isinstance(parts.get("rows"), list) and parts["rows"] and known.issuperset(parts)):
        raise ValueError(
            "it is not a file from tt.save; for a class, give a list of rows, or an object with "
            '"rows" and perhaps "points", "names" and "labels"'
        )

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    def cell(value: Any) -> Any:
        return STAR if value == "*" else frozen(value)

    rows = [list(map(cell, row)) if isinstance(row, list) else row for row in parts["rows"]]
    rest = {name: frozen(value) for name, value in parts.items() if name != "rows"}
    if isinstance(rest.get("points"), int):
        raise ValueError('"points" is a number; list the points, or leave them out')
    try:
        F = FunctionClass(rows, **rest)
    except (TypeError, ValueError) as error:
        raise ValueError(str(error).replace("tt.STAR", '"*"')) from None
    texts = [label for label in F.labels if isinstance(label, str)]
    if texts and len(texts) < len(F.labels) and "labels" not in parts:
        raise ValueError(
            f'it has {brief(texts[0])} among numbers; correct it, or list every label as "labels"'
        )
    return F


def _saved(document: dict[str, Any]) -> Any:
    version = document["version"]
    _expect(type(version) is int and version > 0, "its version must be a whole number")
    if version > schema.VERSION:
        raise ValueError(
            f"it has format version {brief(version)}, and this release reads up to "
            f"{schema.VERSION}; upgrade theorytools"
        )
    decoder = _Decoder()
    for entry in document["objects"]:
        kind, body = _tagged(entry)
        decoder.objects.append(_OBJECTS[kind](decoder, body))
    return decoder.unlisted(document["value"], 0)


def _expect(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(f"it is damaged: {complaint}")


def _tagged(entry: Any) -> tuple[str, Any]:
    _expect(isinstance(entry, dict) and len(entry) == 1, "an entry must have one tag")
    return next(iter(entry.items()))


def _numbers(parts: tuple[Any, ...]) -> tuple[Any, ...]:
    _expect(all(isinstance(part, int | Fraction) for part in parts), "a number must be rational")
    return parts


def _dict(pairs: tuple[Any, ...]) -> dict[Any, Any]:
    _expect(all(isinstance(pair, tuple) for pair in pairs), "a dict must hold pairs")
    return dict(pairs)


_CONTAINERS: dict[str, Callable[..., Any]] = {
    "list": list,
    "set": frozenset,
    "dict": _dict,
    "range": lambda parts: range(*_numbers(parts)),
    "interval": lambda ends: Interval(*_numbers(ends)),
    "root": lambda parts: root(*_numbers(parts)),
    "symbolic": lambda parts: _symbolic(*parts),
}


class _Decoder:
    def __init__(self) -> None:
        self.objects: list[Any] = []
        self.listed: int | None = 0
        """How many members the ranges so far have, or None where nothing will list them."""

    def value(self, entry: Any, depth: int = 1) -> Any:
        if entry is None or isinstance(entry, int | str):
            return entry
        if depth >= schema.MAX_NESTING:
            raise ValueError(_TOO_DEEP)
        if isinstance(entry, list):
            return tuple([self.value(part, depth + 1) for part in entry])
        tag, body = _tagged(entry)
        if tag == "ref":
            return self.earlier(body, object)
        if tag == "number":
            return lowest(Fraction(*(int(part, 0) for part in body.split("/"))))
        if tag == "float":
            return float(body)
        if tag == "star":
            return STAR
        _expect(isinstance(body, list), f"{brief(tag)} must hold a list")
        made = _CONTAINERS[tag](self.value(body, depth))
        if tag == "range" and self.listed is not None:
            self.listed += max(0, (made.stop - made.start) // made.step)
            require_memory(
                schema.MEMORY_PER_MEMBER * self.listed, "listing the ranges in this file"
            )
        return made

    def unlisted(self, entry: Any, depth: int = 1) -> Any:
        """A value in which a range may have any length: plain data, or the scope of a claim."""
        before, self.listed = self.listed, None
        value, self.listed = self.value(entry, depth), before
        return value

    def named(self, body: dict[str, Any]) -> dict[str, Any]:
        return {
            name: self.unlisted(entry) if name == "ranges" else self.value(entry)
            for name, entry in body.items()
        }

    def earlier(self, position: Any, kind: type) -> Any:
        known = type(position) is int and 0 <= position < len(self.objects)
        _expect(known and isinstance(self.objects[position], kind), "a reference leads nowhere")
        return self.objects[position]

    def tree(self, body: list[Any]) -> Tree:
        if body == []:
            return EMPTY
        value, *below = self.value(body, 0)
        return Tree.join(value, *([self.earlier(child, Tree) for child in below] or [EMPTY] * 2))

    def mistake_tree(self, body: list[Any]) -> MistakeTree:
        point, *edges = self.value(body, 0)
        return MistakeTree(point, {y: self.earlier(child, MistakeTree) for y, child in edges})

    def function_class(self, body: dict[str, Any]) -> FunctionClass:
        points, labels, names = (self.value(body[part]) for part in ("points", "labels", "names"))
        _expect(isinstance(points, tuple), "the points must be a list")
        _expect(labels == label_set(labels), "the labels must be different, and in order")
        storage = _storage(body, len(points), len(labels))
        if names is not None:
            names = distinct_names(tuple(names), storage.shape[0], "names", "rows")
        points = distinct_names(points, None, "points", "columns")
        return FunctionClass.from_storage(storage, points, label_set(labels), names)

    def problem(self, body: dict[str, Any]) -> LearningProblem:
        parts = self.named(body)
        _expect(all(isinstance(part, tuple) for part in parts.values()), "a problem holds lists")
        return LearningProblem(**parts)

    def result(self, body: dict[str, Any]) -> Result[Any]:
        result: Result[Any] = Result(**self.named(body))
        _expect(isinstance(result.quantity, str), "a quantity's name must be text")
        _expect(isinstance(result.checker, str | None), "a checker's name must be text")
        _expect(isinstance(result.arguments, dict), "the arguments must be a dict")
        _expect(isinstance(result.tolerance, int | Fraction | None), "a tolerance is a number")
        for bound in (result.lower, result.upper):
            number = isinstance(bound, int | float | Fraction) and bound == bound
            symbolic = hasattr(bound, "free_symbols") or hasattr(bound, "radicand")
            _expect(number or (symbolic and result.tolerance is None), "a bound must be a number")
        return result

    def record(self, body: dict[str, Any]) -> Record:
        return build_record(body["type"], self.named(body["fields"]))


_OBJECTS: dict[str, Callable[[_Decoder, Any], Any]] = {
    "tree": _Decoder.tree,
    "mistake_tree": _Decoder.mistake_tree,
    "class": _Decoder.function_class,
    "problem": _Decoder.problem,
    "result": _Decoder.result,
    "record": _Decoder.record,
}


def _integers(entries: Any, least: int, bound: int, what: str) -> np.ndarray:
    numbers = np.asarray(entries)
    if numbers.size:
        fits = numbers.dtype.kind == "i" and least <= numbers.min() and numbers.max() < bound
        _expect(fits, f"{what} must be whole numbers from {least} to {bound - 1}")
    return numbers.astype(np.min_scalar_type(-bound - 1))


def _storage(body: dict[str, Any], width: int, labels: int) -> Storage:
    def codes(entries: Any) -> np.ndarray:
        return _integers(entries, -1, labels, "the codes of a class").astype(code_type(labels))

    if "rows" not in body:
        lengths = _integers(body["lengths"], 0, width + 1, "the lengths of the rows")
        columns = _integers(body["columns"], 0, width, "the columns")
        listed, (fill,) = codes(body["codes"]), codes([body["fill"]]).tolist()
        _expect(columns.shape == listed.shape == (lengths.sum(),), "the cells do not add up")
        rows = np.repeat(np.arange(len(lengths)), lengths)
        _expect((np.diff(rows * width + columns) > 0).all(), "the columns of a row must rise")
        return Sparse.from_cells((len(lengths), width), rows, columns, listed, fill)
    entries = body["rows"]
    _expect(all(len(row) == width for row in entries), "a row must have a code for each point")
    shape = len(entries), width
    if entries and isinstance(entries[0], str):
        of_byte = np.full(256, -2, np.int8)
        of_byte[list(schema.DIGITS.encode())] = [*range(10), -1]
        entries = of_byte[np.frombuffer("".join(entries).encode(), np.uint8)]
    return Dense(codes(entries).reshape(shape))


def _symbolic(head: str, *parts: Any) -> Any:
    import sympy

    if head in schema.CONSTANTS:
        return getattr(sympy.S, schema.CONSTANTS[head])
    if head == "Symbol":
        return sympy.Symbol(parts[0], **_dict(parts[1:]))
    # Sympy would parse, and so run, an operand that is text.
    operand = int if head == "Rational" else sympy.Basic
    _expect(all(isinstance(part, operand) for part in parts), "an operand is of the wrong kind")
    if head == "Rational":
        return sympy.Rational(*parts)
    _expect(head in schema.OPERATORS, f"{brief(head)} is not an operator")
    if head == "Pow" and parts[1].is_number:
        # Any arithmetic on the expression would work the power out.
        _expect(abs(complex(parts[1])) <= schema.LARGEST_EXPONENT, "an exponent is too large")
    if head == "ExprCondPair":
        return sympy.functions.elementary.piecewise.ExprCondPair(*parts)
    return getattr(sympy, head)(*parts, evaluate=False)
