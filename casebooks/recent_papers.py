# %% [markdown]
# # Three recent definitions
#
# Each part takes a dimension from a paper, states it with `tt.define`, tests it against what it
# characterises, and refutes a tempting simplification. The guesses are ours, not the authors'.

# %%
from itertools import combinations, product

from casebook import conclude, keep, picture, sized, stands

import theorytools as tt

# %% [markdown]
# ## Is the optimal loss in regression half of the online dimension?
#
# Attias, Hanneke, Kalavasis, Karbasi and Velegkas ("Optimal learners for realizable regression: PAC
# learning and online learning") put a point and two values at each node of a tree, and weigh a
# branch by the sum of its gaps. That gives the least total absolute loss up to a factor of 2.
#
# A real prediction between two neighbouring labels has the same loss as a random choice between
# them, whatever the true label. So the randomised game on the labels is the game on the reals.


# %%
@tt.define.tree
def online_dimension(points, labels):
    for x, (a, b) in product(points, combinations(labels, 2)):
        yield [({x: a}, b - a), ({x: b}, b - a)]


absolute_loss = tt.define.protocol("absolute_loss", loss=lambda a, y: abs(a - y), randomized=True)
real = tt.spaces.classes(max_points=2, values=(0, 1, 2), max_size=sized(4, None))
factor_two = tt.check("online_dimension / 2 <= absolute_loss <= online_dimension", real)
half = tt.check("absolute_loss == online_dimension / 2", real)
dimension = keep("recent_online_dimension", online_dimension.solve(half.example, certify=True))
loss = keep("recent_absolute_loss", absolute_loss.solve(half.example, certify=True))
picture("recent_online_dimension", dimension)

# %% [markdown]
# ## Does a robust tree need two points at a node?
#
# In Ashkezari's "Robust online learning" the learner sees x only as some z in U(x). A node has two
# points whose sets meet, and a function is on the side y if it is y on all of that point's set.
# Here the points lie on a path, and U(x) is x with its neighbours.


# %%
@tt.define.tree
def robust_dimension(points, labels, same_point=False):
    U = {x: {z for z in points if abs(z - x) <= 1} for x in points}
    for x0, x1 in product(points, repeat=2):
        if x0 == x1 or (U[x0] & U[x1] and not same_point):
            yield [dict.fromkeys(U[x0], 0), dict.fromkeys(U[x1], 1)]


paths = tt.spaces.classes(max_points=sized(3, 4))
below_ldim = tt.check("robust_dimension <= ldim", paths)
one_point = tt.check("robust_dimension(same_point=True) == robust_dimension", paths)
robust = keep("recent_robust_dimension", robust_dimension.solve(one_point.example, certify=True))
picture("recent_robust_dimension", robust)

# %% [markdown]
# ## Are binary trees enough for set-valued feedback?
#
# In Raman, Subedi and Tewari's "Online learning with set-valued feedback", a guess is wrong if it
# is outside the set of labels that is then shown. The adversary needs a set that misses each guess,
# so a node is a point with some sets that have no label in common. Here the sets are the pairs.


# %%
@tt.define.tree
def set_dimension(points, labels, most_sides):
    for x, count in product(points, range(2, most_sides + 1)):
        for sets in combinations(map(set, combinations(labels, 2)), count):
            if not set.intersection(*sets):
                yield [{x: members} for members in sets]


@tt.define.protocol
def set_mistakes(labels):
    return {"outcomes": list(combinations(labels, 2)), "loss": lambda a, y: a not in y}


multiclass = tt.spaces.classes(max_points=2, values=sized((0, 1, 2), (0, 1, 2, 3)))
exact = tt.check("set_dimension(3) == set_mistakes", multiclass)
binary = tt.check("set_dimension(2) == set_mistakes", multiclass)
ternary = keep("recent_set_dimension", set_dimension.solve(binary.example, 3, certify=True))
picture("recent_set_dimension", ternary)

# %%
conclusion = conclude(
    f"""Let d be the online dimension and L the least total absolute loss. The bound d/2 <= L <= d
    {stands(factor_two)} for {real}. The equation L = d/2 {stands(half)}: the class
    {list(half.example)} has d = {dimension.value} and L = {loss.value}.""",
    f"""With the points on a path, robust dimension <= Ldim {stands(below_ldim)} for {paths}. The
    guess that one point at each node is enough {stands(one_point)}: the class
    {list(one_point.example)} has the robust dimension {robust.value}, but
    {robust_dimension(one_point.example, True)} with one point at each node.""",
    f"""With pairs of labels as feedback, the mistake bound might be the depth of the deepest
    shattered tree. With up to three children at a node, that {stands(exact)} for {multiclass}.
    With two it {stands(binary)}: the class {list(binary.example)} has the mistake bound
    {ternary.value}, and its deepest binary tree has depth {set_dimension(binary.example, 2)}.""",
)
