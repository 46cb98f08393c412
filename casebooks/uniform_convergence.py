# %% [markdown]
# # Learning without uniform convergence
#
# In section 3.3 of Sridharan's thesis an instance is a random set of the d coordinates, and the
# loss of h is its norm on them. A coordinate that no instance of the sample holds looks free. At a
# fixed sample size, what happens to uniform convergence, ERM and regularised ERM as d grows?
#
# The hypotheses here are the d unit vectors and the origin. A small pull away from the origin
# (Eq. 3.3.2) makes ERM unique, so that its failure is not a matter of ties.

# %%
from fractions import Fraction

from casebook import conclude, keep, picture, sized

import theorytools as tt

n, dimensions = 2, range(1, sized(5, 9))
problems = [tt.problems.missing_coordinates(d, epsilon="1/100") for d in dimensions]
picture("missing_coordinates_problem", tt.problems.missing_coordinates(3))


# %%
def regularized(P):
    return tt.rules.regularized_erm(
        P, {h: Fraction(sum(x * x for x in h), 2) for h in P.hypotheses}
    )


rates = {
    "uniform convergence": [tt.uniform_convergence(P, n, distribution="uniform") for P in problems],
    "ERM's excess risk": [tt.excess_risk(P, tt.rules.erm(P), n, "uniform") for P in problems],
    "regularised ERM's": [tt.excess_risk(P, regularized(P), n, "uniform") for P in problems],
}
unseen = [(1 - (1 - Fraction(1, 2**n)) ** d) / 2 for d in dimensions]
P = problems[2]
keep("missing_coordinates", tt.excess_risk.solve(P, tt.rules.erm(P), n, "uniform"))
bounds = {"P(a coordinate is unseen) / 2": unseen}
picture("missing_coordinates_rates", tt.curve(dimensions, rates, bounds, variable="d"))

# %%
convergence, erm, mended = rates.values()
conclusion = conclude(
    f"""Take samples of size n = {n}, with each coordinate present with probability 1/2. As d goes
    from 1 to {dimensions[-1]}, the rate of uniform convergence rises from
    {float(convergence[0]):.3f} to {float(convergence[-1]):.3f}, and ERM's excess risk from
    {float(erm[0]):.3f} to {float(erm[-1]):.3f}. That risk stays within
    {float(max(abs(a - b) for a, b in zip(erm, unseen))):.4f} of (1 - (1 - 2^-n)^d) / 2, which is
    half the chance that some coordinate is unseen, and tends to 1/2. Regularised ERM adds half the
    squared norm to the total loss. Its excess risk is at most {max(mended)} at each of these d."""
)
