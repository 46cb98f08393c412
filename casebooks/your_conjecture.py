# %% [markdown]
# # Your own conjecture
#
# One function can be hard to teach in a class of VC dimension 1. Is the *average* function easy?

# %%
from fractions import Fraction

from casebook import conclude, keep, picture, smallest_in, stands

import theorytools as tt


@tt.quantity(symmetries=["points", "labels"])
def mean_td(F):
    return Fraction(sum(tt.teaching_dimension(F, f) for f in F), len(F))


verdict = tt.check("mean_td <= vc", over=tt.spaces.classes(max_points=4))
best = tt.maximize("mean_td / vc", over=tt.spaces.classes(max_points=4), where="vc >= 1")
keep("mean_td_hardest", tt.teaching_dimension.solve(verdict.counterexample, certify=True))
picture("mean_td", verdict.counterexample, kind="graph")

# %%
F = verdict.counterexample
conclusion = conclude(
    f"""The conjecture {stands(verdict)}: a class of {len(F)} functions on {len(F.points)} points
    has mean teaching dimension {mean_td(F)} and VC dimension {tt.vc_dimension(F)}.
    {smallest_in(verdict)} The largest ratio of the two is {best.value} for {best.scope}."""
)
