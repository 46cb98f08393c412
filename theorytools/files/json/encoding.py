"""Objects as text in the JSON format."""

import json
from collections.abc import Mapping
from dataclasses import fields
from fractions import Fraction
from typing import Any

import numpy as np

from ...claims.search.verdicts import Unsaved
from ...core.errors import brief
from ...core.function_class import FunctionClass
from ...core.interval import Interval
from ...core.labels import STAR, label_order
from ...core.mistake_tree import MistakeTree
from ...core.problem import LearningProblem
from ...core.records import Record
from ...core.result import Result
from ...core.roots import Root
from ...core.storage import Sparse
from ...core.tree import Tree
from . import schema
from .tags import tag_of


def encode(value: Any) -> str:
    """A whole file, with a line for each object."""
    encoder = _Encoder()
    top = encoder.value(value, 0)
    objects = ",\n".join(map(_dumps, encoder.objects))
    return (
        f'{{"format": "{schema.NAME}", "version": {schema.VERSION}, "objects": [\n{objects}\n], '
        f'"value": {_dumps(top)}}}\n'
    )


_dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def _digits(number: int) -> str:
    # Python refuses to convert very long numbers to and from decimal.
    return str(number) if number.bit_length() < 2000 else hex(number)


class _Encoder:
    def __init__(self) -> None:
        self.objects: list[Any] = []
        # Each object is held beside its position, so that its id cannot be used again.
        self.known: dict[int, tuple[int, Any]] = {}

    def value(self, value: Any, depth: int) -> Any:
        if type(value) is int and abs(value) <= schema.LARGEST_PLAIN_INTEGER:
            return value
        if value is None or isinstance(value, bool | str):
            return value
        if depth >= schema.MAX_NESTING:
            raise ValueError(f"it is nested over {schema.MAX_NESTING} deep, the format's limit")
        if isinstance(value, tuple):
            return self.each(value, depth)
        if isinstance(value, int | Fraction):
            below = f"/{_digits(value.denominator)}" * (value.denominator > 1)
            return {"number": _digits(value.numerator) + below}
        if isinstance(value, np.integer | np.bool_ | np.floating):
            return self.value(value.item(), depth)
        if isinstance(value, float):
            return {"float": repr(value)}
        if value is STAR:
            return {"star": None}
        if isinstance(value, list):
            return {"list": self.each(value, depth)}
        if isinstance(value, frozenset | set):
            return {"set": self.each(sorted(value, key=label_order), depth)}
        if isinstance(value, range):
            return {"range": self.each((value.start, value.stop, value.step), depth)}
        if isinstance(value, Interval):
            return {"interval": self.each(value.ends, depth)}
        if isinstance(value, Root):
            return {"root": self.each((value.radicand, value.degree), depth)}
        if isinstance(value, Mapping) and not isinstance(value, Record):
            return {"dict": self.each(value.items(), depth)}
        if hasattr(value, "free_symbols"):
            return self._symbolic(value, depth)
        if id(value) not in self.known:
            self._enter(value, depth)
        return {"ref": self.known[id(value)][0]}

    def each(self, values: Any, depth: int) -> list[Any]:
        return [self.value(value, depth + 1) for value in values]

    def named(self, values: Mapping[str, Any], depth: int) -> dict[str, Any]:
        return dict(zip(values, self.each(values.values(), depth)))

    def _add(self, value: Any, kind: str, body: Any) -> None:
        self.known[id(value)] = len(self.objects), value
        self.objects.append({kind: body})

    def _enter(self, value: Any, depth: int) -> None:
        known = self.known
        if isinstance(value, Tree):
            if not value.depth:
                return self._add(value, "tree", [])
            for node in value.nodes():
                if id(node) not in known:
                    below = [known[id(c)][0] for c in (node.left, node.right) if c.depth]
                    self._add(node, "tree", [self.value(node.root, depth + 1), *below])
        elif isinstance(value, MistakeTree):
            for fork in value.nodes():
                if id(fork) not in known:
                    edges = [(y, known[id(child)][0]) for y, child in fork.children.items()]
                    self._add(fork, "mistake_tree", self.each((fork.point, *edges), depth))
        elif isinstance(value, FunctionClass):
            parts: dict[str, Any] = {
                "points": value.points,
                "labels": value.labels,
                "names": value.names,
            }
            self._add(value, "class", self.named(parts, depth) | _table(value))
        elif isinstance(value, LearningProblem):
            names = "losses", "hypotheses", "instances", "comparators"
            self._add(value, "problem", self.named({n: getattr(value, n) for n in names}, depth))
        elif isinstance(value, Result) and not isinstance(value, Record):
            parts = {field.name: getattr(value, field.name) for field in fields(value)}
            if callable(value.checker):
                parts["checker"] = None
            if value.definition is None:
                del parts["definition"]
            else:  # the table has all that its arguments did, so a function needs only a name
                parts["arguments"] = {
                    name: Unsaved(getattr(given, "__name__", name), "function")
                    if callable(given) and not isinstance(given, Record)
                    else given
                    for name, given in value.arguments.items()
                }
            self._add(value, "result", self.named(parts, depth))
        elif (name := tag_of(value.__class__)) is not None:
            parts = {f.name: getattr(value, f.name) for f in fields(value) if f.init}
            self._add(value, "record", {"type": name, "fields": self.named(parts, depth)})
        else:
            advice = "use numbers, text and tuples, or pickle it"
            if callable(value):
                advice = "a saved file holds no code, so pickle it instead"
            raise TypeError(f"{brief(value)}, a {type(value).__name__}, cannot be saved; {advice}")

    def _symbolic(self, value: Any, depth: int) -> Any:
        head = type(value).__name__
        if value.is_Rational:
            return {"symbolic": ["Rational", *self.each((int(value.p), int(value.q)), depth)]}
        if head == "Symbol":
            facts = sorted(value.assumptions0.items())
            return {"symbolic": [head, value.name, *self.each(facts, depth)]}
        if head not in schema.OPERATORS and head not in schema.CONSTANTS:
            raise TypeError(f"{brief(value)} cannot be saved, since it uses {head}; pickle it")
        return {"symbolic": [head, *self.each(value.args, depth)]}


def _table(F: FunctionClass) -> dict[str, Any]:
    storage = F.storage
    if isinstance(storage, Sparse):
        return {
            "fill": int(storage.fill),
            "lengths": np.diff(storage.starts).tolist(),
            "columns": storage.columns.tolist(),
            "codes": storage.codes.tolist(),
        }
    if len(F.labels) >= len(schema.DIGITS):
        return {"rows": storage.codes.tolist()}
    characters = np.frombuffer(schema.DIGITS.encode(), np.uint8)[storage.codes]
    return {"rows": [row.tobytes().decode() for row in characters]}
