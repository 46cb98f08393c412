"""Writers for weak and strong packing numbers on a given tree."""

from collections.abc import Sequence

from ..checkers.covering import Norm, On
from ..checkers.packing import Sample
from ..core.function_class import FunctionClass
from ..core.result import Result
from ..core.roots import Scale
from ..encodings.bitsets import members
from . import sat
from .document import Bounds, Fact, Theorem
from .grid import Grid, booleans
from .syntax import rows, term


def weak_packing_number(
    theorem: Theorem, result: Result[int], F: FunctionClass, on: On, scale: Scale, p: Norm
) -> Bounds:
    theorem.use("definitions/weak_packings", "checkers/weak_packings")
    grid = Grid(theorem, theorem.real_class(F), F, on, scale, p)
    attained = limit = None
    if (packing := result.witness) is not None:
        chosen = term(grid.numbers(packing.functions))
        own = theorem.data("paths", "List (List Bool)", rows(map(booleans, _paths(grid, result))))
        attained = Fact(len(packing), f"{grid.fits}.hasWeakPacking {chosen} {own} {theorem.decide}")
    if result.proof is not None:
        most = result.proof.bound
        order, refutation, checked = _at_most(grid, list(grid.routes), most)
        data = f"{len(F)} {order} {_routes(grid)} {refutation}"
        limit = Fact(most, f"{grid.fits}.weakPacking_le {data} {theorem.decide} {checked}")
    return Bounds(f"HasWeakPacking {grid.arguments}", True, attained, limit)


def strong_packing_number(
    theorem: Theorem, result: Result[int], F: FunctionClass, on: On, scale: Scale, p: Norm
) -> Bounds:
    theorem.use("definitions/strong_packings", "checkers/strong_packings")
    grid = Grid(theorem, theorem.real_class(F), F, on, scale, p)
    attained = limit = None
    if (packing := result.witness) is not None:
        chosen = term(grid.numbers(packing.functions))
        path = term(booleans([*_paths(grid, result), (1,) * grid.z.depth][0]))
        proof = f"{grid.fits}.hasStrongPacking {chosen} {path} {theorem.decide}"
        attained = Fact(len(packing), proof)
    if result.proof is not None:
        most, cases = result.proof.bound, ""
        for route in grid.routes:
            order, refutation, checked = _at_most(grid, [route], most)
            points = term(grid.columns(route))
            cases += f"\n    .cons {points} {order} {refutation} {theorem.decide} {checked} <|"
        data = f"{len(F)} {_routes(grid)}"
        limit = Fact(most, f"{grid.fits}.strongPacking_le {data} {theorem.decide} ({cases} .nil)")
    return Bounds(f"HasStrongPacking {grid.arguments}", True, attained, limit)


def _routes(grid: Grid) -> str:
    routes = rows(map(grid.columns, grid.routes))
    return grid.theorem.data("routes", f"List (List {grid.point})", routes)


def _paths(grid: Grid, result: Result[int]) -> Sequence[Sequence[int]]:
    """A path for each function of the witness. One that names none has them looked for."""
    if result.witness.paths:
        return result.witness.paths
    chosen = grid.numbers(result.witness.functions)
    everyone = sum(1 << i for i in chosen)
    alone = {
        signs: [i for i in chosen if close[i] & everyone == 1 << i]
        for close, signs in zip(map(grid.close_on, grid.routes), grid.routes.values())
    }
    best_first = sorted(alone, key=lambda signs: -len(alone[signs]))
    return [next(signs for signs in best_first if i in alone[signs]) for i in chosen]


def _at_most(grid: Grid, routes: Sequence[Sample], most: int) -> tuple[str, str, str]:
    """An order for the counter, and a refutation of ``Grid.packing`` with one function more."""
    size, close = len(grid.F), [grid.close_on(route) for route in routes]
    clauses: dict[str, list[sat.Literal]] = {}
    for i in range(size):
        alone = [(True, e + 1, i) for e in range(len(routes))]
        clauses[f".somewhere {i}"] = [(False, 0, i), *alone]
        for e, near in enumerate(close):
            for j in members(near[i] & ~(1 << i)):
                clauses[f".excludes {e} {i} {j}"] = [(False, e + 1, i), (False, 0, j)]
    order = sat.counting_order(size, (near for table in close for near in table))
    counted = sat.at_least(clauses, order, most + 1)
    name, checked, _ = sat.refutation(grid.theorem, "Sat.Counted Metric.Packed", counted, size + 1)
    return term(order), name, checked
