"""Each object as a list of blocks, from which its text, HTML, picture and LaTeX all follow."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields
from functools import partial
from typing import Any

from ..checkers.games import Strategies, SupervisedStrategies
from ..checkers.shattering import Shattered, Strategy
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.hooks import Displayable
from ..core.latex_text import ROUNDED
from ..core.mistake_tree import MistakeTree
from ..core.problem import LearningProblem
from ..core.records import Record
from ..core.result import Result
from ..core.step_functions import Profile
from ..core.tree import Tree
from . import (
    covers,
    curves,
    defined_games,
    findings,
    matrices,
    protocols,
    texwords,
    trees,
    witnesses,
    words,
)
from .blocks import MORE, Block, Caption, Note, Options, Row, Table
from .labels import DOLLARS
from .numerals import NUMERALS, Numerals

PICTURED = (FunctionClass, Tree, MistakeTree)


@contextmanager
def setting(variable: ContextVar[Any], value: object) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def describe(value: object, typeset: bool = False, **keywords: Any) -> list[Block]:
    """``typeset`` is for figures, whose titles are formulas."""
    known = [field.name for field in fields(Options)]
    if unknown := keywords.keys() - known:
        raise TypeError(f"there is no option {min(unknown)}; choose from {', '.join(known)}")
    options = Options(**keywords)
    if options.kind and not isinstance(value, FunctionClass if options.kind == "graph" else Result):
        raise ValueError(
            f"kind is {options.kind!r}; 'graph' is for a class, 'proof' and 'table' for a result"
        )
    if not isinstance(value, Displayable | tuple | list):
        raise TypeError(f"{brief(value)} has no picture; give a class, a tree or a result")
    with setting(DOLLARS, options.math):
        blocks = _in_one_form(value, options, typeset)
    pictures: list[Block] = [block for block in blocks if not isinstance(block, Caption)]
    return blocks if options.caption or not pictures else pictures


def _in_one_form(value: Any, options: Options, typeset: bool) -> list[Block]:
    """The blocks, with all their numbers as short fractions or all as decimals."""

    def described(numerals: Numerals | None) -> list[Block]:
        with setting(NUMERALS, numerals):
            if typeset and not options.kind and findings.has_example(value):
                _, *table = _blocks(value.example, options)
                return list(findings.figure(value, table, partial(_witness, options=options)))
            blocks = list(_blocks(value, options))
            if typeset and isinstance(value, Result) and not isinstance(value, Record):
                drawn = value.arguments.get("on") if _has_row(blocks) else None
                blocks[0] = Caption(texwords.statement(value, drawn))
            return blocks

    if typeset and isinstance(value, Profile):
        return described(None)  # its numbers are on the axes
    if isinstance(value, curves.Curve | tuple | list) or hasattr(value, "blocks"):
        return described(None)  # these are tables of answers, which stay exact
    blocks = described(numerals := Numerals())
    if decimals := numerals.as_decimals(options.digits):
        blocks = described(numerals := decimals)
    return [*blocks, Note(ROUNDED)] if numerals.is_rounded else blocks


def _has_row(blocks: list[Block]) -> bool:
    return any(isinstance(block, Row) for block in blocks)


def _blocks(value: object, options: Options) -> Iterator[Block]:
    if isinstance(value, FunctionClass):
        yield Caption(words.summary(value))
        if options.kind == "graph":
            yield from matrices.one_inclusion(value, options)
        else:
            yield from matrices.matrix(value, options)
    elif isinstance(value, LearningProblem):
        yield Caption(words.summary(value))
        yield from matrices.losses(value, options)
    elif isinstance(value, Tree):
        yield from trees.tree(value, options)
    elif isinstance(value, MistakeTree):
        yield from trees.mistake_tree(value, options)
    elif isinstance(value, Record):
        yield from _record(value, options)
    elif isinstance(value, Result):
        yield from _result(value, options)
    elif hasattr(value, "blocks"):  # an analysis, which lives above this folder
        yield from value.blocks()
    else:
        yield from _data(value, options)


def _result(result: Result[Any], options: Options) -> Iterator[Block]:
    yield Caption(words.statement(result))
    if options.kind == "proof":
        if result.proof is None:
            raise ValueError("this result has no proof; solve it with certify=True")
        if result.checker in defined_games.SHAPES:
            yield from defined_games.proof(result, options)
        elif isinstance(result.proof, Strategy):
            yield from trees.learner(result.arguments["F"], result.proof, options)
        else:
            yield from _blocks(result.proof, options)
    else:
        yield from _witness(result, options)


def _witness(result: Result[Any], options: Options) -> Iterator[Block]:
    if result.witness is not None and result.checker in defined_games.SHAPES:
        yield from defined_games.witness(result, options)
    elif result.witness is not None:
        yield from witnesses.in_context(result, options) or _blocks(result.witness, options)


def _record(record: Any, options: Options) -> Iterator[Block]:
    if isinstance(record, curves.Curve):
        yield from curves.rates(record, options)
    elif isinstance(record, protocols.STRATEGIES):
        yield from protocols.strategy(record, options)
    elif isinstance(record, Profile):
        yield from curves.profile(record, options)
    elif isinstance(record, Strategies | SupervisedStrategies):
        yield from trees.game(record, options)
    elif isinstance(record, Shattered) and isinstance(record.points, Tree):
        yield from trees.tree(record.points, options, record.levels)  # type: ignore[arg-type]
        yield trees.LEVELS
    elif getattr(record, "cover", None) is not None and hasattr(record, "on"):
        yield from covers.cover(record.on, record.cover, options)
    elif getattr(record, "evidence", None) is not None and hasattr(record, "minimality"):
        yield from _verdict(record, options)
    else:
        yield from _fields(record, options)


def _verdict(verdict: Any, options: Options) -> Iterator[Block]:
    """The statement and the example, the sides of each comparison, and each value's witness."""
    from ..claims.search.verdicts import MOST_SHOWN, bounds_text

    yield from _fields(verdict, options)
    for comparison in verdict.evidence.comparisons:
        yield Note(f"{comparison}.")
    results = verdict.evidence.quantities
    for text, result in list(results.items())[:MOST_SHOWN]:
        yield Note(bounds_text(text, result))
        yield from _witness(result, options)
    if len(results) > MOST_SHOWN:
        yield Note(f"{MORE} {len(results) - MOST_SHOWN:,} more in .evidence.quantities")


