# %% [markdown]
# # Lemma 29: smaller counterexamples, and other norms
#
# The right half of the lemma says that a least cover N is no larger than a largest weak packing D.
# `cycle_class()` refutes it with 280 functions in the sup norm, and `hadamard_class()` with 96 for
# p = 1; `lemma_29.py` explains both. How small can they be made? What of p = 2? Is N(2α) <= D(α)?

# %%
from fractions import Fraction
from itertools import product

from casebook import conclude, keep, sized, stands

import theorytools as tt


def cover_and_packing(name, F, z, scale, p):
    """Both numbers. At full size they are certified, and saved."""
    quantities = {"cover": tt.sequential_covering_number, "packing": tt.weak_packing_number}
    results = {
        k: q.solve(F, z, scale, p, certify=sized(False, True)) for k, q in quantities.items()
    }
    if sized(False, True):
        for kind, result in results.items():
            keep(f"{name}_{kind}", result, ".json.gz")
    return [result.value for result in results.values()]


def branching(shared, branches):
    """The points 0 to shared - 1, then the point `shared` until the signs have chosen a branch."""
    level = [tt.Tree.constant(branch) for branch in branches]
    while len(level) > 1:
        level += level[-1:] * (len(level) % 2)
        level = [tt.Tree.join(shared, *pair) for pair in zip(level[::2], level[1::2])]
    (z,) = level
    for x in reversed(range(shared)):
        z = tt.Tree.join(x, z, z)
    return z


# %% [markdown]
# ## The sup norm: 70 functions
#
# `cycle_class()` has four functions of each colour at each vertex of a 7-cycle, and triples each
# on one branch. One function can do the work of all four, by being tripled on four branches.
#
# With m colours a cover needs 4m functions served on each branch, where a centre serves two on at
# most two of the seven branches. So 9N >= 28m, while D = 3m + 1. That takes ten colours.


# %%
def on_a_cycle(colours):
    block, codes = (0, 0, 1, 1, 2, 2, 0), list(product((-1, 1), repeat=5))
    rows = []
    for colour, vertex in product(range(colours), range(7)):
        row = [2 * min((vertex - x) % 7, (x - vertex) % 7) for x in range(7)] + [0]
        for offset in ((vertex - branch) % 7 for branch in range(7)):
            size = 3 if offset in (0, 1, 3, 5) else 1
            row += [size * sign for sign in codes[3 * colour + block[offset]]]
        rows.append(row)
    return tt.FunctionClass(rows)


cycle, cycle_tree = on_a_cycle(10), tt.classes.cycle_tree()
in_sup_norm = cover_and_packing("lemma_29_sup_70", cycle, cycle_tree, 2, "inf")
with_nine = tt.evaluate("seq_cover(z, 2) - weak_packing(z, 2)", on_a_cycle(9), z=cycle_tree)

# %% [markdown]
# ## p = 1: 45 functions
#
# In `hadamard_class()` each row of a matrix is the start of three functions. On its own branch
# they go a distance 3u along three arms, and on the others a distance u. The argument needs only
# two facts about the matrix, in the sum of absolute differences:
#
# - every two rows are within 4u, which gives D = 2 at a total distance of 6u;
# - no two centres come within 3u of all the rows, which gives N >= 3.
#
# Fifteen rows are enough, with 107 weighted columns and u = 91. Linear programmes chose the
# weights, among the matrices that a group of order 42 leaves unchanged. With 11 to 14 rows the
# same heuristic reached 3u at best, and never more; that is not a proof that 15 are needed.

# %%
ORBITS = {
    **{"11111110000000": 5, "00111111100000": 5, "10111001011000": 2, "01001111011000": 10},
    **{"11110001111000": 6, "11101001110100": 18, "10111001011100": 6},
}
columns = dict.fromkeys(
    (*(weight * int(bits[(a * x + b) % 7 + half]) for half in halves for x in range(7)), 0)
    for bits, weight in ORBITS.items()
    for a, b, halves in product((1, 2, 4), range(7), [(0, 7), (7, 0)])
)


def with_three_arms(matrix, unit):
    arms, rows = [(1, 0), (-1, 0), (0, 1)], []
    for (i, start), k in product(enumerate(matrix), range(3)):
        rows.append([*start, 0])
        for j in range(len(matrix)):
            arm = arms[1 - k if i < j and k < 2 else k]
            rows[-1] += [entry * unit * (3 if i == j else 1) for entry in arm]
    shared = len(matrix[0])
    ends = [(x, x + 1) for x in range(shared + 1, len(rows[0]), 2)]
    return tt.FunctionClass(rows), branching(shared, ends)


armed, armed_tree = with_three_arms(list(zip(*columns)), 91)
scale = Fraction(6 * 91, armed_tree.depth)
in_l1 = cover_and_packing("lemma_29_l1_45", armed, armed_tree, scale, 1)

