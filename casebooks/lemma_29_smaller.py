# %% [markdown]
# # Lemma 29: smaller counterexamples, and other norms
#
# The right half of the lemma says that a least cover N is no larger than a largest weak packing D.
# `cycle_class()` refutes it with 280 functions in the sup norm, and `hadamard_class()` with 96 for
# p = 1; `lemma_29.py` explains both. How small can they be made? What of p = 2? Is N(2α) <= D(α)?
#
# The toolkit computes and certifies each N and D below. The text says why they come out so; its
# arguments are not machine-checked.

# %%
import math
from fractions import Fraction
from itertools import combinations, product

from casebook import conclude, keep, sized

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


def chain(points, z):
    """These points on every path, and then the tree z."""
    for x in reversed(points):
        z = tt.Tree.join(x, z, z)
    return z


def fork(point, trees):
    """This point until the signs have chosen one of the trees."""
    level = list(trees)
    while len(level) > 1:
        level += level[-1:] * (len(level) % 2)
        level = [tt.Tree.join(point, *pair) for pair in zip(level[::2], level[1::2])]
    return level[0]


def class_on(z):
    """The class and the tree, from a tree whose points are columns of values."""
    number = {column: x for x, column in enumerate(sorted(z.image))}
    return tt.FunctionClass(list(zip(*number))), z.map(number.get)


# %% [markdown]
# ## The sup norm: 21 functions
#
# At scale 1, a path matters through its graph, which joins the functions that are near on it. A
# node has the union of the graphs of its paths. Its points can give the distances in that graph,
# and then no centre serves two functions that are 3 steps apart there.
#
# Here a function is (v, c), with a vertex v of the 7-cycle and one of three colours c. The graph
# G_e leaves out the vertex e, and cuts the rest of the cycle into three edges (u, u + 1). It has
#
# - a triangle on the three functions at e, and one on those at each u;
# - an edge from (u, c) to (u + 1, c), for each u and c.
#
# So G_e takes ten centres, as the nine functions (u + 1, c) and any one at e are 3 or more steps
# apart. No weak packing is larger, even with all seven graphs.
#
# The tree branches twice: first it drops one of G_0, G_1 and G_2, and then it chooses between the
# other two. Ten centres are enough for any two of these three cases, but not for all. The
# certificate gives weights to the functions on the six paths, of which no centre serves as much as
# a tenth. With two colours, or on a 5-cycle, or with one branching, N = D.


# %%
def edges(n, e):
    """The n-cycle without the vertex e, cut into edges."""
    return {((e + u) % n, (e + u + 1) % n) for u in range(1, n, 2)}


def graph(n, colours, e):
    """G_e, with its loops, as a set of ordered pairs."""
    cliques = [[(v, c) for c in range(colours)] for v in (e, *(u for u, _ in edges(n, e)))]
    cliques += [[(u, c), (v, c)] for u, v in edges(n, e) for c in range(colours)]
    return {pair for clique in cliques for pair in product(clique, repeat=2)}


def distances(pairs):
    """For each function a column with the distances from it in this graph, or 3 if that is less."""
    functions = sorted({f for f, _ in pairs})

    def distance(f, g):
        if (f, g) in pairs:
            return int(f != g)
        return 2 if any((f, h) in pairs and (h, g) in pairs for h in functions) else 3

    return [tuple(distance(f, g) for g in functions) for f in functions]


def in_graphs(n, colours, cases):
    """The tree chooses one of the cases, and then one of that case's graphs G_e."""

    def points(case):
        return distances(set().union(*(graph(n, colours, e) for e in case)))

    zero = (0,) * (n * colours)
    trees = [
        chain(points(case), fork(zero, (tt.Tree.constant(points([e])) for e in case)))
        for case in cases
    ]
    return class_on(chain(points(set().union(*cases)), fork(zero, trees)))


TWICE, ONCE = list(combinations(range(3), 2)), [(e,) for e in range(3)]
cycle, cycle_tree = in_graphs(7, 3, TWICE)
in_sup_norm = cover_and_packing("lemma_29_sup_21", cycle, cycle_tree, 1, "inf")
variants = [in_graphs(7, 2, TWICE), in_graphs(5, 3, TWICE), in_graphs(7, 3, ONCE)]
variants += [in_graphs(7, 3, cases) for cases in combinations(TWICE, 2)]
gaps = [tt.evaluate("seq_cover(z, 1) - weak_packing(z, 1)", F, z=z) for F, z in variants]

