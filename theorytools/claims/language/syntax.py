"""The text of a claim as a tree, read through a whitelist and never run."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NoReturn

from ...core.numbers import rational

MAX_LENGTH = 10_000
MAX_DEPTH = 100

OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "^",
    ast.BitOr: "|",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.USub: "unary -",
}
QUANTIFIERS = ("all", "any", "min", "max", "sum")
# The operators, from the loosest to the tightest.
_LEVELS = ("if", "or", "and", "not", "<,<=,>,>=,==,!=", "|", "+,-", "*,/,//,%", "unary -", "^")
_BINDING = {name: level for level, names in enumerate(_LEVELS) for name in names.split(",")}
_PIECES = re.compile(r"""'[^']*'|"[^"]*"|.""", re.S)

_SPELLINGS = {"^": "**", "≤": "<=", "≥": ">=", "≠": "!="}
# Common slips, each with the remedy that a syntax error then names.
_SLIPS = (
    (r"<=>|<->|\biff\b", "write an equivalence as (A) == (B)"),
    (r"->|=>|\bimplies\b", "give the premise as where=, or write: not A or B"),
    (r"(?<![<>=!])=(?!=)", "write == for equality"),
    (r"\|\w+\|", "write size(F) for the number of functions, or abs(x)"),
    (r"\b\d+ *(?!(?:and|or|if|else|for|in|not)\b)[a-z]", "write * for a product"),
)


@dataclass(frozen=True, slots=True)
class Node:
    """A part of a claim. ``at`` is its place in the text. The forms are:

    ``"constant"`` and ``"name"``, with that as ``value``;
    ``"call"`` of the function or operator named ``value``;
    ``"over"``, with ``value = (quantifier, variable)`` and ``args = (source, condition, body)``;
    and, once names are resolved, ``"quantity"``, ``"operator"`` and ``"predicate"``.
    """

    form: str
    value: Any
    args: tuple[Node, ...] = ()
    keywords: tuple[tuple[str, Node], ...] = ()
    at: int = field(default=0, compare=False)

    @property
    def function(self) -> str | None:
        """The name of the built-in function or operator, if this is a call."""
        return self.value if self.form == "call" else None

    @property
    def children(self) -> tuple[Node, ...]:
        return (*self.args, *(node for _, node in self.keywords))

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def free_names(self) -> set[str]:
        """The names in it, but for those that its own quantifiers bind."""
        if self.form == "name":
            return {self.value}
        parts = [child.free_names() for child in self.children]
        for scoped in parts[1:] if self.form == "over" else ():
            scoped.discard(self.value[1])
        return set().union(*parts)


def call(function: str, *args: Node, at: int = 0) -> Node:
    return Node("call", function, args, at=at)


def constant(value: Any) -> Node:
    return Node("constant", value)


ALWAYS = constant(True)


def refuse(text: str, at: int, complaint: str) -> NoReturn:
    """Raise a ValueError that shows the text with a caret under the place."""
    start = max(0, at - 60)
    line = re.sub(r"\s", " ", text[start : at + 40])
    raise ValueError(f"{complaint}\n    {line}\n    {' ' * (at - start)}^") from None


def parse(text: str) -> Node:
    """Raises ValueError for anything outside the language."""
    if len(text) > MAX_LENGTH:
        refuse(text, 0, f"the claim has {len(text):,} characters; keep it within {MAX_LENGTH:,}")
    # ``ast`` counts bytes of ``source``; ``places`` has the position in the text of each byte.
    source, places = "", []
    for piece in _PIECES.finditer(text):
        if piece[0] == "#" or not re.sub(r"\s", "", piece[0]).isprintable():
            refuse(text, piece.start(), f"a claim cannot have {piece[0]!r}; leave it out")
        written = _SPELLINGS.get(piece[0]) or re.sub(r"\s", " ", piece[0])
        if source or written != " ":
            source += written
            places += [piece.start()] * len(written.encode())
    places.append(len(text))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except SyntaxError as error:
        at = len(source[: (error.offset or len(source) + 1) - 1].encode())
        hint = next((f"; {remedy}" for slip, remedy in _SLIPS if re.search(slip, source)), "")
        refuse(text, places[at], f"cannot read the claim: {error.msg}{hint}")
    except (MemoryError, RecursionError):
        refuse(text, 0, f"the claim is nested too deeply; keep it within {MAX_DEPTH} levels")
    return _Reader(text, source, places).read(tree, 0)