# %% [markdown]
# ## p = 2: false as well, by an argument that is not machine-checked
#
# A fixed matrix cannot serve. Rows within a squared distance δ have one centre within δ / 2 of all
# of them, by Jung's theorem. But a tree can choose its row after it has seen the centres.
#
# Let a row be a word i of k signs, and let the first k signs of a path spell the word j. At level
# t <= k, row i has the value i_t if it agrees with j before t, and else 0. Three more levels give
# function (i, c) the cth unit vector, times 7 if i = j and else times 3. The first two vectors are
# swapped if i < j. Below, "near" is a sum of squared differences of at most 98, and k is 77.
#
# **D <= 2.** Two rows differ by 2 at one level at most, and by 1 or 0 at the others: k + 3 = 80 in
# all. So on the path j, (a) the functions of row j are near each other, as 2 * 7^2 = 98; (b) all
# the other functions are near each other, as 80 + 2 * 3^2 = 98; and (c) each of those is near the
# function of row j with its own vector, as 80 + 4^2 <= 98. Take any three functions. If two have
# one row, they are near on every path. Otherwise two of them, f and g, both have c = 3 or neither
# has. By (c), one of these, say f, is near the other on the path of its own row: the swap sees to
# that. On every other path f is near one of the two others, by (b). So f is never far from both.
#
# **N >= 3.** Let two centres have the sums of squared errors L_1 and L_2 against the signs so far.
# As cosh x <= exp(x^2 / 2), the mean of exp(-(x - s)^2 / 2) over s = -1, 1 is at most exp(-1/2).
# So some next sign multiplies exp(-L_1 / 2) + exp(-L_2 / 2) by at most exp(-1/2), and on some path
# j both centres start at least k - 2 ln 2 from row j. One of them serves two of its three
# functions, which costs 98 / 4 more for one of those. The total is above 98.
#
# The class has 3 * 2^77 functions, so the code checks only the inequalities. It also computes D for
# k = 2 with the signs multiplied by 4, where the rows are again up to 16 * (2 + 3) = 80 apart.

# %%
LEVELS, OWN, OTHER, LIMIT = 77, 7, 3, 98
numbers = tt.check(
    "2*a^2 <= T and k + 3 + max(2*b^2, (a - b)^2) <= T and k - 2*log(2) + 2*a^2/4 > T",
    **{"k": LEVELS, "a": OWN, "b": OTHER, "T": LIMIT},
)


def adaptive_rows(k, size):
    """The class and the tree. A point is (signs, None) above level k, and then (signs, c)."""
    words = list(product((-1, 1), repeat=k))

    def value(i, c, signs, last):
        if last is None:
            return size * i[len(signs)] if i[: len(signs)] == signs else 0
        vector = 1 - c if i < signs and c < 2 else c
        return (OWN if i == signs else OTHER) * (vector == last)

    def point(signs):
        return signs[:k], len(signs) - k if len(signs) >= k else None

    z = tt.Tree.from_function(k + 3, point)
    points = sorted(z.image, key=str)
    rows = [[value(i, c, *x) for x in points] for i, c in product(words, range(3))]
    return tt.FunctionClass(rows, points), z


G, tree = adaptive_rows(2, 4)
l2_packing = tt.weak_packing_number(G, tree, f"sqrt({LIMIT}/{tree.depth})", p=2)

# %% [markdown]
# ## Is N(2α) <= D(α)? Open, but not on trees like these
#
# This argument is not machine-checked. Suppose that all paths share their first points, and that
# each then follows one of several fixed sequences, which is known before it starts. The sup-norm
# and p = 1 trees above are such, as the functions agree where the branch is chosen.
#
# Take a largest weak packing V, and let a centre follow each of its members on the shared part. On
# a branch, take a maximal set J of functions that are more than α apart there. Suppose that some
# S ⊆ J had fewer than |S| members of V within α of it on the shared part. Putting S in their place
# would give a larger weak packing. So Hall's theorem matches J into V, and each centre can go on as
# its partner in J does. Every function is within α of a member of J, and so within 2α of a centre.
# A counterexample therefore needs a tree that branches more than once.

# %%
conclusion = conclude(
    f"""In the sup norm at scale 2, a class of {len(cycle)} functions has a least cover of
    {in_sup_norm[0]} and a largest weak packing of {in_sup_norm[1]}. With nine colours for ten, they
    differ by {with_nine}. For p = 1 at scale {scale}, a
    class of {len(armed)} functions has {in_l1[0]} and {in_l1[1]}. All four numbers come from the
    general searches. Neither class is known to be least.""",
    f"""For p = 2 the casebook argues that 3 * 2^{LEVELS} functions have a weak packing of at most 2
    and no cover of 2. The argument is not machine-checked; the condition on its
    parameters {stands(numbers)}, and a small copy of the class has a weak packing of
    {l2_packing}.""",
    """Whether N(2α) <= D(α) is unknown. By an argument in the casebook, which is not
    machine-checked, it holds on trees that branch only once.""",
)
