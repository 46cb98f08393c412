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
from functools import cache
from itertools import accumulate, combinations, combinations_with_replacement, pairwise, product

import numpy as np
from casebook import conclude, keep, picture, sized, stands
from scipy.optimize import linprog
from scipy.sparse import coo_array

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
# ## Three rounds, solved in the same way
#
# Keep the seven nodes of the worst tree for φ(F) as points, and the best function on each of its
# eight paths. At a node, φ gains at most the cost of moving the values of the functions on its
# left onto those on its right. The best φ has slope 1 or -1, and turns only where as many of the
# left as of the right have smaller values. So it cuts them into a chain of balanced blocks, with
# alternate slopes. Once each node has its chain, the gain is linear in the table F.


# %%
def chains(rising, falling):
    """Each is a tuple of blocks in increasing order: the functions that count as +1 and as -1."""
    if not rising:
        yield ()
    for k in range(1, len(rising) + 1):
        for up, down in product(combinations(rising, k), combinations(falling, k)):
            rest = [f for f in falling if f not in down], [f for f in rising if f not in up]
            yield from (((up, down), *later) for later in chains(*rest))


@cache
def normalised(chain, first=0, half=0):
    """Up to negating the column, and after exchanging the two sides of the node (first, half)."""
    swapped = {f: f ^ half for f in range(first, first + 2 * half)}
    chain = tuple(tuple(tuple(sorted(map(swapped.get, side, side))) for side in b) for b in chain)
    return min(chain, tuple((down, up) for up, down in reversed(chain)))


def foldings(n):
    """A chain for each node, in each way up to the symmetries of the tree."""
    nodes = [(first, 1 << level) for level in range(n) for first in range(0, 1 << n, 2 << level)]
    sides = [(range(f, f + half), range(f + half, f + 2 * half)) for f, half in nodes]
    choices = [sorted(set(map(normalised, [*chains(a, b), *chains(b, a)]))) for a, b in sides]
    seen = set()
    for folding in product(*choices):
        new = {frozenset(folding)} - seen
        if new:
            yield folding
        while new:
            seen |= new
            new = {frozenset(normalised(c, *node) for c in old) for old in new for node in nodes}
            new -= seen


# %% [markdown]
# "R_n(F) <= 1 / n" is linear too, with a variable (t, s) for the value of the game after t rounds
# in which the signs at each point add up to s. The variable (f, x) is a cell of the table. Floats
# only choose which constraints to keep. Dropping the others cannot lower the maximum, which is
# then found exactly.


# %%
@cache
def game_constraints(n):
    """Each is a linear form that must be at most 0."""
    points, rows = range(2**n - 1), []
    states = {(0,) * len(points)}
    for t in range(n):
        later = set()
        for s, x in product(sorted(states), points):
            a, b = ((*s[:x], s[x] + sign, *s[x + 1 :]) for sign in (-1, 1))
            rows.append({(t, s): -2, (t + 1, a): 1, (t + 1, b): 1})
            later |= {a, b}
        states = later
    ends = product(sorted(states), range(2**n))
    return rows + [{(n, s): -1} | {(f, x): s[x] for x in points if s[x]} for s, f in ends]


def largest_ratio(folding, n):
    gain, rows = {}, [{(0, (0,) * len(folding)): 1}, *game_constraints(n)]
    for x, chain in enumerate(folding):
        for up, down in chain:
            gain |= {(f, x): 1 for f in up} | {(f, x): -1 for f in down}
        for low, high in pairwise(chain):
            rows += [{(f, x): 1, (g, x): -1} for f, g in product(sum(low, ()), sum(high, ()))]
    limits = [1] + [0] * (len(rows) - 1)
    names = {name: j for j, name in enumerate(dict.fromkeys(v for row in rows for v in row))}
    i, j, entries = zip(*((i, names[v], a) for i, row in enumerate(rows) for v, a in row.items()))
    costs, matrix = [-gain.get(v, 0) for v in names], coo_array((entries, (i, j)))
    guess = linprog(costs, matrix, limits, bounds=(None, None), method="highs-ipm")
    kept = np.flatnonzero(guess.ineqlin.marginals < -1e-9)
    used = list(dict.fromkeys([*gain, *(v for i in kept for v in rows[i])]))
    exact = tt.solvers.linear_program(
        maximize=[Fraction(gain.get(v, 0), 2**n) for v in used],
        subject_to=[([rows[i].get(v, 0) for v in used], "<=", limits[i]) for i in kept],
        free=range(len(used)),
    )
    assert "upper" in exact.verify()
    return exact.value


depth = sized(2, 3)
ratios = [largest_ratio(folding, depth) for folding in foldings(depth)]

# %% [markdown]
# The best programme for three rounds gives the class below.

# %%
rows = "2111111 0111111 1211011 1011211 1121110 1101110 1112100 1110120"
H = tt.FunctionClass(rows.split())
complexity = tt.sequential_rademacher_complexity
keep("contraction_three_before", complexity.solve(H, 3, certify=True))
keep("contraction_three_after", complexity.solve(folded(H), 3))

# %%
conclusion = conclude(
    f"""For two rounds, R_2(φ(F)) <= {constants[4]} R_2(F) for every real class F and every
    1-Lipschitz map φ, by linear programmes whose dual solutions were checked exactly. With φ = abs,
    a class of {len(F)} functions on {len(F.points)} points has the ratio {ratio}: R_2 goes from
    {before.value} to {after.value}. We found no published value.""",
    f"""With 3 functions the ratio is at most {constants[3]}, so a counterexample for two rounds
    needs 4. As for fewer points, R_2(abs(F)) <= R_2(F) {stands(two_points)} for
    {two_points.scope}.""",
    f"""For {depth} rounds the ratio is at most {max(ratios)} for every real class and map. That is
    the largest of {len(ratios)} linear programmes, each solved and checked exactly; the reduction
    to them is argued in the casebook, and is not machine-checked. A class of {len(H)} functions has
    the ratio {folding_gain(H, 3)} at n = 3.""",
    f"""More than three rounds are not settled. Over {ternary}, with a 1-Lipschitz map of any kind
    at each copy of a point, the largest ratios for n = 1 to {rounds[-1]} are
    {", ".join(map(str, swept.values()))}.""",
)