# %% [markdown]
# ## p = 1: 24 functions
#
# Call a sum of absolute differences near if it is at most 78. Give six points a coordinate ±w for
# each of the ten ways to halve them. They are 12w apart, and no centre is within less than 10w of
# all six. The class uses this twice.
#
# - Six rows start so, with w = 4, and each is the start of three functions. On its own branch they
#   go 39 along three arms, as in `hadamard_class()`. With two centres, one serves two of them, and
#   so it starts within 39 of the row. No start does that for all six rows.
# - Six more functions start together, 54 from every row. On a last branch they go far away, and
#   spread out with w = 13/2. One centre must serve them all, so it starts within 13 of them, and
#   at least 41 from every row. That leaves the rows to the other centre, and N >= 3.
#
# On the branch of a row, the other rows go 9 along the arms, and the last six go 15 along the
# third. So they stay near each other, and each is near the function at the end of its arm. Of any
# three functions, two use the third arm or two do not. One of that pair is near the other on its
# own branch, as the first two arms are swapped for earlier rows. It is never far from both, so D =
# 2.

# %%
HALVES = [[1 if i in (0, *pair) else -1 for pair in combinations(range(1, 6), 2)] for i in range(6)]


def with_three_arms():
    # A function is a row with an arm, or None with a member of the last six.
    functions = [*product(range(6), range(3)), *product([None], range(6))]

    def start(i, _):
        return [0] * 10 + [14] if i is None else [4 * sign for sign in HALVES[i]] + [0]

    def end(branch, i, k):
        if branch is None:
            return [13 * (sign > 0) for sign in HALVES[k]] + [200] if i is None else [0] * 11
        if i is None:
            return [0, 15] + [0] * 9
        arm = [(1, 0), (-1, 0), (0, 1)][1 - k if i < branch and k < 2 else k]
        return [entry * (39 if i == branch else 9) for entry in arm] + [0] * 9

    ends = [list(zip(*(end(branch, *f) for f in functions))) for branch in [*range(6), None]]
    rest = fork((0,) * len(functions), map(tt.Tree.constant, ends))
    return class_on(chain(list(zip(*(start(*f) for f in functions))), rest))


armed, armed_tree = with_three_arms()
scale = Fraction(78, armed_tree.depth)
in_l1 = cover_and_packing("lemma_29_l1_24", armed, armed_tree, scale, 1)

# %% [markdown]
# ## p = 2: 55 functions
#
# The same graphs serve, if squared distances can be found for them. Call a sum of squares near if
# it is at most T = 125000; no centre serves two functions that are over 4T apart. The edges of
# G_e must be near on its path, and they have two jobs to share T between.
#
# - The first two levels put the vertices on a regular polygon. Those that are 3 steps apart must be
#   over 4T apart, which takes 0.57 T for each side of an 11-gon, and 0.79 T for a 7-gon.
# - Later the colours at u go to the corners of a simplex with sides T, and those at u + 1 go just
#   over twice as far. With five colours that takes 0.42 T for each edge.
#
# The tree chooses a pair of graphs G_e and G_(e + 3), and then one of them. At each stage one
# level pulls apart the components of the graph that is left, and the edges that have become sure
# get their simplices. The colours start together, which makes the centres' work easier than in the
# sup norm: with four colours, no weights prove more than D.


# %%
def on_a_polygon(n, colours):
    functions = list(product(range(n), range(colours)))

    def stage(possible, sure):
        component = list(range(n))
        for _, (u, v) in product(range(n), possible):
            component[u] = component[v] = min(component[u], component[v])
        size = {v: length for edge in sure for v, length in zip(edge, (50, 101))}
        return [tuple(708 * component[v] for v, _ in functions)] + [
            tuple(size.get(v, 0) * (colours * (c == axis) - 1) for v, c in functions)
            for axis in range(colours)
        ]

    zero, trees = (0,) * len(functions), []
    for e in range(n):
        first, second = edges(n, e), edges(n, e + 3)
        ends = [stage(first, first - second), stage(second, second - first)]
        rest = fork(zero, map(tt.Tree.constant, ends))
        trees.append(chain(stage(first | second, first & second), rest))
    polygon = [
        tuple(round(475 * axis(math.tau * v / n)) for v, _ in functions)
        for axis in (math.cos, math.sin)
    ]
    return class_on(chain(polygon, fork(zero, trees)))


round_class, round_tree = on_a_polygon(11, 5)
in_squares = round_class, round_tree, f"sqrt(125000/{round_tree.depth})", 2
if sized(False, True):
    in_l2 = cover_and_packing("lemma_29_l2_55", *in_squares)
    l2_packing, l2_refutes = in_l2[1], in_l2[0] > in_l2[1]
