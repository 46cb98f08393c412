"""Making an ordinary ``Quantity`` of a definition."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from ..core.batch import ClassBatch
from ..core.errors import TooLarge
from ..core.function_class import FunctionClass
from ..core.numbers import is_number, rational
from ..core.quantities import Declaration, Quantity, register, require_new_name
from ..core.records import Record
from ..core.run import Run
from ..core.watchdog import interruptibly
from .batches import pool_of
from .own_nodes import is_one_loop_over_functions
from .symmetries import table_symmetries
from .tables import Table, functions_of, tabulate

SYMMETRY_BYTES = 1 << 23
"""A larger table is not tested for symmetries, since the test comes before a search's clock."""

MOST_OWNERS = 1 << 8
"""A table of every function's own nodes is quadratic in size, so it is made for at most so many."""


class DefinedQuantity(Quantity[Any]):
    """A quantity from ``tt.define``. Its search sets ``run.definition``, for its checker to read.

    A parameter means what the definition makes of it, whatever its name. A number is made exact,
    and so is a numeral, unless it is the name of a point or a label.
    """

    _read = ("F",)

    def bind(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        arguments = super().bind(*args, **kwargs)
        return _exact(arguments["F"], arguments)


def _exact(F: FunctionClass | ClassBatch, arguments: Mapping[str, Any]) -> dict[str, Any]:
    def read(value: Any) -> Any:
        if not is_number(value) or isinstance(value, bool | np.bool_):
            return value
        is_name = isinstance(value, str) and value in (*F.labels, *getattr(F, "points", ()))
        return (
            value if is_name or value in (math.inf, -math.inf) else rational(value, "a parameter")
        )

    return {name: read(value) for name, value in arguments.items()}


def _as_in_a_call(
    part: Callable[..., Any], defaults: Mapping[str, Any], /, F: Any, **arguments: Any
) -> Any:
    """A part must see the arguments that the search would, or it speaks of another definition."""
    return part(F, **_exact(F, {**defaults, **arguments}))


class _Search:
    """``search(run, F, **arguments)``, with the name and the signature that a quantity reads."""

    __slots__ = ("__dict__", "search")

    def __init__(
        self, search: Callable[..., None], like: Any, parameters: Iterable[inspect.Parameter]
    ) -> None:
        self.search = search
        self.__name__ = self.__qualname__ = like.__name__
        self.__module__, self.__doc__ = like.__module__, like.__doc__
        if inspect.isfunction(like):
            self.__wrapped__ = like  # which is how doctest and ``inspect`` find its source
        first = [
            inspect.Parameter(n, inspect.Parameter.POSITIONAL_OR_KEYWORD) for n in ("run", "F")
        ]
        self.__signature__ = inspect.Signature([*first, *parameters])

    def __call__(self, run: Run[Any], **arguments: Any) -> None:
        self.search(run, **arguments)


def declare(
    like: Any,
    parameters: Iterable[inspect.Parameter],
    search: Callable[..., None],
    parts: Mapping[str, Callable[..., Any]],
    **declared: Unpack[Declaration],
) -> Quantity[Any]:
    """The quantity of F and these parameters that ``search(run, F, **arguments)`` finds.

    It takes its ``__name__``, ``__module__`` and ``__doc__`` from ``like``. ``search`` and the
    ``parts`` go to worker processes, so make them of module-level functions and ``partial``.
    A part takes a class or a batch first.
    """
    function = _Search(search, like, parameters)
    require_new_name(function, declared)
    made = DefinedQuantity(function, **declared)
    defaults = {p.name: p.default for p in made.parameters.values() if p.default is not p.empty}
    made.parts |= {role: partial(_as_in_a_call, part, defaults) for role, part in parts.items()}
    register(made)
    return made


@dataclass(frozen=True)
class Shape:
    """What a shape that is described by nodes and sides does with a table.

    Attributes
    ----------
    name
        Also the tag of its checker in ``checkers.families.SHAPES``, unless ``declared`` has one.
    search
        ``(run, table)`` reports bounds and evidence for the class ``table.F``.
    batch
        ``(table, places, starts)`` gives the values for many classes, as a quantity's ``"batch"``
        part does. Class i has the functions ``places[starts[i]:starts[i + 1]]`` of ``table.F``.
    declared
        Defaults for the keywords of ``tt.quantity``.
    shortcut
        ``(run, F, nodes)`` may answer without a table, and then returns None. Else it returns the
        nodes, with those that it has read put back.
    """

    name: str
    search: Callable[[Run[Any], Table], None]
    batch: Callable[[Table, np.ndarray, np.ndarray], np.ndarray | None] | None = None
    declared: Declaration = field(default_factory=Declaration)
    shortcut: Callable[[Run[Any], FunctionClass, Any], Any] | None = None


@dataclass(frozen=True)
class Description:
    """A shape, and the user's function that yields its nodes.

    ``takes_functions`` says that the nodes depend on the class. Then there is no encoding, and
    there are batches and derived symmetries only if each function has its own nodes.
    """

    shape: Shape
    function: Callable[..., Any]
    takes_functions: bool

    def table(self, F: FunctionClass, **arguments: Any) -> Table:
        return self._table(F, arguments)

    def _table(
        self, F: FunctionClass, arguments: Mapping[str, Any], most_bytes: int | None = None
    ) -> Table:
        return tabulate(self.function.__name__, F, self._nodes(F, arguments), most_bytes)

    def _nodes(self, F: FunctionClass, arguments: Mapping[str, Any]) -> Any:
        given = dict(arguments)
        if self.takes_functions:
            given["functions"] = functions_of(F)
        return self.function(F.points, F.labels, **given)

    def _for_subclasses(
        self, pool: FunctionClass, arguments: Mapping[str, Any], most_bytes: int | None = None
    ) -> Table:
        """One table that serves every subclass of the pool."""
        if not self.takes_functions:
            return self._table(pool, arguments, most_bytes)
        if len(pool) > MOST_OWNERS:
            raise TooLarge(f"there are more than {MOST_OWNERS} functions")
        owners = []

        def nodes() -> Iterator[Any]:
            for owner, h in enumerate(functions_of(pool)):
                for node in self.function(pool.points, pool.labels, functions=(h,), **arguments):
                    owners.append(owner)
                    yield node

        table = tabulate(self.function.__name__, pool, nodes(), most_bytes)
        return replace(table, owners=tuple(owners))

    def definition(self, F: FunctionClass, **arguments: Any) -> Record:
        return self._table(F, arguments).definition

    def search(self, run: Run[Any], F: FunctionClass, **arguments: Any) -> None:
        nodes = interruptibly(run, partial(self._nodes, F, arguments))
        if self.shape.shortcut and isinstance(nodes, Iterator | list):
            nodes = self.shape.shortcut(run, F, nodes)
            if nodes is None:
                return
        table = interruptibly(run, partial(tabulate, self.function.__name__, F, nodes))
        run.definition = table.definition
        self.shape.search(run, table)

    def batch(self, batch: ClassBatch, /, **arguments: Any) -> np.ndarray | None:
        assert self.shape.batch is not None
        pool, places = pool_of(batch)
        try:
            table = self._for_subclasses(pool, arguments)
        except Exception:  # the search reports it, if it reaches a class on which that happens
            return None
        try:
            return self.shape.batch(table, places, batch.starts)
        except TooLarge:
            return None

    def symmetries(self, pool: FunctionClass, /, **arguments: Any) -> frozenset[str]:
        try:
            return table_symmetries(self._for_subclasses(pool, arguments, SYMMETRY_BYTES))
        except Exception:  # the search reports it, if it reaches a class on which that happens
            return frozenset()


def define(shape: Shape, function: Callable[..., Any] | None, declared: Declaration) -> Any:
    """The quantity that ``function`` describes, or if that is None a decorator that makes it."""
    if function is None:
        return partial(define, shape, declared=declared)
    if not callable(function) or not hasattr(function, "__name__"):
        raise TypeError(f"tt.define.{shape.name} decorates a function; give options by keyword")
    name, parameters = function.__name__, list(inspect.signature(function).parameters.values())
    own = [p for p in parameters[2:] if p.name != "functions"]
    leading = [p for p in parameters[:2] if p.kind != p.KEYWORD_ONLY and p.name != "functions"]
    if len(leading) < 2 or any(p.name in ("F", "run") for p in own):
        raise TypeError(
            f"{name} must take the points and the labels first, and no F or run; write "
            f"def {name}(points, labels, ...), with a parameter `functions` if it needs the class"
        )
    if "checker" in declared:
        raise TypeError(f"tt.define.{shape.name} has its own checker; leave checker= out")
    description = Description(shape, function, len(own) < len(parameters) - 2)
    parts: dict[str, Callable[..., Any]] = {"definition": description.definition}
    if not description.takes_functions:
        parts["table"] = description.table
    if not description.takes_functions or is_one_loop_over_functions(function):
        if shape.batch is not None:
            parts["batch"] = description.batch
        if "symmetries" not in declared:
            parts["symmetries"] = description.symmetries
        elif not (description.takes_functions or function.__module__.startswith("theorytools.")):
            raise TypeError(f"the symmetries of {name} are derived from its table; leave them out")
    options = Declaration(checker=shape.name) | shape.declared | declared
    return declare(function, own, description.search, parts, **options)
