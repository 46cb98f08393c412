"""Which quantities an analysis asks for, in which groups, and at which depths and scales."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from ..core.function_class import FunctionClass
from ..core.numbers import Rational, lowest
from ..core.quantities import Quantity, all_quantities, find_quantity
from ..core.roots import read_scale
from ..display.calls import call_text

DEPTHS = (1, 2, 3)
"""Samples and trees first differ at depth 2, and past 3 the worst tree is seldom quick to find."""

SINGLE_DEPTH = 2
SIZES = ("on", "n", "rounds", "depth")


class Call(NamedTuple):
    """A quantity with its arguments. If it has a scale and is given none, it means the profile."""

    quantity: Quantity[Any]
    arguments: dict[str, Any]

    @property
    def is_profile(self) -> bool:
        scale = self.quantity.parameters.get("scale")
        return scale is not None and scale.default is scale.empty and "scale" not in self.arguments

    @property
    def title(self) -> str:
        return call_text(self.quantity.name, self.arguments)


class Line(NamedTuple):
    """Calls that differ only in their depth."""

    group: str
    title: str
    calls: tuple[Call, ...]


def plan(
    subjects: Sequence[Any],
    scale: Any = None,
    depth: int | None = None,
    only: Sequence[str] | None = None,
    everything: bool = False,
) -> list[list[Line]]:
    """The lines for each class or problem. All get the same scales, so that they compare."""
    scale = None if scale is None else read_scale(scale)
    classes = [F for F in subjects if isinstance(F, FunctionClass)]
    numeric = [F for F in classes if F.is_numeric and len(F.labels) > 1]
    scales = _cover_scales(numeric) if scale is None else [scale]
    gap = _least_gap(numeric) if scale is None and numeric else scale
    depths = DEPTHS if depth is None else (depth,)
    plans = []
    for subject in subjects:
        is_class = isinstance(subject, FunctionClass)
        known = {"F" if is_class else "problem": subject}
        known |= dict.fromkeys(SIZES, SINGLE_DEPTH if depth is None else depth)
        # On a binary class a scale tells nothing new, so it is chosen only for named quantities.
        has_scales = is_class and subject.is_numeric and (only is not None or not subject.is_binary)
        if scale is not None or (gap and has_scales):
            known["scale"] = gap
        if only is not None:
            plans.append(list(_one_call_each("", map(_named, only), known, insist=True)))
            continue
        lines = list(_main(subject, scale, scales, depths)) if is_class else []
        if everything or not is_class:
            listed = {line.calls[0].quantity.name for line in lines}
            others = sorted((q for q in all_quantities() if q.name not in listed), key=_needs)
            lines += _one_call_each("Other quantities" if is_class else "", others, known)
        plans.append(lines)
    return plans


def _main(
    F: FunctionClass, scale: Any, scales: Sequence[Any], depths: Sequence[int]
) -> Iterator[Line]:
    """The quantities of Sridharan's chapters 3 and 4. The survey drops any that do not apply."""
    listed = ", ".join(map(str, depths))

    def lines(group: str, names: str, sizes: Sequence[int] = (), **given: Any) -> Iterator[Line]:
        for q in map(_named, names.split()):
            arguments = [{"F": F, "on": n, **given} for n in sizes] or [{"F": F, **given}]
            yield Line(group, call_text(q.name, given), tuple(Call(q, a) for a in arguments))

    two_labels = len(F.labels) <= 2
    yield from lines("Dimensions", "vc ldim" if two_labels else "")
    if F.is_numeric:
        yield from lines("Dimensions", "fat seq_fat", **({} if scale is None else {"scale": scale}))
    elif not two_labels:
        yield from lines("Dimensions", "natarajan multiclass_ldim")
    group = f"Covers, on the worst sample or tree of size {listed}"
    yield from lines(group, "growth zero_cover", depths)
    if not F.is_numeric:
        return
    for alpha in scales:
        yield from lines(group, "cover seq_cover", depths, scale=alpha)
    group = f"Packings, on the worst sample or tree of size {listed}"
    for alpha in scales:
        yield from lines(group, "packing weak_packing strong_packing", depths, scale=alpha)
    group = f"Rademacher complexities, on the worst sample or tree of size {listed}"
    yield from lines(group, "rademacher seq_rademacher", depths)


def halving_scales(width: Rational) -> list[Rational]:
    """The three largest powers of two up to half of a positive width."""
    half = Fraction(width, 2)
    power = Fraction(2) ** (half.numerator.bit_length() - half.denominator.bit_length())
    if power > half:
        power /= 2
    return [lowest(power), lowest(power / 2), lowest(power / 4)]


def _cover_scales(classes: Sequence[FunctionClass]) -> list[Rational]:
    """About a quarter and an eighth of the range of values. At half of it, one tree covers all."""
    if not classes:
        return []
    _, coarse, fine = halving_scales(max(F.labels[-1] - F.labels[0] for F in classes))
    # Below half of the least gap, every cover is a 0-cover.
    return [coarse, fine] if 2 * fine >= _least_gap(classes) else [coarse]


def _least_gap(classes: Sequence[FunctionClass]) -> Any:
    return min(b - a for F in classes for a, b in pairwise(F.labels))


def _one_call_each(
    group: str, quantities: Any, known: dict[str, Any], insist: bool = False
) -> Iterator[Line]:
    """A line for each quantity that needs no more than the subject, a scale and a size."""
    subject = next(iter(known))
    for q in quantities:
        needed = required(q)
        if lacking := [name for name in needed if name not in known]:
            if insist:
                raise ValueError(f"{q.claim} needs {lacking[0]}; use `theorytools compute`")
        elif needed[:1] == [subject]:
            call = Call(q, {name: known[name] for name in needed})
            yield Line(group, call.title, (call,))


def required(q: Quantity[Any]) -> list[str]:
    return [name for name, p in q.parameters.items() if p.default is p.empty]


def _needs(q: Quantity[Any]) -> int:
    return len(required(q))


def _named(name: str) -> Quantity[Any]:
    if (found := find_quantity(name.strip())) is None:
        raise ValueError(f"there is no quantity {name}; `theorytools list quantities` shows them")
    return found