else:  # finding a least cover is the slow part
    l2_packing = tt.weak_packing_number(*in_squares)
    l2_refutes = tt.sequential_covering_number.at_least(l2_packing + 1, *in_squares)

# %% [markdown]
# ## In the sup norm, a counterexample has D >= 4 and at least 7 functions
#
# These arguments are not machine-checked. In the sup norm, one centre serves some functions on
# their paths unless two of them conflict: they are over 2α apart at a node on both paths.
#
# **D >= 4.** Until some two functions conflict, one centre serves all. At the first node of a path
# where two do, take a largest set W of functions that are pairwise over α apart so far. From there
# on, let a centre follow each member. If a function is left over on some path, it extends W to a
# weak packing. If two that are left over conflict, together they extend it: each member of W is
# far from one of them at that node, and so from both on the other's path. So D centres are enough
# unless D >= |W| + 2 >= 4.
#
# **|F| >= D + 3.** If D < |F|, some f is near another function on every path. If D < |F| - 1, so is
# some g in F without f. Let each other function h have a centre. On a path it serves h, and g if g
# is near h, and f if f is near h or near such a g. No two of these conflict, so |F| - 2 centres do.

# %% [markdown]
# ## What else was searched
#
# The three classes came from reasoning, and from short linear programmes over variants of the
# graphs. Longer searches found nothing smaller. None was exhaustive, and the local search did not
# find the 21 functions either, so they say little about the least size.
#
# | Norm | Searched | CPU |
# |---|---|---|
# | sup | local search, on graphs with a cyclic symmetry on 12 to 21 functions | 29 min |
# | sup | SAT, on up to 25 functions; most was for part of the 21 with a new rest | 17 min |
# | sup | annealing, on the subgraphs of 800 random graphs on 8 to 12 functions | 4 min |
# | p = 1 | linear programmes, for 11 to 14 rows that no two centres serve | 3 min |
#
# These were separate programs, which are not kept. The toolkit searches through classes with given
# values, and has no space of graphs on the nodes of a tree, nor a public fractional cover.
#
# It can say whether some functions may simply be dropped, with the same tree and scale.


# %%
def among_subclasses(F, least, z, scale, p):
    space = tt.spaces.subclasses(F, len(F) - 1, min_size=least)
    return tt.find("seq_cover(z, a, p) > weak_packing(z, a, p)", space, z=z, a=scale, p=p)


in_subclasses = [
    among_subclasses(cycle, sized(20, 13), cycle_tree, 1, math.inf),
    among_subclasses(armed, sized(23, 21), armed_tree, scale, 1),
]
for verdict in in_subclasses:
    print(f"{verdict.status}, in {verdict.checked} subclasses")

# %% [markdown]
# ## Is N(2α) <= D(α)? Open, but a tree that branches b times has N((b + 1)α) <= D(α)
#
# This argument is not machine-checked, and holds in every norm. Suppose that a path is made of
# b + 1 stretches, each a fixed sequence of points that is known before it starts. Between them the
# signs choose the next stretch, at points where the functions agree. The p = 1 tree above has
# b = 1, and the other two have b = 2.
#
# For each stretch take a largest weak packing on the paths through it. Let V be that of one
# stretch, and J that of a stretch that comes next. Suppose that some S ⊆ J had fewer than |S|
# members of V within α of it before the two part. Putting S in their place would give a larger weak
# packing than V. So Hall's theorem matches J into V. Let a centre follow each member of the first
# packing, and go over to its partner at each branching. Every function is within α of a member of
# the last packing, and each of the b changes costs α more. So a counterexample to N(2α) <= D(α)
# must branch at least twice.

# %%
conclusion = conclude(
    f"""In the sup norm at scale 1, a class of {len(cycle)} functions has a least cover of
    {in_sup_norm[0]} and a largest weak packing of {in_sup_norm[1]}. For p = 1 at scale {scale}, a
    class of {len(armed)} functions has {in_l1[0]} and {in_l1[1]}. For p = 2, a class of
    {len(round_class)} functions has a largest weak packing of {l2_packing}, and
    {"no" if l2_refutes else "a"} cover of that size. All these numbers come from the general
    searches. None of the classes is known to be least.""",
    """Whether N(2α) <= D(α) is unknown. By an argument in the casebook, which is not
    machine-checked, it holds on trees that branch only once.""",
)
