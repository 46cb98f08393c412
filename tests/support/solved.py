"""A small result of each declared quantity, with arguments chosen by the parameters' names."""

from functools import cache

import theorytools as tt
from theorytools.core.quantities import all_quantities

BUILT_IN = [q for q in all_quantities() if q.__module__.startswith("theorytools.")]
POINTS = ["é", ("t", 1), 7]
BINARY = tt.FunctionClass(["000", "001", "011", "111", "101"], POINTS)
PROBLEM = tt.LearningProblem([[0, 1], [1, "1/3"]], ["a", ("b", 2)], ["z", 5])
Z = tt.Tree([[("t", 1)], ["é", 7]])


def _arguments(q):
    on_tree = "seq" in q.claim or q.claim.startswith(("zero", "weak", "strong"))
    known = {
        "F": BINARY,
        "problem": PROBLEM,
        "on": Z if on_tree else 2,
        "scale": "1/3",
        "notion": "uniform-loo",
        "epsilon": "1/4",
        "sets": [(0,), (1,), (0, 1)],
    }
    needed = [name for name, p in q.parameters.items() if p.default is p.empty]
    if q.name in ("log_loss_regret", "shtarkov_sum", "transductive_regret"):
        needed.append("rounds")
    if "rule" in needed:
        known["rule"] = tt.rules.regularized_erm(PROBLEM, {"a": "1/2"})
    if "learner" in needed:
        known["learner"] = tt.learners.soa(BINARY) if "F" in needed else tt.rules.erm(PROBLEM)
    return {name: known.get(name, 2) for name in needed}


@cache
def solved(q):
    return q.solve(**_arguments(q), certify=True)
