"""Recognising a definition in which each function of the class brings its own nodes.

Such a definition is one loop ``for h in functions``, so the nodes of a class are those of its
members. One table then serves every class in a space, if it says which function owns each node.
No number of trial calls could show this of every class, so it is read from the source.
"""

import ast
import inspect
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

# With these, one pass of the loop could end the others, or see what they left behind.
_ACROSS_PASSES = ast.Break, ast.Return, ast.Try, ast.TryStar, ast.With, ast.Global, ast.Nonlocal


def is_one_loop_over_functions(function: Callable[..., Any]) -> bool:
    """Whether it yields for a class what it yields for each member alone, if those calls succeed.

    Nothing comes before the loop, so every local variable starts unbound. A call on h alone that
    succeeds has therefore read none before setting it, and does the same after any other passes.
    """
    if (source := _source_of(function)) is None:
        return False
    match source.body if ast.get_docstring(source) is None else source.body[1:]:
        case [ast.For(iter=ast.Name("functions"), orelse=[]) as loop]:
            parts = list(ast.walk(loop))
        case [ast.Return(ast.GeneratorExp(_, [ast.comprehension(_, ast.Name("functions")), *_]))]:
            parts = list(ast.walk(source.body[-1]))[1:]
        case _:
            return False
    names = [part for part in parts if isinstance(part, ast.Name)]
    assigned = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    return (
        sum(name.id == "functions" for name in names) == 1
        and assigned.isdisjoint(inspect.signature(function).parameters)
        and not any(isinstance(part, _ACROSS_PASSES) for part in parts)
    )


def _source_of(function: Callable[..., Any]) -> ast.FunctionDef | None:
    """None unless the source can be found and still compiles to this very code."""
    if not inspect.isfunction(function):
        return None
    code = function.__code__
    try:
        module = ast.parse("".join(inspect.findsource(code)[0]))
        compiled = compile(module, code.co_filename, "exec", dont_inherit=True)
    except (OSError, SyntaxError):
        return None
    if code not in _nested(compiled):
        return None
    by_place = {
        (part.name, min([part.lineno, *(d.lineno for d in part.decorator_list)])): part
        for part in ast.walk(module)
        if isinstance(part, ast.FunctionDef)
    }
    return by_place.get((code.co_name, code.co_firstlineno))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
