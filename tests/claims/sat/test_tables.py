"""The table as the unknown: its encodings against known classes, its searches against sweeps."""

from dataclasses import replace
from itertools import combinations

import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.support.oracles import shattering
from theorytools.claims.sat.table_encodings import class_of, encoding_of
from theorytools.claims.search.verdicts import TableProof
from theorytools.core.run import Run
from theorytools.encodings import table_shapes
from theorytools.encodings.formula import Formula
from theorytools.encodings.unknown_class import Circuit
from theorytools.encodings.unknown_table import ChosenTable, Placement, UnknownTable
from theorytools.solvers.sat import Solver

classes = tt.spaces.classes

BINARY, THREE = (0, 1), (0, 1, 2)
PARTIAL, PARTIAL_THREE = (0, 1, tt.STAR), (0, 1, 2, tt.STAR)
TEACHING = ["td", "td_min", "rtd", "star", "hollow_star"]
TERMS = {
    BINARY: ["size", "vc", "ldim", "threshold", "dual_vc", *TEACHING],
    THREE: ["size", "fat(1)", "fat(2)", "seq_fat(1)", "natarajan", "multiclass_ldim", *TEACHING],
    PARTIAL: ["size", "vc", "ldim", "dual_vc"],
}


def allows(encoding, pool, rows, k, at_least):
    """Whether the bound's clauses and lemmas can be satisfied by a table of these rows."""
    formula = Formula()
    shape = len(rows), len(pool.points), len(pool.labels), pool.letters
    table = UnknownTable.blank(Circuit(formula, list), *shape)
    for cells, row in zip(table.cells, rows):
        formula.clauses += [[cell[code]] for cell, code in zip(cells, row)]
    lemmas = encoding.at_least(table, k, Placement()) if at_least else encoding.below(table, k)
    with Solver(formula) as solver:
        while (model := solver.solve(Run())) is not None:
            broken = list(lemmas.broken(ChosenTable(rows, model))) if lemmas else []
            if not broken:
                return True
            for lemma in broken:
                lemmas.add(lemma)
    return False


def require_both_bounds(q, values, count=8, **arguments):
    for rng in seeds(count):
        (pool,) = classes(rng.randint(1, 4), values).pools()
        rows = [tuple(rng.choices(pool.code_range, k=len(pool.points))) for _ in range(12)]
        rows = rows[: rng.randint(1, 12)]
        value = q(class_of(pool, rows), **arguments)
        encoding = encoding_of((q, tuple(arguments.items())), pool)
        most = 3 if encoding.most is None else encoding.most
        assert value <= most or encoding.most is None
        for k in range(1, min(value + 1, most) + 1):
            assert allows(encoding, pool, rows, k, True) == (value >= k), (rows, k)
            assert allows(encoding, pool, rows, k, False) == (value < k), (rows, k)
            assert value < k or len(set(rows)) >= encoding.least_rows(k)


@pytest.mark.parametrize(
    ("q", "values", "arguments"),
    [
        *(
            (q, v, {})
            for q in (tt.vc_dimension, tt.littlestone_dimension)
            for v in (BINARY, PARTIAL)
        ),
        (tt.dual_vc_dimension, BINARY, {}),
        (tt.dual_vc_dimension, PARTIAL, {}),
        (tt.threshold_dimension, BINARY, {}),
        (tt.is_ample, BINARY, {}),
        (tt.natarajan_dimension, THREE, {}),
        (tt.multiclass_littlestone_dimension, THREE, {}),
        (tt.fat_shattering_dimension, PARTIAL_THREE, {"scale": 1}),
        (tt.sequential_fat_shattering_dimension, (0, 1, 2, 3), {"scale": 2}),
        (tt.sequential_fat_shattering_dimension, PARTIAL_THREE, {"scale": 1}),
        *(
            (q, values, {})
            for values in (BINARY, THREE)
            for q in (
                tt.star_number,
                tt.hollow_star_number,
                tt.teaching_dimension,
                tt.best_case_teaching_dimension,
                tt.recursive_teaching_dimension,
            )
        ),
    ],
    ids=lambda value: getattr(value, "claim", None),
)
def test_each_bound_allows_just_the_classes_that_meet_it(q, values, arguments, monkeypatch):
    require_both_bounds(q, values, **arguments)
    monkeypatch.setattr(table_shapes, "WRITTEN_OUT", 0)
    require_both_bounds(q, values, 4, **arguments)


