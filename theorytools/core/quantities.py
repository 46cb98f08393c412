"""The declaration of a quantity, from which every interface to it follows."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable, Container, Iterable, Iterator
from typing import Any, Concatenate, Generic, TypedDict, TypeVar, Unpack, cast, overload

from .arguments import READERS, snapshot
from .computed import computed_number
from .errors import Undecided, Unfinished
from .hooks import ATLAS_PREFIX, QUANTITY_FOLDERS, hook, load
from .interval import Interval
from .numbers import is_number, rational
from .result import Checker, Result
from .roots import Root
from .run import CURRENT, Run, Stop
from .watchdog import interruptibly

Value = TypeVar("Value")
Part = TypeVar("Part", bound=Callable[..., Any])

SYMMETRIES = {
    "points": "renaming the points, in every argument at once",
    "reverse": "replacing each value v by lo + hi - v at all points (swapping two labels)",
    "flip": "the same replacement at any one point",
    "labels": "any permutation of the labels at any one point",
}
"""What may leave a quantity unchanged. Each of the last three implies the one before."""

_DECLARED: dict[str, Quantity[Any]] = {}

SIDES = ("lower", "upper")

BRIEF_SECONDS = 0.1
"""How long a call with a timeout first tries without a witness. Most calls end within it."""

GRACE_SECONDS = 0.2
"""How late a plain function may be, so that a search that it called can hand back its bounds."""


class Declaration(TypedDict, total=False):
    """The keywords of ``quantity``. ``Quantity`` has an attribute of each name."""

    claim: str | None
    latex: str | None
    symmetries: Iterable[str]
    checker: str | Checker | None
    certifies: Iterable[str] | Callable[..., Iterable[str]]
    always_finite: bool
    monotone: bool
    witness_size: Callable[..., tuple[int, int]] | None
    ignores_copies: bool


class Quantity(Generic[Value]):
    """A function of a class or a problem, with bounds, witnesses and a name in claims.

    Attributes
    ----------
    name, claim, latex
        Its name in Python, its name in claims, and its symbol.
    symmetries
        The keys of ``SYMMETRIES`` that leave it unchanged.
    always_finite
        Whether it has a finite value on every class that it accepts. A SAT search may then skip
        it where it cannot change the answer.
    monotone
        Whether it never rises when a function or a point is dropped.
    witness_size
        For a quantity whose values are whole and at least 0, a function of k >= 1, and of any other
        arguments that it names. It gives ``(functions, points)``: a class with the value k or more
        keeps such a value on some part with at most so many of each.
    ignores_copies
        Whether repeating a point leaves it unchanged.
    builtin
        Whether it is part of this package.
    parameters
        Its ``inspect.Parameter`` objects by name.
    parts
        The optional functions that ``provides`` has attached, by role.
    """

    _read: Container[str] = READERS
    """The parameters that reach its search already read."""

    def __init__(self, function: Callable[..., Any], **declared: Unpack[Declaration]) -> None:
        if unknown := declared.keys() - Declaration.__annotations__.keys():
            known = ", ".join(Declaration.__annotations__)
            raise TypeError(f"a quantity has no option {min(unknown)!r}; choose from {known}")
        functools.update_wrapper(self, function)
        self.name: str = function.__name__
        self.claim = declared.get("claim") or self.name
        self.latex = (
            declared.get("latex") or r"\operatorname{" + self.claim.replace("_", r"\_") + "}"
        )
        self.symmetries = read_symmetries(declared.get("symmetries", ()))
        self.checker = declared.get("checker")
        self.always_finite = declared.get("always_finite", False)
        self.monotone = declared.get("monotone", False)
        self.witness_size = declared.get("witness_size")
        self.ignores_copies = declared.get("ignores_copies", False)
        if not (self.witness_size is None or callable(self.witness_size)):
            raise TypeError("witness_size must be a function of k, as in lambda k: (2**k, k)")
        self.builtin = _is_builtin(function)
        self._declared: Declaration = declared | {"symmetries": sorted(self.symmetries)}
        self.parts: dict[str, Callable[..., Any]] = {}
        self._function = function
        parameters = list(inspect.signature(function).parameters.values())
        self._searches = bool(parameters) and parameters[0].name == "run"
        self.parameters = {p.name: p for p in parameters[self._searches :]}
        for p in self.parameters.values():
            if p.kind not in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY) or p.name in _RESERVED:
                raise TypeError(f"{self.name} cannot have the parameter {p}; use a plain new name")
        self._signature = inspect.Signature(list(self.parameters.values()))
        timeout = inspect.Parameter("timeout", inspect.Parameter.KEYWORD_ONLY, default=None)
        self.__signature__ = inspect.Signature([*self.parameters.values(), timeout])
        self._positional = [n for n, p in self.parameters.items() if p.kind != p.KEYWORD_ONLY]
        self._defaults = {
            n: p.default for n, p in self.parameters.items() if p.default is not p.empty
        }
        self._readers = [
            (n, READERS[n] if n in self._read else snapshot)
            for n in self.parameters
            if self._searches
        ]

    def bind(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """The arguments of a call by name, with defaults filled in and shared ones read."""
        arguments = dict(zip(self._positional, args), **kwargs)
        distinct = len(arguments) == len(args) + len(kwargs)
        if self._defaults:
            arguments = self._defaults | arguments
        if not distinct or arguments.keys() != self.parameters.keys():
            try:
                self._signature.bind(*args, **kwargs)
            except TypeError as error:
                raise TypeError(f"{self.name}({', '.join(self.parameters)}): {error}") from None
        for name, read in self._readers:
            if arguments[name] is not None or self._defaults.get(name, 0) is not None:
                arguments[name] = read(arguments[name])
        return arguments

    def _search(self, run: Run[Value], arguments: dict[str, Any]) -> None:
        outer = CURRENT.get()
        try:
            with run:
                if self._searches:
                    self._function(run, **arguments)
                else:
                    call = functools.partial(self._function, **arguments)
                    _report(run, interruptibly(run, call, GRACE_SECONDS))
        except (Stop, Unfinished):
            pass  # the bounds reported so far stand
        finally:
            # Ctrl-C can land in ``__exit__``, and later calls would inherit this run's deadline.
            CURRENT.set(outer)

    def _ask(
        self, arguments: dict[str, Any], timeout: float | None, target: Any = None
    ) -> Run[Value]:
        """Search for the number alone.

        A call that can run out of time keeps its witness, for ``Unfinished`` to carry. That can
        cost far more than a short search does, so it first tries briefly without.
        """
        run: Run[Value] = Run(self.name, timeout, timeout is not None, target=target)
        if timeout is not None and self._searches and run.remaining() > 20 * BRIEF_SECONDS:
            with run:
                brief_run: Run[Value] = Run(self.name, BRIEF_SECONDS, False, target=target)
                self._search(brief_run, arguments)
            if brief_run.exact or brief_run.settles_target:
                return brief_run
        self._search(run, arguments)
        return run

    def _result(self, run: Run[Value], arguments: dict[str, Any]) -> Result[Value]:
        ordered = {name: arguments[name] for name in self.parameters}
        evidence = run.witness, run.proof, self.checker
        bounds = run.lower, run.upper
        return Result(
            self.name, ordered, *bounds, *evidence, run.tolerance, definition=run.definition
        )

    def __call__(self, *args: Any, timeout: float | None = None, **kwargs: Any) -> Value:
        arguments = self.bind(*args, **kwargs)
        run = self._ask(arguments, timeout)
        if run.tolerance is None and run.lower == run.upper:
            return cast(Value, run.lower)
        return self._result(run, arguments).value

    def solve(
        self, *args: Any, timeout: float | None = None, certify: bool = False, **kwargs: Any
    ) -> Result[Value]:
        """The bounds and evidence. At the timeout it returns what it has proved."""
        arguments = self.bind(*args, **kwargs)
        run: Run[Value] = Run(self.name, timeout, certify=certify)
        self._search(run, arguments)
        return self._result(run, arguments)

    def at_least(self, k: Any, /, *args: Any, timeout: float | None = None, **kwargs: Any) -> bool:
        """Whether the value is at least ``k``. This is often far cheaper than the value."""
        arguments = self.bind(*args, **kwargs)
        run = self._ask(arguments, timeout, rational(k, "k"))
        if hasattr(run.lower, "free_symbols"):  # sympy's own comparisons can be wrong
            import sympy

            relation = sympy.Ge(run.lower, sympy.Rational(run.target), evaluate=False)
            return bool(hook("evaluate")(relation))
        if run.settles_target:
            return bool(run.lower >= run.target)
        result = self._result(run, arguments)
        raise Undecided(f"{result.value} has {k} inside; give a smaller tolerance")

    def witnesses(self, *args: Any, timeout: float | None = None, **kwargs: Any) -> Iterator[Any]:
        """Every optimal witness. If time runs out before the last, it raises ``Unfinished``."""
        if "witnesses" not in self.parts:
            raise TypeError(f"{self.name} does not list its witnesses; .solve(...) gives one")
        return self._witnesses(Run(self.name, timeout), self.bind(*args, **kwargs))

    def _witnesses(self, run: Run[Value], arguments: dict[str, Any]) -> Iterator[Any]:
        self._search(run, arguments)
        result = self._result(run, arguments)
        listing = self.parts["witnesses"](run, result.value, **arguments)
        while True:
            # The run is current only while it works, not while the caller holds a witness.
            with run:
                try:
                    witness = next(listing)
                except StopIteration:
                    return
                except Stop:
                    raise Unfinished(result) from None
            yield witness

    def certifies(self, *args: Any, **kwargs: Any) -> set[str]:
        """The sides, out of "lower" and "upper", that ``certify=True`` proves for these arguments.

        They are declared as a list, or as a function of the arguments. By default they are both
        if there is a checker, and else none.
        """
        sides = self._declared.get("certifies", SIDES if self.checker else ())
        return set(sides(**self.bind(*args, **kwargs)) if callable(sides) else sides)

    def profile(self, *args: Any, **kwargs: Any) -> Any:
        """The whole step function of the scale. Give every argument but ``scale``."""
        return hook("profile")(self, *args, **kwargs)

    def provides(self, role: str) -> Callable[[Part], Part]:
        """Attach an optional part, as a decorator. The roles are:

        ``"witnesses"``
            ``(run, value, **arguments)`` yields every optimal witness.
        ``"batch"``
            ``(batch, **other_arguments)`` returns the value on each class of a ``ClassBatch`` as
            an array of integers or bools, or None to have the classes passed one by one.
            Classes that the array masks are passed one by one.
        ``"breakpoints"``
            The scales at which the value may change, for ``profile``.
        ``"encoding"``
            Clauses about an unknown class, for SAT synthesis.
        ``"symmetries"``
            ``(pool, **other_arguments)`` returns the symmetries that leave the value unchanged on
            every subclass of ``pool``, which has all the functions of a space.
        ``"definition"``
            ``(**arguments)`` returns the table that a result of ``tt.define`` carries.
        """

        def attach(part: Part) -> Part:
            self.parts[role] = part
            return part

        return attach

    def __reduce__(self) -> Any:
        module = sys.modules.get(self.__module__)
        if self.__module__ != "__main__" and getattr(module, self.name, None) is self:
            return self.name
        # A quantity from a script or a notebook travels to worker processes by value.
        return _declare, (self._function, self._declared, type(self)), {"parts": self.parts}

    def __repr__(self) -> str:
        return f"<quantity {self.name}({', '.join(self.parameters)})>"


_RESERVED = ("timeout", "certify")


def read_symmetries(names: Iterable[str]) -> frozenset[str]:
    """The named symmetries and those that they imply."""
    chosen = {names} if isinstance(names, str) else set(names)
    if unknown := chosen - SYMMETRIES.keys():
        raise ValueError(f"there is no symmetry {min(unknown)!r}; choose from {list(SYMMETRIES)}")
    for stronger, weaker in (("labels", "flip"), ("flip", "reverse")):
        if stronger in chosen:
            chosen.add(weaker)
    return frozenset(chosen)


def _report(run: Run[Any], value: Any) -> None:
    """Take the return value of a plain function as its search's report."""
    if isinstance(value, Result):
        run.lower, run.upper, run.tolerance = value.lower, value.upper, value.tolerance
        run.witness, run.proof = value.witness, value.proof
    elif (
        is_number(value)
        or isinstance(value, Interval | Root)
        or getattr(value, "is_number", 0) is True
    ):
        run.exactly(value if isinstance(value, bool) else computed_number(value, run.name))
    else:
        raise TypeError(f"{run.name} returned {value!r}; return a number, Interval or Result")


