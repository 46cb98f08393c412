"""A call to any built-in quantity, made from its declaration."""

import theorytools as tt
from theorytools.core.quantities import all_quantities

NEED_A_HORIZON = (tt.transductive_regret, tt.shtarkov_sum, tt.log_loss_regret)
"""They take either ``rounds`` or a sequence of points, so neither is required."""


def built_in():
    return [q for q in all_quantities() if getattr(tt, q.name, None) is q]


def arguments_for(quantity, F, size, on=None, scale=1):
    """The arguments without a default: F or its table as a problem, and ``size`` for any count."""
    problem = tt.LearningProblem(F.integer_table()[0]) if "problem" in quantity.parameters else None
    makers = {
        "F": lambda: F,
        "problem": lambda: problem,
        "on": lambda: size if on is None else on,
        "scale": lambda: scale,
        "n": lambda: size,
        "k": lambda: 1,
        "rounds": lambda: size,
        "sets": lambda: [F.labels[:2], F.labels[1:]],
        "epsilon": lambda: f"1/{size + 1}",
        "notion": lambda: "all-i-loo",
        "rule": lambda: tt.rules.erm(problem),
        "learner": lambda: (
            tt.learners.halving(F) if problem is None else tt.learners.hedge(problem)
        ),
    }
    needed = [name for name, p in quantity.parameters.items() if p.default is p.empty]
    if quantity in NEED_A_HORIZON:
        needed.append("rounds")
    return {name: makers[name]() for name in needed}