def test_each_shape_of_definition_has_both_bounds():
    @tt.define.tree
    def three_ways(points, labels):
        for x in points:
            yield [{x: y} for y in labels]

    @tt.define.tree
    def overlapping(points, labels):
        for x, z in combinations(points, 2):
            yield [{x: 0}, {z: {1, 2}}, {x: 1, z: 0}]

    @tt.define.shattering
    def one_against_the_rest(points, labels):
        for x in points:
            for y in labels:
                yield [{x: y}, {x: set(labels) - {y}}]

    @tt.define.shattering
    def agreeing_pairs(points, labels):
        for x, z in combinations(points, 2):
            yield [{x: 0, z: 0}, {x: 1}]

    def neighbours(d):
        return [[int(x in (i, (i + 1) % d)) for x in range(d)] for i in range(d)]

    patterns = [tt.define.pattern(neighbours, flips=flips) for flips in (False, True)]
    for q in [three_ways, overlapping, one_against_the_rest, agreeing_pairs, *patterns]:
        for values in (BINARY, PARTIAL_THREE):
            require_both_bounds(q, values, 6)
    for name in ("three_ways", "agreeing_pairs", "neighbours"):
        for condition in (f"{name} >= 2 and vc <= 1", f"{name} < ldim"):
            swept, solved = (tt.find(condition, classes(3), method=m) for m in ("sweep", "table"))
            assert len(swept.example or ()) == len(solved.example or ())


def random_condition(rng, values):
    def atom():
        if values == BINARY and rng.random() < 0.15:
            return rng.choice(["", "not "]) + rng.choice(["is_ample", "is_maximum"])
        term, other = rng.sample(TERMS[values], 2)
        other = rng.choice([other, f"{other} + 1", *["1", "2", "2", "3"] * 2])
        return f"{term} {rng.choice(['<', '<=', '==', '!=', '>=', '>'])} {other}"

    forms = ["{} and {}", "{} and {} and {}", "{} and ({} or {})", "{} and not ({} and {})"]
    return rng.choice(forms).format(atom(), atom(), atom())


def test_a_sweep_and_both_forms_agree_on_status_and_least_size():
    seen = set()
    for rng in seeds(40):
        values = rng.choice([BINARY, BINARY, THREE, PARTIAL])
        points = rng.randint(2, 4) if values == BINARY else 2
        space = classes(values=values, max_points=points, max_size=8 if points == 4 else None)
        condition = random_condition(rng, values)
        swept = tt.find(condition, space, method="sweep")
        seen.add(swept.status)
        for method in ("sat", "table"):
            solved = tt.find(condition, space, method=method, certify=points < 4)
            assert solved.status == swept.status, (condition, space)
            if swept.status == "found":
                assert solved.minimality == "proved", (condition, space)
                assert solved.example.codes.shape == swept.example.codes.shape, (condition, space)
            elif points < 4:
                assert solved.verify() == {"exhaustion"}
    assert seen == {"found", "none"}


def test_optima_and_claims_without_an_encoding_agree_with_a_sweep():
    for goal, text, where in [
        (tt.maximize, "size", "vc <= 1"),
        (tt.maximize, "ldim / vc", None),
        (tt.minimize, "size + star", "rtd >= 2"),
        (tt.maximize, "eluder", "ldim <= 1"),
        (tt.maximize, "ldim", "not (1 / (vc - 1) > 0 and ldim > 2)"),
    ]:
        swept = goal(text, classes(3), where, method="sweep")
        solved = goal(text, classes(3), where, method="table", certify=True)
        assert (solved.value, solved.verify()) == (swept.value, {"lower", "upper"})
    assert tt.check("1 / vc > 0", classes(3), method="table").status == "unknown"
    assert tt.check("vc < 9", classes(3), "ldim > 3", method="table").status == "unknown"


def test_a_class_on_dozens_of_points():
    found = tt.find("vc == 1 and ldim == 4", classes(15), method="sat")
    rows = list(found.example)
    assert (shattering.vc(rows, 15), shattering.littlestone(rows, 15), len(rows)) == (1, 4, 16)
    assert found.minimality == "proved"
    assert tt.find("threshold <= 2 and ldim >= 4", classes(40), method="sat").status == "none"


def test_the_limits_on_size_are_kept():
    for size in (3, 4, 7):
        found = tt.find("vc == 1", classes(9, size=size), method="table")
        assert len(found.example) == size
    assert tt.find("ldim >= 3", classes(20, max_size=7), method="table").status == "none"
    with pytest.raises(ValueError, match="one class"):
        tt.find("vc == 1", tt.spaces.subclasses(tt.classes.cube(2)), method="table")


def test_a_damaged_proof_is_refused(monkeypatch):
    monkeypatch.setattr(table_shapes, "WRITTEN_OUT", 0)
    verdict = tt.find("vc <= 1 and ldim >= 3", classes(5), method="table", certify=True)
    assert verdict.verify() == {"exhaustion"}
    (stage,) = verdict.proof.stages
    (box,) = stage.boxes
    too_few = [(0, pair[:1]) for pair in combinations(range(5), 2)]
    for boxes in [
        (),
        (replace(box, lemmas=box.lemmas[:1]),),
        (replace(box, lemmas=(*box.lemmas, *too_few)),),
        (replace(box, lemmas=(*box.lemmas, (0, (1, 1)))),),
        (replace(box, attempt=99),),
        (replace(box, excluded=(tt.classes.thresholds(5),)),),
    ]:
        proof = replace(verdict.proof, stages=(TableProof(stage.cases, boxes),))
        with pytest.raises(tt.CertificateError):
            replace(verdict, proof=proof).verify()
