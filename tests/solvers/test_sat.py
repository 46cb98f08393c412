from itertools import combinations, product

import pysolvers
import pytest
from pysat.solvers import Cadical195

import theorytools as tt
from tests.support.cases import seeds
from tests.test_processes import posix, python
from theorytools.checkers.lrat import require_refutation
from theorytools.core.run import Run, Stop
from theorytools.encodings.formula import Formula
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


def random_formula(rng, variables=9):
    """With repeated literals, tautologies and units, which the solver simplifies as it reads."""
    formula = Formula()
    names = list(formula.block("x", range(variables)).values())
    for _ in range(rng.choice([3, 5, 7]) * variables):
        width = rng.choices(range(5), [1, 4, 20, 400, 40])[0]
        formula.add(rng.choice([-1, 1]) * x for x in rng.choices(names, k=width))
    return formula


def has_model(formula):
    models = ({*model} for _, model in assignments(range(1, formula.variables + 1)))
    return any(all(not model.isdisjoint(c) for c in formula.clauses) for model in models)


def drat(formula):
    with Cadical195(formula.clauses, with_proof=True) as solver:
        assert not solver.solve()
        return "\n".join([*solver.get_proof(), "0"])


def test_a_formula_has_a_proof_that_checks_exactly_if_it_has_no_model():
    outcomes = set()
    for rng in seeds(100):
        formula = random_formula(rng)
        proof = refutation(Run(), formula)
        assert (proof is None) == has_model(formula)
        outcomes.add(proof is None)
        if proof is not None:
            require_refutation(formula, proof)
            require_refutation(formula, drat(formula))
    assert outcomes == {True, False}


def test_a_proof_is_refused_once_the_formula_has_a_model():
    refused = 0
    for rng in seeds(60):
        formula = random_formula(rng, 6)
        if has_model(formula):
            continue
        proofs = refutation(Run(), formula), drat(formula)
        while not has_model(formula):
            rng.choice(formula.clauses).append(rng.choice([-1, 1]) * rng.randint(2, 7))
        for proof in proofs:
            with pytest.raises(tt.CertificateError):
                require_refutation(formula, proof)
            refused += 1
    assert refused


@pytest.mark.parametrize(
    "proof",
    [
        "3 0 0",  # no hints
        "3 2 0 2 0\n4 -2 0 2 0\n5 0 3 4 0",  # the hints end before a conflict
        "3 0 3 0",  # a step is its own hint
        "3 0 -2 0",  # a RAT step
        "3 2 3 0 2 0",  # a true step, but not the empty clause
        "",
        None,
    ],
)
def test_false_proofs_are_refused(proof):
    formula = Formula()
    formula.add([formula.variable(), formula.variable()])
    with pytest.raises(tt.CertificateError):
        require_refutation(formula, proof)


def test_a_proof_made_across_slices_has_only_the_steps_that_it_needs():
    formula = pigeons(9, 8)
    proof = refutation(Run(), formula)
    require_refutation(formula, proof)
    lines = [line.split() for line in proof.splitlines()]
    first = len(formula.clauses) + 1
    assert [int(line[0]) for line in lines] == list(range(first, first + len(lines)))
    hinted = {hint for line in lines for hint in line[line.index("0") :]}
    assert len(lines) > 4000 and all(line[0] in hinted for line in lines[:-1])


@pytest.mark.parametrize("name", ["flushpr", "cadical195_tracepr"])
def test_without_a_private_name_of_pysat_only_the_proof_is_lost(name, monkeypatch):
    monkeypatch.delattr(pysolvers, name)
    with pytest.warns(UserWarning, match="without its SAT proof"):
        verdict = tt.check("vc <= ldim", tt.spaces.classes(3), certify=True)
    assert (verdict.status, verdict.proof) == ("holds", None)


@posix
def test_an_unfinished_proof_is_neither_returned_nor_written_to_another_file(tmp_path):
    code = f"""
import resource
from tests.solvers.test_sat import Run, pigeons, refutation
from theorytools.solvers.sat import ProvingSolver
with ProvingSolver(pigeons(12, 11)) as solver:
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
