"""Calls that between them make every quantity compile its searches.

A kernel is compiled for the types of its arguments, which only a call supplies. Small and large
inputs take different searches, so there are some of each. Their answers are not needed.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from .. import classes
from ..claims import check, find, spaces
from ..core.errors import TooLarge
from ..core.function_class import FunctionClass
from ..core.quantities import all_quantities
from ..runtime.first_calls import INTERPRETING
from .plan import plan, required

SECONDS_FOR_A_CALL = 0.15
"""Enough to reach a search's later stages and its threads. Compiling does not count."""


def warm_up() -> Iterator[str]:
    """Yields the name of each stage as it ends."""
    rng = np.random.default_rng(0)
    samples = {
        "small binary classes": classes.intervals(5),
        "small real-valued classes": classes.lipschitz(3, 3),
        "large binary classes": FunctionClass(rng.integers(0, 2, (300, 24))),
        "symmetric classes": classes.intervals(24),
        "large real-valued classes": FunctionClass(rng.integers(0, 9, (70, 8))),
        "classes with many values": FunctionClass(rng.integers(0, 1000, (40, 6))),
        "smooth classes": classes.lipschitz(6, 6),
        "sparse classes": FunctionClass((rng.random((1500, 1500)) < 0.003).astype(np.int8)),
    }
    only = {"smooth classes": ["seq_fat"], "sparse classes": ["vc", "ldim"]}
    with INTERPRETING.suspended():
        for stage, F in samples.items():
            _call_each(F, only.get(stage))
            yield stage
        for space in (spaces.classes(points=3), spaces.classes(points=2, values=(0, 1, 2))):
            for q in all_quantities():
                if "batch" in q.parts and required(q) in (["F"], ["F", "scale"]):
                    call = f"{q.claim}(1)" if "scale" in required(q) else q.claim
                    with suppress(ValueError):  # it does not apply to these classes
                        check(f"{call} >= -1", space)
        yield "sweeps over all small classes"
        find("vc <= 2 and ldim >= 6", spaces.classes(points=12), method="table")
        yield "searches for a class"


def _call_each(F: FunctionClass, only: list[str] | None) -> None:
    scale = None if F.is_binary else (F.labels[-1] - F.labels[0]) // 4 or 1
    [lines] = plan([F], scale, 3, only, everything=True)
    for call in (call for line in lines for call in line.calls if not call.is_profile):
        q = call.quantity
        for variant in ({}, {"p": 1}, {"p": 2}, {"on": 2}, {"scale": scale}, {"rounds": 3}):
            if variant.keys() <= q.parameters.keys() and None not in variant.values():
                with suppress(ValueError, TooLarge):  # it does not apply to this class
                    q.solve(**call.arguments | variant, timeout=SECONDS_FOR_A_CALL)
