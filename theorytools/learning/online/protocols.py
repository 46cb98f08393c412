"""Online protocols from the literature, each stated with ``tt.define.protocol``."""

from collections.abc import Iterable
from operator import ne
from typing import Any

from ...core.errors import brief
from ...core.labels import Label, label_order, read_label_among
from ...define.protocols.declaration import protocol

Labels = tuple[Label, ...]


@protocol(claim="apple_tasting", latex=r"\operatorname{AT}")
def apple_tasting_mistakes(labels: Labels) -> dict[str, Any]:
    """The fewest mistakes of a learner that sees the label only when it predicts the larger one.

    The protocol is from Helmbold, Littlestone and Long, "Apple tasting".

    >>> apple_tasting_mistakes(tt.classes.singletons(3), rounds=2, randomized=True)
    Fraction(9, 10)
    """
    if len(labels) > 2:
        raise ValueError(
            f"apple tasting needs two labels, not {len(labels)}; merge some with F.map"
        )
    return {"loss": ne, "feedback": lambda a, y: y if a == labels[-1] else None}


@protocol(claim="set_valued", latex=r"\operatorname{SV}")
def set_valued_mistakes(labels: Labels, sets: Iterable[Iterable[Label]]) -> dict[str, Any]:
    """The fewest guesses outside the set of correct labels, which is one of ``sets``.

    The set is shown after the guess, and in the realisable game it has the target's label. The
    protocol is from Raman, Subedi and Tewari, "Online learning with set-valued feedback".

    >>> set_valued_mistakes(tt.FunctionClass(["0", "1", "2"]), [(0, 1), (0, 2), (1, 2)])
    2
    """
    if not isinstance(sets, tuple | list | set | frozenset) or not sets:
        raise TypeError(f"sets is {brief(sets)}; give a list of sets of labels")
    outcomes = [frozenset(read_label_among(y, labels) for y in members) for members in sets]
    guesses = sorted(set(labels).union(*outcomes), key=label_order)
    return {"actions": guesses, "outcomes": outcomes, "loss": lambda a, y: a not in y}


@protocol(latex=r"\operatorname{TR}", randomized=True, realizable=False, order="announced")
def transductive_regret(labels: Labels) -> dict[str, Any]:
    """The least expected regret in mistakes, if the whole sequence of points is shown first.

    It is the agnostic game of Hanneke, Moran and Shafer, "A trichotomy for transductive online
    learning".

    >>> transductive_regret(tt.classes.thresholds(3), rounds=2)
    Fraction(3, 4)
    """
    return {"loss": ne}
