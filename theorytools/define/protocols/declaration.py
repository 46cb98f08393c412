"""``tt.define.protocol``: a quantity from a loss and a feedback."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from ...core.batch import ClassBatch
from ...core.errors import TooLarge, brief
from ...core.function_class import FunctionClass
from ...core.labels import Label
from ...core.run import Run
from ...core.watchdog import interruptibly
from ...model.protocols import (
    ProtocolAdversary,
    ProtocolTable,
    RandomAdversary,
    Setting,
    read_setting,
)
from ..declaration import declare
from ..symmetries import symmetries_of
from . import deterministic, randomized
from .game import Game, scores_of
from .tables import respects, tabulate

RULES = ("loss", "actions", "feedback", "outcomes")
SETTING = {"rounds": None, "randomized": False, "realizable": True, "order": "adaptive"}
MOST_ROUNDS = 100_000


def protocol(name: str | Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """The minimax total loss of an online protocol, as a quantity.

    In each round the adversary shows a point x and picks an outcome y. The learner takes an action
    a, pays ``loss(a, y)``, and sees only ``feedback(a, y)``. The quantity is called as
    ``(F, rounds=None, randomized=False, realizable=True, order="adaptive")``. If ``realizable``, y
    is f(x) for a fixed and secret f in F. If not, y is free, and the value is the regret against
    the best f, which acts f(x). ``order`` may be "announced", or a sequence of points.

    The witness is the adversary's strategy, and the proof is a learner that can be played.

    Parameters
    ----------
    name
        The quantity's name. As a decorator, ``protocol`` takes a function of the labels and of any
        parameters of its own, which returns the next four keywords as a dict.
    loss, feedback
        Functions of a and y. The feedback is y by default.
    actions
        A sequence, or a function of the labels. By default they are the labels.
    outcomes
        The same for y, if it is not a label. A target f then allows each y with loss(f(x), y) = 0.
    rounds, randomized, realizable, order
        Other defaults for the call.
    claim, latex
        As for ``tt.quantity``.

    >>> apple = tt.define.protocol(
    ...     "apple", loss=lambda a, y: a != y, feedback=lambda a, y: y if a == 1 else None
    ... )
    >>> apple(tt.classes.singletons(2), rounds=2, randomized=True)
    Fraction(2, 3)
    """
    if name is None:
        return partial(protocol, **options)
    rules = {key: options.pop(key) for key in RULES if key in options}
    defaults = {key: options.pop(key, default) for key, default in SETTING.items()}
    if fixed := options.keys() & {"checker", "symmetries"}:
        raise TypeError(f"a protocol has its own checker and symmetries; leave {min(fixed)}= out")
    own: list[inspect.Parameter] = []
    if isinstance(name, str):
        if not name.isidentifier():
            raise ValueError(f"the name is {brief(name)}; give one that a variable could have")
        like: Any = SimpleNamespace(
            __name__=name, __module__="__main__", __doc__="The value of an online protocol."
        )
        # An iterator could be read only once, and there is a table for each set of labels.
        rules = {key: tuple(v) if isinstance(v, Iterator) else v for key, v in rules.items()}
        description = _Description(name, partial(_constant, _checked(name, rules)), defaults)
    elif callable(name) and not rules:
        like, own = name, list(inspect.signature(name).parameters.values())[1:]
        if taken := {p.name for p in own} & {"F", "run", *SETTING}:
            raise TypeError(f"{like.__name__} cannot have a parameter {min(taken)}; rename it")
        description = _Description(like.__name__, name, defaults)
    else:
        raise TypeError("give a name and loss=..., or decorate a function that returns them")
    keyword_only = any(p.kind == p.KEYWORD_ONLY for p in own)
    kind = (
        inspect.Parameter.KEYWORD_ONLY if keyword_only else inspect.Parameter.POSITIONAL_OR_KEYWORD
    )
    parameters = [*own, *(inspect.Parameter(key, kind, default=v) for key, v in defaults.items())]
    parts: dict[str, Callable[..., Any]] = {
        "definition": description.definition,
        "batch": description.batch,
        "symmetries": description.symmetries,
    }
    names_points = not isinstance(defaults["order"], str)
    options |= {"checker": "protocol", "symmetries": [] if names_points else ["points"]}
    return declare(like, parameters, description.search, parts, **options)


def _constant(rules: Mapping[str, Any], labels: object) -> Mapping[str, Any]:
    return rules


def _checked(name: str, rules: Any) -> Mapping[str, Any]:
    if not isinstance(rules, Mapping) or rules.keys() - RULES:
        raise TypeError(f"{name} returned {brief(rules)}; return a dict with keys from {RULES}")
    if not callable(rules.get("loss")):
        raise TypeError(f"{name} needs a loss; give loss=lambda a, y: ...")
    if not (rules.get("feedback") is None or callable(rules["feedback"])):
        raise TypeError(f"the feedback of {name} is not a function; give feedback=lambda a, y: ...")
    return rules


@dataclass(frozen=True)
class _Description:
    """``rules(labels, **parameters)`` gives the keywords of ``tabulate``."""

    name: str
    rules: Callable[..., Any]
    defaults: Mapping[str, Any]

    def _read(
        self, F: FunctionClass, arguments: Mapping[str, Any]
    ) -> tuple[ProtocolTable, Setting]:
        setting = read_setting(F, *(arguments.get(key, v) for key, v in self.defaults.items()))
        return self._table(F.labels, arguments), setting

    def _table(self, labels: tuple[Label, ...], arguments: Mapping[str, Any]) -> ProtocolTable:
        own = {key: value for key, value in arguments.items() if key not in SETTING}
        return tabulate(self.name, labels, **_checked(self.name, self.rules(labels, **own)))

    def definition(self, F: FunctionClass, **arguments: Any) -> ProtocolTable:
        return self._table(F.labels, arguments)

    def search(self, run: Run[Any], F: FunctionClass, **arguments: Any) -> None:
        table, setting = interruptibly(run, partial(self._read, F, arguments))
        run.definition = table
        if (setting.rounds or 0) > MOST_ROUNDS:
            raise TooLarge(f"rounds is {brief(setting.rounds)}, and the limit is {MOST_ROUNDS:,}")
        _solve(run, Game(table, F, setting))

    def batch(self, batch: ClassBatch, /, **arguments: Any) -> np.ndarray | None:
        try:
            table, setting = self._read(batch.member(0), arguments)
            if (setting.rounds or 0) > MOST_ROUNDS:
                return None
            return deterministic.batch_values(batch, scores_of(table, setting.realizable), setting)
        except (TooLarge, ValueError):
            return None  # the search reports it, for the class on which it happens

    def symmetries(self, pool: FunctionClass, /, **arguments: Any) -> frozenset[str]:
        try:
            table, setting = self._read(pool, arguments)
            labels = list(range(len(pool.labels)))
            reverse, swap, cycle = (
                respects(table, image, setting.realizable)
                for image in (
                    labels[::-1],
                    [*labels[1::-1], *labels[2:]],
                    [*labels[1:], *labels[:1]],
                )
            )
        except Exception:  # the search reports it
            return frozenset()
        kept = {"points"} if setting.sequence is None else set()
        if reverse:
            kept |= {"reverse", "flip"}
        if swap and cycle:
            kept.add("labels")
        return symmetries_of(pool, lambda image: True) & kept


def _solve(run: Run[Any], game: Game) -> None:
    setting, scores = game.setting, game.scores
    if setting.rounds == 0 or not game.targets(game.stage).any():
        return run.exactly(0)
    if setting.rounds is None:
        if scores.least < 0:
            raise ValueError(f"{run.name} has a loss below 0, so it needs a horizon; give rounds=")
        one_outcome = all(len(own) <= 1 for own in scores.own)
        if setting.randomized and not (scores.reveals and one_outcome):
            raise ValueError(
                f"a randomised learner of {run.name} needs a horizon, unless the feedback is the "
                "target's label; give rounds="
            )
        if game.repeated is not None:
            return run.exactly(math.inf, game.repeated)
    lower, upper = game.bounds
    sequence = game.announcement(game.first_announcement())
    idle = (
        RandomAdversary(((1, None, None),), (), sequence)
        if setting.randomized
        else ProtocolAdversary((), sequence)
    )
    run.bound_below(game.value(lower), idle)
    run.bound_above(game.value(upper))
    (randomized if setting.randomized else deterministic).search(run, game)
