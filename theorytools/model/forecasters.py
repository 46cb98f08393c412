"""A class read as forecasters: each label is a distribution over the outcomes 0, 1, ..."""

from typing import Any

from ..core.arguments import require_total
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import Label
from ..core.numbers import Rational, is_number, probabilities, rational
from .protocols import Setting, read_setting


def read_forecasts(
    F: FunctionClass, rounds: int | None, order: Any
) -> tuple[list[tuple[Rational, ...]], Setting]:
    """The chances that each label gives to the outcomes, and the order of the points."""
    require_total(F, "the log loss")
    if not len(F) or not F.points:
        raise ValueError("the log loss needs a function and a point; give a class that has both")
    forecasts = list(map(_forecast, F.labels))
    if len(set(map(len, forecasts))) > 1:
        raise ValueError("the labels differ in their number of outcomes; pad them with 0")
    return forecasts, read_setting(F, rounds, False, False, order)


def _forecast(label: Label) -> tuple[Rational, ...]:
    if isinstance(label, tuple):
        return tuple(probabilities(dict(enumerate(label)), f"the label {brief(label)}").values())
    if not is_number(label) or not 0 <= (chance := rational(label)) <= 1:
        raise ValueError(
            f"the label {brief(label)} is not a forecast; give the chance of the outcome 1, from 0 "
            "to 1, or a tuple with the chance of each outcome"
        )
    return 1 - chance, chance
