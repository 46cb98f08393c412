# %% [markdown]
# # Sequential contraction
#
# For a 1-Lipschitz map φ, the classical Rademacher complexity of φ(F) is at most that of F. The
# sequential complexity R_n does not obey this. How large can R_n(φ(F)) / R_n(F) be, and how small
# is the smallest counterexample?
#
# Block, Dagan and Rakhlin's "Majorizing Measures, Sequential Complexities, and Online Learning"
# announces a tight contraction inequality. We could read only its abstract, which has no constant.

# %%
from fractions import Fraction
from itertools import accumulate, combinations_with_replacement, pairwise, product

import numpy as np
from casebook import conclude, keep, picture, sized, stands
from scipy.optimize import linprog

import theorytools as tt

# %% [markdown]
# ## Two rounds, solved for every real class and every φ
#
# Take the worst tree for φ(F). Keep its three nodes as points 0, 1, 2, and the best function on
# each of its four paths. That keeps R_2(φ(F)) and cannot raise R_2(F). Number the functions by
# their value at the root. Negating a column changes no R_n, so at each leaf the pair of functions
# can be taken in that order too. The most that φ can then gain is linear in the table F:
#
# - at a leaf, the difference of its two functions;
# - at the root, the cost of moving the left pair's values onto the right pair's, in order.
#
# "R_2(F) <= 1" is a linear constraint for each tree and each choice of a function per path. So the
# best constant is the largest value of a few linear programmes. Floats suggest the multipliers,
# and the bound is then checked in fractions.


# %%
def best_constant(functions):
    """An upper bound on the ratio at n = 2, for all classes of at most so many functions."""
    cell = np.eye(3 * functions, dtype=int).reshape(functions, 3, -1)
    sums = [
        cell[c, x] + cell[d, x] - cell[a, x] - cell[b, x]
        + cell[b, left] - cell[a, left] + cell[d, right] - cell[c, right]
        for x, left, right in product(range(3), repeat=3)
        for a, b, c, d in product(range(functions), repeat=4)
    ]  # fmt: skip
    sums = np.unique(sums, axis=0)
    rows = np.vstack([sums, cell[:-1, 0] - cell[1:, 0]])
    limits = np.array([1] * len(sums) + [0] * (functions - 1))
    bounds = []
    pairs = combinations_with_replacement(range(functions), 2)
    for (a, b), (c, d) in combinations_with_replacement(pairs, 2):
        gain = cell[b, 1] - cell[a, 1] + cell[d, 2] - cell[c, 2]
        gain += cell[max(a, c), 0] - cell[min(a, c), 0] + cell[max(b, d), 0] - cell[min(b, d), 0]
        duals = -linprog(-gain, rows, limits, bounds=(None, None)).ineqlin.marginals
        used = np.flatnonzero(duals > 1e-9)
        weights = np.array([Fraction(y).limit_denominator(1000) for y in duals[used]], object)
        assert (weights @ rows[used] == gain).all()
        bounds.append(weights @ limits[used])
    return max(bounds)


constants = {functions: best_constant(functions) for functions in (3, 4)}

# %% [markdown]
# The bound is attained with φ = abs. The class is ±e_1, ±e_2, whose complexity does not grow from
# one round to two, and a copy of one point. Two columns are shifted out of the fold's way.

# %%
F = tt.FunctionClass([(0, 2, 1), (0, 0, 1), (1, 1, 0), (-1, 1, 2)])
before = keep("contraction_before", tt.sequential_rademacher_complexity.solve(F, 2, certify=True))
after = tt.sequential_rademacher_complexity.solve(abs(F), 2, certify=True)
keep("contraction_after", after)
attains = "seq_rademacher(abs(F), 2) == c * seq_rademacher(F, 2)"
keep("contraction_ratio", tt.find(attains, F, c=constants[4]))
ratio = after.value / before.value
picture("contraction_class", F)

# %%
picture("contraction_tree", after)

# %% [markdown]
# On one point every tree is constant, and the classical lemma applies. Two points are swept.

# %%
narrow = tt.spaces.classes(2, sized(range(-1, 2), range(-2, 3)), max_size=4)
two_points = tt.check("seq_rademacher(abs(F), 2) <= seq_rademacher(F, 2)", narrow)

# %% [markdown]
# ## More rounds
#
# Copying or shifting a column does not change R_n(F), and one φ can treat far-apart copies as it
# likes. So the search is over F alone, and each column is replaced by all its foldings: the images
# under maps with slope ±1 between its values. By convexity, no other map does better.


# %%
def folded(F):
    columns = []
    for column in zip(*F):
        values = sorted(set(column))
        for steps in product(*((b - a, a - b) for a, b in pairwise(values))):
            phi = dict(zip(values, accumulate(steps, initial=0)))
            columns.append([phi[value] for value in column])
    return tt.FunctionClass(list(zip(*columns)))


@tt.quantity(symmetries=["points", "flip"])
def folding_gain(F, n):
    complexity = tt.sequential_rademacher_complexity
    return Fraction(complexity(folded(F), n), complexity(F, n))


rounds = range(1, sized(5, 13))
ternary = tt.spaces.classes(2, range(3), min_size=2)
swept = {n: tt.maximize("folding_gain(n)", ternary, n=n).value for n in rounds}
curves = tt.curve(rounds, {"largest ratio on 2 points": swept.values()}, {"1": lambda n: 1})
picture("contraction_rounds", curves)

# %% [markdown]
# Larger classes get a local search. For three rounds, a longer search outside this casebook gave
# the class below, whose ratio is recomputed here.

# %%
space = tt.spaces.classes(4, range(3), min_size=4, max_size=12)
searched = {
    n: tt.maximize("folding_gain(n)", space, n=n, method="local", local_steps=sized(50, 20_000))
    for n in (3, 4)
}
rows = "2212211 2210202 0011011 0010210 1100201 1101121 1121102 1121210"
H = tt.FunctionClass(rows.split())
for name, G in {"contraction_three_before": H, "contraction_three_after": folded(H)}.items():
    keep(name, tt.sequential_rademacher_complexity.solve(G, 3, certify=name.endswith("before")))

# %%
conclusion = conclude(
    f"""For two rounds, R_2(φ(F)) <= {constants[4]} R_2(F) for every real class F and every
    1-Lipschitz map φ, by linear programmes whose dual solutions were checked exactly. With φ = abs,
    a class of {len(F)} functions on {len(F.points)} points has the ratio {ratio}: R_2 goes from
    {before.value} to {after.value}. We found no published value.""",
    f"""With 3 functions the ratio is at most {constants[3]}, so a counterexample for two rounds
    needs 4. As for fewer points, R_2(abs(F)) <= R_2(F) {stands(two_points)} for
    {two_points.scope}.""",
    f"""More rounds are not settled. Over {ternary}, with a 1-Lipschitz map of any kind at each copy
    of a point, the largest ratios for n = 1 to {rounds[-1]} are
    {", ".join(map(str, swept.values()))}. A local search among classes of 4 to 12 functions on 4
    points with those values reached {searched[3].lower} at n = 3 in {searched[3].checked:,} cases,
    and {searched[4].lower} at n = 4 in {searched[4].checked:,}. A known class of {len(H)} functions
    has the ratio {folding_gain(H, 3)} at n = 3.""",
)
