"""Proposing the inequalities between quantities, and trying to refute each before it is shown."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from .. import atlas
from ..claims.language.binding import as_text
from ..claims.search.query import read_query
from ..claims.spaces.kinds import AllClasses, ClassSpace, RandomSpace, SubclassSpace, classes
from ..core.errors import TooLarge, brief
from ..core.function_class import FunctionClass
from ..core.hooks import ATLAS_PREFIX
from ..core.labels import STAR, Label, label_set
from ..core.quantities import Quantity
from ..core.run import Run, Stop
from . import placing, samples
from .hull import convex_hull
from .library import Library, resolved
from .linear import Inequality, irredundant
from .relations import Conjectures
from .samples import Sample
from .trials import Trial, Trials

MAX_QUANTITIES = 128
DEFAULT_POINTS = 4
BESIDE_THE_ATLAS = ("eluder", "hollow_star", "dual_vc")
"""The census has these too, though the atlas's database does not."""

SECONDS_TO_ATTACK, SECONDS_TO_MINIMISE = 1.0, 3.0
"""For one inequality."""
MOST_SECONDS_TO_SEARCH = 10.0
"""For each of three steps: the hard members of the catalogue, the searches against all
inequalities, and those for smaller counterexamples. With a long timeout it is a sixth of that."""


def conjecture(
    quantities: Any, over: Any = None, where: Any = None, timeout: float | None = 60
) -> Conjectures:
    """The linear inequalities between some quantities: theorems, conjectures and refuted ones.

    The candidates are ``a <= b`` for each pair, and the facets of the convex hull of the values
    on ``over``. Each is then tried on larger classes with the same labels.

    Parameters
    ----------
    quantities
        A list of quantities, claim text or sympy expressions, or a dict of them by name. One alone,
        not in a list, is placed among the parameters of the atlas.
    over
        A finite space or a list of non-empty classes. By default, every binary class on at most
        4 points.
    where
        A premise, which the larger classes must meet too.
    timeout
        What there was no time for is listed in the answer's ``notes``.

    >>> R = conjecture(["vc", "ldim"], tt.spaces.classes(max_points=3), timeout=20)
    >>> R["vc", "ldim"].status, R["ldim", "vc"].status, len(R["ldim", "vc"].counterexample)
    ('theorem', 'refuted', 4)
    """
    named, focus = _read_quantities(quantities)
    if over is None and focus is None:
        over = classes(max_points=DEFAULT_POINTS)
    with Run[Any]("conjecture", timeout) as run:
        search = _Search(run, named, over, where, focus)
        search.propose()
        search.refute()
        return search.conclusion()


def from_census(quantities: Any) -> Conjectures:
    """The pairs alone, tried only on the census. One quantity alone is placed in the atlas."""
    named, focus = _read_quantities(quantities)
    with Run[Any]("atlas") as run:
        search = _Search(run, named, None, None, focus)
        search.seconds = MOST_SECONDS_TO_SEARCH
        search.trials.try_census(run, search.seconds)
        search.trials.close_gaps(run)
        search.look_up()
        search.deduce(run)
        if focus is None:  # a placing shows no counterexample
            search.minimise(run)
        return search.conclusion()


def _known() -> dict[str, str]:
    """The parameters of the atlas, once each. One that is built in has its name in claims."""
    names: dict[str, str] = {}
    for name, text in (*atlas.parameters.items(), *zip(BESIDE_THE_ATLAS, BESIDE_THE_ATLAS)):
        names.setdefault(text, name if ATLAS_PREFIX in text or " " in text else text)
    return {name: text for text, name in names.items()}


