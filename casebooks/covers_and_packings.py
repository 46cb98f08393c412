# %% [markdown]
# # A 0-cover is not a projection, and the two packings are exponentially apart
#
# On a sample, the number of traces, the 0-cover and both packings at scale 0 are one number. How
# far apart can they be on a tree (Sridharan, Definitions 26 to 28)?
#
# Each function of the leaf class is 1 at one leaf of the tree, and 0 at every other node.

# %%
from casebook import conclude, keep, picture, sized

import theorytools as tt

F, z = tt.classes.leaf_class(3), tt.classes.leaf_tree(3)
picture("leaf_cover", keep("leaf_cover", tt.zero_cover_number.solve(F, z, certify=True)))

# %% [markdown]
# Two trees cover it, since a function may use another covering tree on each path. Yet each function
# is alone on the path to its own leaf, so all of them form a weak packing.

# %%
keep("leaf_weak_packing", tt.weak_packing_number.solve(F, z, 0, certify=True))
depths = range(2, sized(6, 10))
cases = [(tt.classes.leaf_class(n), tt.classes.leaf_tree(n)) for n in depths]
projections = [len(F.project(z)) for F, z in cases]
weak = [tt.weak_packing_number(F, z, 0) for F, z in cases]
strong = [tt.strong_packing_number(F, z, 0) for F, z in cases]
covers = [tt.zero_cover_number(F, z) for F, z in cases]
assert projections == weak == [2 ** (n - 1) for n in depths]
picture("leaf_growth", tt.curve(depths, {"weak packing": weak, "0-cover": covers}, log="y"))

# %% [markdown]
# ## Can the gap be larger?
#
# The members of a weak packing that share a path are a strong packing, and there are 2^(n-1) paths.
# So weak / strong is at most 2^(n-1), and the leaf class has half of that. With k nonzero values at
# each leaf, a path shows k + 1 traces, and the ratio is 2^(n-1) k / (k + 1).

# %%
n, k = sized((3, 4), (5, 9))
leaves = tt.classes.leaf_class(n)
G = tt.FunctionClass([[value * bit for bit in f] for f in leaves for value in range(1, k + 1)])
gap = tt.evaluate("weak_packing(z, 0) / strong_packing(z, 0)", G, z=tt.classes.leaf_tree(n))
binary = tt.maximize(
    "weak_packing(z, 0) / strong_packing(z, 0)", tt.spaces.classes(3), z=tt.spaces.trees(depth=2)
)

# %%
conclusion = conclude(
    f"""On its tree of depth n, for n = 2 to {depths[-1]}, the leaf class has 2^(n-1) distinct
    projections, and its weak packing number is also 2^(n-1). Yet its 0-cover number is
    {max(covers)} and its strong packing number is {max(strong)}.""",
    f"""The weak packing number is never more than 2^(n-1) times the strong one, where the thesis
    mentions 2^n. With {k} nonzero values at each leaf and n = {n}, the ratio is {gap}, and that
    bound is {2 ** (n - 1)}. The largest ratio is {binary.value} for {binary.scope}.""",
)
