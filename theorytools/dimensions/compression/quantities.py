"""The least size of a sample compression scheme.

Sizes are tried from 0 up. A *compression set* is what a scheme keeps of a sample. A size is refuted
by counting, if some points have more samples than compression sets, or else by SAT with
counterexample-guided refinement (CEGAR): a sample gets its clauses only once some attempt has
failed on it. Each formula is part of the full one, so if it is unsatisfiable there is no scheme.
A local search, which is far better at finding schemes, takes turns with SAT.
"""

import math
from dataclasses import replace
from typing import Any

from ...checkers.compression import NoScheme, Scheme
from ...core.arguments import read_flag, require_total
from ...core.config import require_memory
from ...core.function_class import FunctionClass
from ...core.quantities import quantity
from ...core.run import Run
from ...encodings.schemes import Schemes
from ...solvers.turns import Turns, first_answer, idle
from ..symmetry_breaking import break_symmetries_later
from .samples import RealisableSamples, Reconstruction, Rule

NEW_SAMPLES = 200
"""A round of SAT adds this many failed samples, and a quarter as many as the formula has."""

LOCAL_SEARCH_AFTER = 20_000
"""The work, in microseconds, that SAT has to itself. So a small class needs no compiled code."""

NEXT_SIZE_AFTER = 3_000_000
"""Once a size has taken so much work, a scheme of the next size is sought too, as a bound."""


@quantity(
    claim="compression",
    latex=r"\operatorname{SC}",
    symmetries=("points", "labels"),
    checker="compression",
)
def compression_size(
    run: Run[Any], F: FunctionClass, labelled: bool = True, proper: bool = False
) -> None:
    """The least k such that every realisable sample can be rebuilt from k of its examples or fewer.

    A scheme maps each kept set to one function, which must agree with the whole sample (Floyd
    and Warmuth, "Sample compression, learnability, and the Vapnik-Chervonenkis dimension"). The
    set has no order and no side information. With ``labelled=False`` only its points are kept,
    and with ``proper=True`` the function must be in F. The value is ``math.inf`` if there is no
    scheme, and -1 for the empty class. The witness is a ``Scheme``; the proof is a ``NoScheme``.

    >>> F = tt.classes.warmuth()
    >>> compression_size(F), compression_size(F, labelled=False)
    (2, 3)
    """
    labelled, proper = read_flag(labelled, "labelled"), read_flag(proper, "proper")
    require_total(F, "compression_size")
    if not len(F):
        return run.exactly(-1)
    run.bound_below(0)
    if labelled:
        # Keep examples until the rule that rebuilds is right. A majority vote halves the
        # functions that are left each time, and any rule loses one function and one point.
        run.bound_above(min(len(F.points), len(F) - 1 if proper else len(F).bit_length() - 1))
    samples = RealisableSamples(run, F, labelled, proper)
    size = 0 if run.target is None else min(run.next_question() - 1, len(F.points))
    proof = NoScheme(-1, ())
    while run.lower < math.inf and (not run.exact or (run.wants_witness and run.witness is None)):
        answer = _scheme_or_proof(run, F, samples, size)
        if not isinstance(answer, NoScheme):
            run.bound_above(size, _scheme(F, answer, labelled))
            break
        proof, size = answer, size + 1
        run.bound_below(size if size <= len(F.points) else math.inf)
    if run.certify and proof.crowded is None:
        from ...solvers.sat import refutation

        proof = replace(proof, refutation=refutation(run, proof.formula(F, labelled, proper)))
    run.proof = proof if run.certify else None


def _scheme_or_proof(
    run: Run[Any], F: FunctionClass, samples: RealisableSamples, size: int
) -> Reconstruction | NoScheme:
    """A scheme of this size, or else a proof that lacks at most its refutation."""
    if (columns := samples.too_many(size)) is not None:
        return NoScheme(size, tuple(F.points[x] for x in columns))
    rules: list[Rule] = [min, max] if samples.proper else [min, max, _majority]
    for rule in rules if samples.labelled else ():  # they often work for classes with structure
        if samples.all_served(rebuilt := samples.guess(size, rule)):
            return rebuilt
    schemes = Schemes(F, size, samples.labelled, samples.proper)

    def locally(size: int, after: int) -> Turns[Reconstruction]:
        yield after
        from .local_search import local_search

        return (yield from local_search(samples, size))

    def next_size() -> Turns[Any]:
        if run.target is None and size < min(run.upper - 1, len(F.points)):
            rebuilt = yield from locally(size + 1, NEXT_SIZE_AFTER)
            run.bound_above(size + 1, _scheme(F, rebuilt, samples.labelled))
        yield from idle()

    answer: Reconstruction | NoScheme = first_answer(
        run,
        _by_sat(run, samples, schemes),
        locally(size, LOCAL_SEARCH_AFTER),
        break_symmetries_later(run, F, schemes.break_symmetry),
        next_size(),
    )
    return answer


def _majority(rows: list[list[int]]) -> list[int]:
    return [max(sorted(set(column)), key=column.count) for column in zip(*rows)]


def _by_sat(
    run: Run[Any], samples: RealisableSamples, schemes: Schemes
) -> Turns[Reconstruction | NoScheme]:
    from ...solvers.sat import Solver

    rebuilt: Reconstruction = {}
    with Solver(schemes.formula) as solver:
        while failed := samples.unserved(rebuilt, NEW_SAMPLES + len(schemes.samples) // 4):
            yield samples.work(rebuilt)
            for sample in failed:
                schemes.serve(sample)
                require_memory(400 * len(schemes.formula.clauses), "the clauses for a scheme")
                run.tick()
            if (model := (yield from solver.solve_in_turns(run))) is None:
                symmetries = tuple(schemes.symmetries)
                return NoScheme(schemes.size, None, tuple(schemes.samples), symmetries=symmetries)
            for kept, value in schemes.values.items():
                rebuilt[kept] = [y for (_, y), literal in value.items() if literal in model]
    return rebuilt


def _scheme(F: FunctionClass, rebuilt: Reconstruction, labelled: bool) -> Scheme:
    def named(item: Any) -> Any:
        return (F.points[item[0]], F.labels[item[1]]) if labelled else F.points[item]

    listed = (
        (tuple(map(named, kept)), tuple(F.labels[y] for y in rebuilt[kept]))
        for kept in sorted(rebuilt, key=lambda kept: (len(kept), kept))
    )
    return Scheme(F.points, bool(labelled), tuple(listed))