def _read_quantities(given: Any) -> tuple[dict[str, str], str | None]:
    """The text of each by name, and the name of one that was given alone."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        (name, text), *_ = _named([given]).items()
        others = {k: v for k, v in _known().items() if k != name and v != text}
        return {name: text, **others}, name
    listed = given if isinstance(given, Mapping) else list(islice(given, MAX_QUANTITIES + 1))
    if len(listed) > MAX_QUANTITIES:
        raise TooLarge(f"there are more than {MAX_QUANTITIES} quantities; give fewer")
    if len(named := _named(listed)) < 2:
        raise ValueError(
            "give at least two different quantities; or one alone, not in a list, to place it "
            "among the parameters of the atlas"
        )
    return named, None


def _named(given: Any) -> dict[str, str]:
    named = {}
    for name, quantity in (
        given.items() if isinstance(given, Mapping) else ((None, q) for q in given)
    ):
        if not isinstance(text := as_text(quantity), str):
            raise TypeError(
                f"a quantity is {brief(quantity)}; give claim text or a sympy expression, or "
                "declare a Python function with @tt.quantity"
            )
        name = text if name is None else str(name)
        try:
            resolved(text)
        except ValueError:
            if text not in atlas.parameters or isinstance(quantity, Quantity):
                raise
            text = atlas.parameters[text]
        named[name] = text
    return named


class _Search:
    """The steps of one call. Each gets a share of the time that is left."""

    def __init__(
        self, run: Run[Any], named: Mapping[str, str], over: Any, where: Any, focus: str | None
    ) -> None:
        self.run, self.named, self.focus = run, named, focus
        self.notes: list[str] = []
        self.first: Sample | None = None
        self.scope: str | None = None
        self.minimality: str | None = None
        self.facets: list[Inequality] | None = None
        self.seconds = max(MOST_SECONDS_TO_SEARCH, run.remaining() / 6)
        values: Sequence[Label] = (0, 1)
        if over is not None:
            values = self._survey(over, where)
        self.trials = trials = Trials(named, values, where, focus)
        self.library = Library(trials.nodes, values, trials.premise)

    @contextmanager
    def step(self, share: float, what: str) -> Iterator[Run[Any]]:
        try:
            with Run[Any](self.run.name, share * self.run.remaining()) as run:
                yield run
        except Stop:
            self.notes.append(f"Time ran out while {what}.")
        except TooLarge as error:
            self.notes.append(f"There was no room for {what}: {error}.")

    def _survey(self, over: Any, where: Any) -> Sequence[Label]:
        """Compute the values on ``over``. Returns the labels of its classes."""
        if isinstance(over, AllClasses):
            raise ValueError(
                "classes() has no end; give it max_points=, as larger ones are tried too"
            )
        text = "(" + "".join(f"({text}), " for text in self.named.values()) + ")"
        query = read_query("tabulate", text, over, where, {})
        if query.over != "F":
            raise TypeError("over has learning problems; give classes")
        # The labels are those of every class, not only of the first with each vector of values.
        used: set[Label] = set()

        def noted(F: FunctionClass) -> FunctionClass:
            if not len(F):
                raise ValueError(
                    "over has the empty class, on which published statements may fail; leave it out"
                )
            used.update(F.labels, [STAR] if F.is_partial else [])
            return F

        if query.stream is not None:
            query = replace(query, stream=map(noted, query.stream))
        elif isinstance(over, SubclassSpace):
            noted(over.F)
        elif isinstance(query.ranges["F"], tuple):
            list(map(noted, query.ranges["F"]))
        with Run[Any](self.run.name, self.run.remaining() / 2) as run:
            self.first, complete = samples.survey(run, query, len(self.named))
        self.scope = query.scope() if complete else f"some of {query.scope()}"
        if query.where is not None:
            self.scope += f" where {query.where.title}"
        if not complete:
            self.notes.append(
                "Part of the space was left out: time ran out, or a quantity had no value."
            )
        elif not self.first.classes:
            raise ValueError(
                f"there is no class among {self.scope}; widen the space or the premise"
            )
        elif query.is_ordered:
            is_whole = isinstance(over, ClassSpace) and over == classes(
                values=over.values, max_points=over.points[-1]
            )
            self.minimality = "proved" if is_whole else "over"
        if isinstance(space := over.within if isinstance(over, RandomSpace) else over, ClassSpace):
            return space.values
        labels = label_set(used)
        labels = (0, 1) if set(labels) <= {0, 1} else labels
        return (*labels, STAR) if STAR in used else labels

    def propose(self) -> None:
        trials, first = self.trials, self.first
        if first is None or not first.classes:
            return
        if self.focus is None:
            with self.step(0.3, "finding the convex hull, so only pairs were tried") as run:
                self.facets = _facets(run, first)
                trials.of |= {facet: Trial() for facet in self.facets}
        trials.remember(first)
        trials.try_sample(None, first)
        for inequality, trial in trials.of.items():
            if trial.counterexample is not None:
                # A smaller class on which it could not be decided may be a counterexample too.
                earlier = first.outcomes(inequality)[: first.classes.index(trial.counterexample)]
                trial.minimality = None if samples.UNKNOWN in earlier else self.minimality

    def look_up(self) -> None:
        """Find the theorems among those that stand."""
        for inequality in self.trials.standing():
            self.run.tick()
            self.trials.of[inequality].sources = self.library.sources(self.run, inequality)

    def deduce(self, run: Run[Any]) -> None:
        if self.focus is not None:
            placing.deduce(self.trials, run, self.library)

    def refute(self) -> None:
        trials = self.trials
        with self.step(0.4, "trying the census") as run:
            trials.try_census(run)
        with self.step(0.3, "looking for theorems"):
            self.look_up()
        catalogue = samples.catalogue(trials.values)
        with self.step(0.6, "trying the catalogue") as run:
            trials.try_classes(run, catalogue, samples.QUICK)
        with self.step(0.3, "trying products, unions and random classes") as run:
            trials.try_classes(run, samples.composite_and_random(trials.values), samples.QUICK)
        with (
            suppress(Stop),
            Run[Any]("conjecture", min(self.seconds, 0.4 * self.run.remaining())) as run,
        ):
            trials.try_classes(run, catalogue)
        with self.step(0.6, "searching for counterexamples") as run:
            self._attack(run)
        with self.step(0.3, "trying each counterexample on the other quantities") as run:
            trials.close_gaps(run)
        with self.step(0.5, "applying the theorems to the counterexamples") as run:
            self.deduce(run)
        with self.step(0.6, "making the counterexamples smaller") as run:
            self.minimise(run)

    def minimise(self, run: Run[Any]) -> None:
        with suppress(Stop), Run[Any](run.name, min(self.seconds, run.remaining() / 2)) as some:
            self.trials.sweep(some)
        waiting = self.trials.not_least()
        with Run[Any](run.name, self.seconds) as some:
            for place, inequality in enumerate(waiting):
                run.tick()
                share = 2 * some.remaining() / (len(waiting) - place + 1)
                self.trials.minimise(inequality, min(SECONDS_TO_MINIMISE, share))

    def _attack(self, run: Run[Any]) -> None:
        """Search against those that imply the rest. When one falls, others take its place."""
        self.deduce(run)
        trials, attacked = self.trials, set()
        points = max(
            (len(F.points) for F in (self.first.classes if self.first else ())),
            default=DEFAULT_POINTS,
        )
        until = max(0.0, run.remaining() - self.seconds) if run.remaining() < float("inf") else None
        while waiting := [
            x
            for x in self._basis(run, trials.standing())
            if x not in attacked and not trials.of[x].is_theorem
        ]:
            for place, inequality in enumerate(waiting):
                run.tick()
                attacked.add(inequality)
                seconds = SECONDS_TO_ATTACK
                if until is not None:
                    left = max(run.remaining() - until, run.remaining() / 8)
                    seconds = min(seconds, 0.8 * left / (len(waiting) - place))
                if trials.of[inequality].counterexample is not None:
                    continue
                if len(inequality.terms) == 1:
                    trials.settle(run, inequality, seconds)
                else:
                    trials.attack(run, inequality, points, seconds)

    def _basis(self, run: Run[Any], standing: list[Inequality]) -> list[Inequality]:
        """These, without those that the rest imply. Theorems are kept by preference."""
        if self.focus is not None:
            return placing.nearest(self.trials, set(standing))
        standing.sort(key=lambda x: (len(x.terms), not self.trials.of[x].is_theorem, x.simplicity))
        return irredundant(run, standing)

    def conclusion(self) -> Conjectures:
        trials, basis = self.trials, []
        if self.first is not None or self.focus is not None:
            with self.step(1, "dropping the inequalities that others imply") as run:
                # One that is unknown is not shown, so it must not stand for those that it implies.
                known = {x for x, trial in trials.of.items() if trial.is_theorem or trial.was_tried}
                basis = self._basis(run, [x for x in trials.standing() if x in known])
        relations = {x: trials.relation(x, self.scope, self.first) for x in trials.of}
        names = trials.names
        return Conjectures(
            dict(self.named),
            {(names[a], names[b]): relations[x] for (a, b), x in trials.pairs.items()},
            None if self.facets is None else tuple(relations[x] for x in self.facets),
            tuple(relations[x] for x in basis),
            self.focus,
            tuple(self.notes),
        )


def _facets(run: Run[Any], sample: Sample) -> list[Inequality]:
    """Of the hull of the quantities that are rational and finite on every class of the sample."""
    kept = [i for i, column in enumerate(sample.columns) if all(map(samples.is_rational, column))]
    if not kept:
        return []
    hull = convex_hull(run, list(zip(*(sample.columns[i] for i in kept))))
    vectors = [*hull.facets, *hull.equations, *(tuple(-c for c in v) for v in hull.equations)]
    found = (Inequality.of({i: -c for i, c in zip(kept, v[1:])}, v[0]) for v in vectors)
    return sorted(found, key=lambda inequality: inequality.simplicity)