def _fields(record: Record, options: Options) -> Iterator[Block]:
    """Any record: its own summary or else its fields, then the first class or tree in it."""
    parts = words.named_parts(record)
    if type(record).__str__ is not Displayable.__str__:
        yield Caption(parts.get("summary") or str(record))
    else:
        yield Caption(words.kind(record))
        rows = [[name.replace("_", " "), words.word(part, 60)] for name, part in parts.items()]
        if rows:
            yield Table([], rows, prose=True)
    pictured = [part for part in parts.values() if isinstance(part, PICTURED)]
    if pictured:
        yield from _blocks(pictured[0], options)


def _data(value: object, options: Options) -> Iterator[Block]:
    if isinstance(value, tuple | list) and value and all(isinstance(r, Result) for r in value):
        rows = [
            [words.call(result) + words.legend(result), words.bounds(result)] for result in value
        ]
        yield Table(["quantity", "value"], rows, prose=True)
    elif isinstance(value, Mapping) and value:
        items = list(value.items())[: options.rows]
        rows = [[words.word(key), words.word(part, 48)] for key, part in items]
        if len(value) > len(items):
            rows.append([f"{MORE} {len(value) - len(items):,} more", ""])
        yield Table([], rows, prose=True)
    else:
        yield Note(words.word(value, 200))
