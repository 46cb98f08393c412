from itertools import combinations, product

import pytest

import theorytools as tt
from tests.support.cases import seeds
from tests.test_processes import posix, python
from theorytools.checkers.drat import require_refutation
from theorytools.core.run import Run, Stop
from theorytools.encodings.formula import Formula
from theorytools.solvers import sat
from theorytools.solvers.sat import Solver, refutation


def pigeons(count, holes):
    formula = Formula()
    sits = formula.block("sits", range(count), range(holes))
    for pigeon in range(count):
        formula.add(sits[pigeon, hole] for hole in range(holes))
    for hole, (a, b) in product(range(holes), combinations(range(count), 2)):
        formula.implies(sits[a, hole], -sits[b, hole])
    return formula


def assignments(variables):
    for signs in product((-1, 1), repeat=len(variables)):
        yield signs, [sign * variable for sign, variable in zip(signs, variables)]


@pytest.mark.parametrize(("size", "limit"), list(product(range(6), (0, 1, 3, 7))))
def test_a_counter_counts(size, limit):
    formula = Formula()
    variables = list(formula.block("x", range(size)).values())
    counts = formula.counter(variables, limit)
    with Solver(formula) as solver:
        for signs, assumed in assignments(variables):
            for k, literal in enumerate(counts):
                assert solver.attempt(Run(), [*assumed, literal]) == (signs.count(1) >= k)
                assert solver.attempt(Run(), [*assumed, -literal]) == (signs.count(1) < k)


def test_dictionary_order():
    formula = Formula()
    variables = list(formula.block("x", range(6)).values())
    formula.no_later(variables[:3], variables[3:])
    with Solver(formula) as solver:
        for signs, assumed in assignments(variables):
            assert solver.attempt(Run(), assumed) == (signs[:3] <= signs[3:])


def test_a_model_gives_every_variable_a_value():
    formula = Formula()
    unused = formula.block("unused", range(3))
    with Solver(formula) as solver:
        model = solver.solve(Run())
    assert {abs(literal) for literal in model} == {1, *unused.values()}


def test_a_proof_refutes_its_own_formula_only():
    proof = refutation(Run(), pigeons(6, 5))
    require_refutation(pigeons(6, 5), proof)
    assert refutation(Run(), pigeons(5, 5)) is None
    for formula, text in [(pigeons(5, 6), proof), (pigeons(6, 5), "0")]:
        with pytest.raises(tt.CertificateError):
            require_refutation(formula, text)


def test_a_deadline_stops_the_solver():
    with Solver(pigeons(14, 13)) as solver:
        assert solver.attempt(Run(), conflicts=50) is None
        with pytest.raises(Stop):
            solver.solve(Run(timeout=0.1))


def test_deleting_the_reason_for_a_literal_does_not_refute_a_formula():
    formula = Formula()
    a, b = formula.variable(), formula.variable()
    formula.add([a])
    formula.implies(a, b)
    with pytest.raises(tt.CertificateError):
        require_refutation(formula, f"d {-a} {b} 0\n{-b} 0\n0")


def test_a_proof_read_in_blocks_is_the_one_that_pysat_reads(monkeypatch):
    refuted = 0
    for rng in seeds(30):
        monkeypatch.setattr(sat, "PROOF_BYTES_PER_TICK", rng.choice([3, 100, 1 << 20]))
        formula = Formula()
        # Literals of one, two and three bytes, and those whose bytes spell "a" and "d".
        variables = [48, 50, *rng.sample(range(2, 70), 6), *rng.sample(range(70, 20000), 6)]
        formula.variables = max(variables)
        for _ in range(rng.choice([40, 90])):
            width = rng.choices(range(4), [1, 4, 20, 200])[0]
            formula.add(rng.choice([-1, 1]) * x for x in rng.sample(variables, width))
        with Solver(formula, with_proof=True) as solver:
            if not solver.attempt(Run()):
                refuted += 1
                assert solver.proof(Run()).splitlines() == [*solver._solver.get_proof(), "0"]
                require_refutation(formula, solver.proof(Run()))
                with pytest.raises(Stop):
                    solver.proof(Run(timeout=0))
    assert refuted


@posix
def test_an_unfinished_proof_is_neither_returned_nor_written_to_another_file(tmp_path):
    code = f"""
import resource
from tests.solvers.test_sat import Run, Solver, pigeons, refutation
with Solver(pigeons(12, 11), with_proof=True) as solver:
    solver.attempt(Run(), conflicts=5)
mine = os.open({str(tmp_path / "mine")!r}, os.O_WRONLY | os.O_CREAT)
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
try:
    refutation(Run(), pigeons(7, 6))
except OSError as error:
    print("TMPDIR" in str(error))
"""
    assert python(code) == ["True"]
    assert (tmp_path / "mine").read_bytes() == b""