def _is_builtin(function: Callable[..., Any]) -> bool:
    return (function.__module__ or "").startswith("theorytools.")


def _declare(
    function: Callable[..., Any], declared: Declaration, kind: type[Quantity[Any]] = Quantity
) -> Quantity[Any]:
    made = kind(function, **declared)
    register(made)
    return made


def register(declared: Quantity[Any]) -> None:
    """Make it what its names mean in claims."""
    _DECLARED.pop(declared.name, None)  # the latest of several with one name in claims wins
    _DECLARED[declared.name] = declared


def withdraw(quantities: Iterable[Quantity[Any]]) -> None:
    """Undo ``register``."""
    for declared in quantities:
        _DECLARED.pop(declared.name, None)


@overload
def quantity(function: Callable[..., Value], /) -> Quantity[Value]: ...
@overload
def quantity(**declared: Unpack[Declaration]) -> _Decorator: ...
def quantity(function: Callable[..., Any] | None = None, /, **declared: Unpack[Declaration]) -> Any:
    """Declare a quantity, so that it works in claims and has ``.solve`` and ``.at_least``.

    The function either returns its value, or takes a ``Run`` named ``run`` first and reports
    bounds to that. ``checker(result, **arguments)`` returns the ``(lower, upper)`` that the
    result's evidence proves, with None for a side that has none. ``Quantity`` explains the other
    keywords: ``claim``, ``latex``, ``symmetries``, ``certifies``, ``always_finite``,
    ``monotone``, ``witness_size`` and ``ignores_copies``.

    >>> @quantity(symmetries=["points"])
    ... def heaviest_row(F):
    ...     return max(sum(row) for row in F)
    >>> heaviest_row(tt.FunctionClass(["011", "100"]))
    2
    """
    decorator = _Decorator(declared)
    return decorator if function is None else decorator(function)