@dataclass
class _Reader:
    """Turns Python's syntax tree into ``Node``s, and refuses every form that it does not list."""

    text: str
    source: str
    places: list[int]
    nodes: int = 0

    def read(self, tree: ast.expr, depth: int) -> Node:
        at = self.places[tree.col_offset]
        self.nodes += 1
        if depth > MAX_DEPTH or self.nodes > 2 * MAX_LENGTH:
            refuse(
                self.text, at, f"the claim is nested too deeply; the limit is {MAX_DEPTH} levels"
            )

        def apply(function: str, *parts: ast.expr) -> Node:
            return call(function, *(self.read(part, depth + 1) for part in parts), at=at)

        match tree:
            case ast.Constant(bool() | int() | str() | None as value):
                return Node("constant", value, at=at)
            case ast.Constant(float()):
                digits = self.source.encode()[tree.col_offset : tree.end_col_offset].decode()
                return Node("constant", rational(digits.replace("_", ""), "a number"), at=at)
            case ast.Name(name):
                return Node("name", name, at=at)
            case ast.Tuple(parts) | ast.List(parts):
                return apply("tuple", *parts)
            case ast.UnaryOp(ast.UAdd(), part):
                return self.read(part, depth + 1)
            case ast.UnaryOp(sign, part) if type(sign) in OPERATORS:
                return apply(OPERATORS[type(sign)], part)
            case ast.BinOp(left, binary, right) if type(binary) in OPERATORS:
                return apply(OPERATORS[type(binary)], left, right)
            case ast.BoolOp(connective, parts):
                return apply(OPERATORS[type(connective)], *parts)
            case ast.IfExp(condition, then, otherwise):
                return apply("if", condition, then, otherwise)
            case ast.Compare(first, signs, rest) if all(type(s) in OPERATORS for s in signs):
                pairs = zip(signs, [first, *rest], rest)
                links = [apply(OPERATORS[type(s)], left, right) for s, left, right in pairs]
                return links[0] if len(links) == 1 else call("and", *links, at=at)
            case ast.Compare(_, [ast.In() | ast.NotIn()]):
                refuse(self.text, at, "write membership as any(a == v for v in (1, 2))")
            case ast.Call(ast.Name("Sum"), [term, ast.Tuple([ast.Name(name), low, high])], []):
                source, body = apply("between", low, high), self.read(term, depth + 1)
                return Node("over", ("sum", name), (source, ALWAYS, body), at=at)
            case ast.Call(ast.Name("Sum")):
                refuse(self.text, at, "write a sum as Sum(term, (i, first, last))")
            case ast.Call(ast.Name(name), [ast.GeneratorExp(term, loops)], []) if (
                name in QUANTIFIERS
            ):
                return self.quantified(name, term, loops, depth + len(loops))
            case ast.Call(ast.Name("min" | "max" | "sum" as name), [members], []):
                source, each = self.read(members, depth + 1), Node("name", "v", at=at)
                return Node("over", (name, "v"), (source, ALWAYS, each), at=at)
            case ast.Call(ast.Name(name), parts, named) if all(word.arg for word in named):
                keywords = tuple((str(w.arg), self.read(w.value, depth + 1)) for w in named)
                return Node("call", name, apply(name, *parts).args, keywords, at)
            case ast.Attribute() | ast.Call(ast.Attribute()):
                refuse(self.text, at, "a claim has no attributes; use a function, such as depth(z)")
        refuse(self.text, at, "this is not part of the claim language; use a Python predicate")

    def quantified(
        self, quantifier: str, term: ast.expr, loops: list[ast.comprehension], depth: int
    ) -> Node:
        body = self.read(term, depth + 1)
        for loop in reversed(loops):
            at = self.places[loop.target.col_offset]
            if not isinstance(loop.target, ast.Name) or loop.is_async:
                refuse(self.text, at, "give one name after 'for'")
            tests = [self.read(test, depth + 1) for test in loop.ifs] or [ALWAYS]
            condition = tests[0] if len(tests) == 1 else call("and", *tests, at=at)
            parts = self.read(loop.iter, depth + 1), condition, body
            body = Node("over", (quantifier, loop.target.id), parts, at=at)
        return body


def show(node: Node, tightest: int = 0) -> str:
    """Text that parses back to a node, bracketed if it binds less tightly than ``tightest``."""
    text, level = _shown(node)
    return f"({text})" if level < tightest else text


def _shown(node: Node) -> tuple[str, int]:
    """The text, and the level of its outermost operator."""
    name, args, atom = node.value, node.args, len(_LEVELS)
    if node.form == "constant":
        if isinstance(name, Fraction) or (isinstance(name, int) and name < 0):
            return str(name), _BINDING["/"]
        return repr(name), atom
    if node.form == "name":
        return name, atom
    if node.form == "over":
        (quantifier, variable), (source, condition, body) = name, args
        test = "" if condition is ALWAYS else f" if {show(condition, 1)}"
        if quantifier == "sum" and source.function == "between" and not test:
            return f"Sum({show(body)}, ({variable}, {', '.join(map(show, source.args))}))", atom
        return f"{quantifier}({show(body)} for {variable} in {show(source, 1)}{test})", atom
    if name == "tuple":
        members = ", ".join(map(show, args))
        return f"({members},)" if len(args) == 1 else f"({members})", atom
    if name not in _BINDING:
        named = (f"{key}={show(value)}" for key, value in node.keywords)
        return f"{name}({', '.join([*map(show, args), *named])})", atom
    level = _BINDING[name]
    if name == "if":
        return f"{show(args[1], 1)} if {show(args[0], 1)} else {show(args[2])}", level
    if name in ("not", "unary -"):
        return ("not " if name == "not" else "-") + show(args[0], level), level
    # Operators group to the left, except that a power groups to the right and comparisons chain.
    groups_left = name != "^" and level != _BINDING["<"]
    first = show(args[0], level if groups_left else level + 1)
    rest = (show(part, level + 1) for part in args[1:])
    return ("^" if name == "^" else f" {name} ").join([first, *rest]), level
