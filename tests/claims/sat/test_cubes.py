"""Formulas cut into cubes: the same answers, one proof, and a checkpoint that resumes."""

import json
from concurrent.futures import Executor, Future
from itertools import product

import pytest

import theorytools as tt
from tests.support.cases import seeds
from theorytools.checkers.lrat import require_refutation
from theorytools.claims.sat import table_search
from theorytools.claims.search import cube_workers
from theorytools.core.run import Run
from theorytools.encodings.formula import Formula
from theorytools.encodings.lrat import joined
from theorytools.solvers import cubes, sat

classes = tt.spaces.classes
NONE = "vc <= 1 and ldim >= 3", classes(5)


class AtOnce(Executor):
    def __init__(self):
        self.answers = []

    def submit(self, task, *arguments):
        self.answers.append(task(*arguments))
        future = Future()
        future.set_result(self.answers[-1])
        return future


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(cube_workers, "CONFLICTS_IF_ASKED", 0)
    monkeypatch.setattr(cube_workers, "CONFLICTS_BEFORE_PROCESSES", 0)
    monkeypatch.setattr(cubes, "SLICE", 2)
    monkeypatch.setattr(table_search, "CONFLICTS_IN_HOPE", 0)
    monkeypatch.setattr(cubes, "FIRST_CONFLICTS", 8)
    monkeypatch.setattr(cubes, "CANDIDATES", 10)


def random_formula(rng, variables, clauses):
    formula = Formula()
    names = [formula.variable() for _ in range(variables)]
    for _ in range(clauses):
        formula.add([x * rng.choice((1, -1)) for x in rng.sample(names, 3)])
    return formula


def test_the_joined_proof_checks_only_if_the_cubes_cover_everything():
    for rng in seeds(10):
        formula, proofs = random_formula(rng, 30, 300), {}
        for cube in [(2,), *((-2, x, y) for x, y in product((3, -3), (4, -4)))]:
            part = Formula()
            part.clauses = formula.clauses + [[x] for x in cube]
            proofs[cube] = sat.refutation(Run(), part)
        require_refutation(formula, joined(len(formula.clauses), proofs))
    # The cube (2,) has no model, but its proof cannot stand for the other half.
    formula = Formula()
    formula.add([-formula.variable()])
    with pytest.raises(tt.CertificateError):
        require_refutation(formula, joined(2, dict.fromkeys([(2,), (-2,)], "4 0 3 2 0")))


def test_cubes_agree_with_one_solver(impatient):
    executor, seen = AtOnce(), set()
    for rng in seeds(6):
        formula, workers = random_formula(rng, 70, 300), cube_workers.CubeWorkers(executor)
        with sat.Solver(formula) as plain, cubes.CubeSolver(formula, workers) as solver:
            for assumed in ([2, -3], [-2], []):
                model = solver.solve(Run(), assumed)
                assert (model is not None) == plain.attempt(Run(), assumed)
                needed = formula.clauses + [[x] for x in assumed]
                assert model is None or all(map(model.intersection, needed))
        seen.add(model is None)
        if model is None:
            require_refutation(formula, cubes.refutation(Run(), formula, workers))
    assert seen == {True, False}
    assert all(map(any, zip(*executor.answers))), "models, splits and proofs all came back"


@pytest.mark.parametrize("method", ["table", "sat"])
def test_a_search_on_an_executor_has_one_checked_proof(impatient, method):
    executor = AtOnce()
    verdict = tt.find(*NONE, method=method, executor=executor, certify=True)
    assert (verdict.status, verdict.verify()) == ("none", {"exhaustion"})
    assert any(answer.proof for answer in executor.answers)


@pytest.mark.parametrize("method", ["table", "sat"])
def test_a_checkpoint_spares_the_cubes_that_are_refuted(impatient, tmp_path, method):
    path, first, second = tmp_path / "search.json", AtOnce(), AtOnce()
    for executor in (first, second):
        assert tt.find(*NONE, method=method, executor=executor, checkpoint=path).status == "none"
    assert len(second.answers) < len(first.answers)
    assert tt.find(NONE[0], classes(7), method="table", checkpoint=path).status == "found"
    (tmp_path / "search.json.cubes").write_text(json.dumps({"refuted cubes": {"": [[0]]}}))
    with pytest.raises(ValueError, match="not a checkpoint"):
        tt.find(*NONE, method=method, checkpoint=path)


def test_processes_of_this_machine_and_dask_refute_a_cube(monkeypatch):
    monkeypatch.setattr(tt.settings, "threads", 2)
    formula = random_formula(next(iter(seeds(1))), 30, 300)

    def require_proof(workers):
        task = cubes._Packed.of(formula), (), 10**4, True, 100.0
        require_refutation(formula, workers.submit(cubes._solve, *task).result().proof)

    with cube_workers.CubeWorkers() as workers:
        require_proof(workers)
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, distributed.Client(cluster) as client:
        require_proof(cube_workers.CubeWorkers(client.get_executor(pure=False)))