class _Decorator:
    def __init__(self, declared: Declaration) -> None:
        self.declared = declared

    @overload
    def __call__(
        self, function: Callable[Concatenate[Run[Value], ...], None]
    ) -> Quantity[Value]: ...
    @overload
    def __call__(self, function: Callable[..., Value]) -> Quantity[Value]: ...
    def __call__(self, function: Callable[..., Any]) -> Quantity[Any]:
        require_new_name(function, self.declared)
        return _declare(function, self.declared)


def require_new_name(function: Callable[..., Any], declared: Declaration) -> None:
    if not _is_builtin(function):
        for name in (function.__name__, declared.get("claim")):
            known = find_quantity(name) if name else None
            if known is not None and known.builtin:
                raise ValueError(f"{name} is already a built-in quantity; choose another name")


def _loading() -> Iterator[None]:
    """Import the built-in quantities, pausing before each public name and after the last."""
    for folder in QUANTITY_FOLDERS:
        package = load(folder)
        for name in package.__all__:
            yield
            getattr(package, name)
    yield


def loaded_quantity(name: str) -> Quantity[Any] | None:
    """The quantity with this name in Python or in claims, among those declared so far."""
    latest_first = reversed(list(_DECLARED.values()))
    return next((q for q in latest_first if name in (q.name, q.claim)), None)


def find_quantity(name: str) -> Quantity[Any] | None:
    """The quantity with this name in Python or in claims. It imports no more than it must."""
    for _ in _loading():
        if (declared := loaded_quantity(name)) is not None:
            return declared
    if name.startswith(ATLAS_PREFIX):
        return getattr(load("atlas.definitions"), name, None)
    return None


def all_quantities() -> list[Quantity[Any]]:
    """Every declared quantity, built in or a user's, by name."""
    for _ in _loading():
        pass
    return sorted(_DECLARED.values(), key=lambda declared: declared.name)
