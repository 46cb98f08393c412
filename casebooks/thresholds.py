# %% [markdown]
# # Thresholds: VC dimension 1, and not learnable online
#
# Ross and Bagnell's Example 6.2: thresholds are as simple as a class can be in the batch setting.
# How many mistakes do they force online? And does halving ever do worse than the optimal SOA?

# %%
from fractions import Fraction

from casebook import conclude, keep, picture, sized, smallest_in

import theorytools as tt

tree = tt.littlestone_dimension.solve(tt.classes.thresholds(7), certify=True)
picture("thresholds_tree", keep("thresholds_tree", tree))

# %% [markdown]
# On 2^m - 1 points, binary search forces m mistakes, or m/2 in expectation.

# %%
depths = range(1, sized(5, 7))
classes = [tt.classes.thresholds(2**m - 1) for m in depths]
values = {
    "SOA's mistakes": [tt.mistake_bound(F, "soa") for F in classes],
    "best expected mistakes": [tt.randomized_littlestone_dimension(F) for F in classes],
    "VC dimension": [tt.vc_dimension(F) for F in classes],
}
halving = [tt.mistake_bound(F, "halving") for F in classes]
assert values["SOA's mistakes"] == halving == list(depths)
assert values["best expected mistakes"] == [Fraction(m, 2) for m in depths]
picture("thresholds_growth", tt.curve(depths, values, variable="m"))

# %% [markdown]
# ## Where halving loses
#
# Halving follows the larger side of a split, and SOA the side of larger Littlestone dimension.
# Halving makes at most log2 |F| mistakes, and on a class of dimension 1 it makes one: the side of
# dimension 0 is a single function. So it can lose only with at least 8 functions.

# %%
space = sized(tt.spaces.classes(7, size=8), tt.spaces.classes(max_points=4))
found = tt.find("mistake_bound('halving') > ldim", space, method=sized("local", "sweep"))
F = keep("halving_loses", found).example
mistakes = keep("halving_mistakes", tt.mistake_bound.solve(F, "halving", certify=True))
picture("halving_class", F)

# %%
conclusion = conclude(
    f"""For m = 1 to {depths[-1]}, thresholds on 2^m - 1 points have VC dimension
    {max(values["VC dimension"])}. SOA and halving both make m mistakes in the worst case, and the
    best randomised learner makes m/2 in expectation.""",
    f"""On a class of {len(F)} functions on {len(F.points)} points, halving makes {mistakes.value}
    mistakes if it predicts 1 on a tie, and SOA makes {tt.mistake_bound(F, "soa")}.
    {smallest_in(found)}""",
)
