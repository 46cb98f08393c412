# %% [markdown]
# # Ten open questions
#
# What can a search add to each? The first and the last have casebooks of their own, which are
# `lemma_29_smaller.py` and `contraction.py`. Here are the other eight.
#
# `python casebooks/run.py open_questions --seconds 60` gives each question a minute, and each
# search an equal share of what is left. The default at full size is ten minutes, and
# `--questions 2 5` searches for those two only. A search under a group that finds nothing says
# nothing of the classes without that symmetry.

# %%
import time
from itertools import combinations
from numbers import Number
from typing import NamedTuple

import casebook
import numpy as np
from casebook import conclude, keep, sized

import theorytools as tt

classes = tt.spaces.classes
SECONDS = casebook.SECONDS or sized(60, 600)  # the small searches all end at once


class Search(NamedTuple):
    question: int
    scope: str
    verdict: tt.Verdict
    cpu_seconds: float
    is_proved: bool


searches = []


def search(question, *attempts):
    """Run each (scope in words, condition, space, options). Check proofs, and save examples."""
    if casebook.QUESTIONS and question not in casebook.QUESTIONS:
        return
    deadline = time.monotonic() + SECONDS
    for done, (scope, condition, space, options) in enumerate(attempts):
        share = max(deadline - time.monotonic(), 0.01) / (len(attempts) - done)
        start = time.process_time()
        verdict = tt.find(condition, space, timeout=share, **options)
        is_proved = verdict.status == "none" and "exhaustion" in verdict.verify()
        searches.append(Search(question, scope, verdict, time.process_time() - start, is_proved))
        print(f"{question}. {condition}; {scope}: {outcome(searches[-1])}", flush=True)
        if verdict.example is not None:
            F = verdict.example
            name = f"open_{question}_{len(F)}_functions_on_{len(F.points)}"
            keep(name, tt.find(condition, F, certify=True))


def outcome(search):
    verdict = search.verdict
    is_complete = verdict.finished and not verdict.undefined and not verdict.undecided
    otherwise = "none with that symmetry" if is_complete else "unknown"
    none = "none, with a checked proof" if search.is_proved else "none"
    answer = {"found": "an example", "none": none}.get(verdict.status, otherwise)
    return f"{answer}, after {search.cpu_seconds:.1f} s of CPU"


def on_points(condition, n, **options):
    group = f", symmetry={options['symmetry']}" if "symmetry" in options else ""
    return f"{n} points{group}", condition, classes(n), options


# The searches run in this process, so that its clock counts all of their work.
tt.settings.threads, threads = 1, tt.settings.threads

# %% [markdown]
# ## Transitive groups
#
# SAT takes at most 16,384 possible functions, which is all of them on 14 points. To go further
# under a group, we first drop each orbit of functions that breaks a monotone bound by itself.


# %%
def elements(generators):
    group = [tuple(range(len(generators[0])))]
    for g in group:
        group += sorted({tuple(g[x] for x in h) for h in generators} - set(group))
    return group


def regular(*generators):
    group = elements(generators)
    return [[group.index(tuple(g[x] for x in h)) for g in group] for h in generators]


def affine(n, a):
    return [[(x + 1) % n for x in range(n)], [a * x % n for x in range(n)]]


def semidirect(m, k, a):
    """Z_m and Z_k, whose generator multiplies Z_m by a. Point i + m j is the pair (i, j)."""
    pairs = [(i, j) for j in range(k) for i in range(m)]
    return [
        [(i + 1) % m + m * j for i, j in pairs],
        [a * i % m + m * ((j + 1) % k) for i, j in pairs],
    ]


def orbits_within(quantity, bound, generators):
    group = np.array(elements(generators))
    n = group.shape[1]
    seen, kept = np.zeros(2**n, bool), []
    for f in range(2**n):
        if not seen[f]:
            orbit = f >> group & 1
            seen[orbit @ 2 ** np.arange(n)] = True
            if not quantity.at_least(bound + 1, tt.FunctionClass(orbit, labels=(0, 1))):
                kept.append(orbit)
    return tt.spaces.subclasses(tt.FunctionClass(np.vstack(kept)))


def under(groups, condition, quantity, bound):
    for name, generators in groups.items():
        space = orbits_within(quantity, bound, generators)
        yield f"the group {name}", condition, space, {"symmetry": generators}


# %% [markdown]
# ## 2. The largest Ldim at threshold dimension 3
#
# It is known to be at least 5, which takes 7 points. A tree of depth 6 has 63 nodes, so 63 points
# would settle 6.
#
# It is at most 8, by Hodges's argument, which is not machine-checked. Any function f is constant
# on the points of some subtree of depth 5 of a tree of depth 9. Say that it is 1 there. The
# functions with 0 at that subtree's root shatter depth 4, so they have 4 nested traces on 3 of its
# points, since threshold dimension 2 allows only Ldim 3. The root and f extend these by one.

# %%
KNOWN = sized("threshold <= 2 and ldim >= 3", "threshold <= 3 and ldim >= 5")
DEEP = "threshold <= 3 and ldim >= 6"
products = sized([(5, 1, 1)], [(6, 2, 5), (7, 2, 6), (13, 1, 1), (14, 1, 1), (15, 1, 1)])
groups = {f"semidirect{p}": semidirect(*p) for p in products}
groups |= {f"affine{n, n - 1}": affine(n, n - 1) for n in sized([], range(16, 20))}
search(
    2,
    *(on_points(KNOWN, n, certify=True) for n in sized([3, 4], [6, 7])),
    *under(groups, DEEP, tt.threshold_dimension, 3),
    *(on_points(DEEP, n, symmetry="auto") for n in sized([], [9, 10, 11, 12])),
    *(on_points(DEEP, n) for n in sized([], [14, 20, 63])),
    *(on_points(DEEP, n, method="table", certify=True) for n in sized([], [8, 9])),
)
if searches and searches[0].is_proved:
    keep("open_2_none_on_6", searches[0].verdict, ".json.gz")

# %% [markdown]
# ## 3. The fewest points for VC <= d and Ldim >= k
#
# Ldim 7 takes 128 functions, so by Sauer's lemma it takes 16 points at d = 2, and 9 at d = 3.

# %%
search(
    3,
    *(
        on_points(f"vc <= {d} and ldim >= {k}", n)
        for n, d, k in sized([(5, 2, 4)], [(16, 2, 7), (9, 3, 7)])
    ),
)

# %% [markdown]
# ## 4. The largest RTD at VC dimension 2
#
# It is known to be from 3 to 6. A class with RTD 4 has a subclass in which every function needs 4
# points, so it is enough to look for that. `teaching.py` tries the cyclic groups. Here some other
# groups act on themselves by multiplication, or on the integers modulo n by maps x -> ax + b.

# %%
HARD = "vc <= 2 and td_min >= 4"
products = [(6, 2, 5), (7, 2, 6), (15, 1, 1), (16, 1, 1), (4, 4, 1), (4, 4, 3), (17, 1, 1)]
products += [(8, 2, 1), (8, 2, 3), (8, 2, 5), (8, 2, 7), (9, 2, 8)]
maps = [(18, 7), (18, 17), (19, 7), (19, 18), (20, 3), (20, 9), (20, 11), (20, 19)]
groups = {f"semidirect{p}": semidirect(*p) for p in sized([(3, 2, 2)], products)}
groups |= {f"affine{p}": affine(*p) for p in sized([(7, 2)], maps)}
groups |= sized({}, {"A4": regular([1, 2, 0, 3], [1, 0, 3, 2])})
search(
    4,
    *under(groups, HARD, tt.vc_dimension, 2),
    *(on_points(HARD, n, method="sat") for n in sized([4], [6, 7, 8])),
    *(on_points(HARD, n, symmetry="auto") for n in sized([], [9, 10, 11, 12])),
    *(on_points(HARD, n, method="sat") for n in sized([], [9])),
)

# %% [markdown]
# ## 5. Is the no-clash dimension at most VC?
#
# A function with a teaching set of d points can be shown that set, and put aside. So if no-clash
# exceeds d, it does so in a subclass where every function needs more than d points. SAT lists
# those. On 6 points only d <= 2 is in question, since the whole cube has no-clash dimension 3.
# Chen, Cheng and Tang's class has the largest known ratio of RTD to VC.


# %%
def exceeds(quantity, n, d, **options):
    return on_points(f"vc <= {d} and td_min > {d} and {quantity} > {d}", n, **options)


search(
    5,
    *(exceeds("nctd", *case, symmetry="cyclic") for case in sized([], [(8, 2), (9, 2), (7, 3)])),
    *(
        exceeds("nctd", *case, method="sat")
        for case in sized([(4, 2)], [(6, 1), (6, 2), (7, 2), (8, 2)])
    ),
)
assert tt.no_clash_teaching_dimension(tt.classes.cube(6)) == 3
known = sized(tt.classes.warmuth, tt.classes.chen_cheng_tang)()
taught = keep("open_5_no_clash", tt.find("nctd <= vc", known))

# %% [markdown]
# ## 6. An ample class with VC dimension d and dual VC dimension 2d + 1
#
# Chase, Chornomaz, Hanneke, Moran and Yehudayoff show that 2d + 1 is an upper bound. No search was
# needed to attain it at d = 3.
#
# Let the points be a list of non-empty sets of at most d out of 2d + 1 vertices. A function goes
# down the list, and keeps the intersection of the sets that it has labelled 1. It must label a set
# 1 if that leaves the intersection as it is, and 0 if that would empty it. Otherwise it is free.
#
# For each vertex, "the set has this vertex" is such a function. These show each pattern with 1 to d
# ones. Listing each set twice, and flipping the second copy, adds the opposite patterns. Two
# constant points add the last two.
#
# The same works for every d, by an argument that is not machine-checked. Call a sublist strict if
# its running intersection shrinks at each step and is never empty, so that it has at most d sets.
# The free points that a function labels 1 are strict, and each strict sublist gives one function.
# A shattered set is strict: one function labels it all 1, and no member is forced by the earlier
# ones. So the class shatters no more sets than it has functions, which makes it ample.


# %%
def ample_with_large_dual(d):
    vertices = range(2 * d + 1)
    sets = [set(S) for k in range(1, d + 1) for S in combinations(vertices, k) for _ in range(2)]

    def functions(row, common):
        for S in sets[len(row) :]:
            if common & S and not common <= S:
                yield from functions([*row, 1], common & S)
            row = [*row, int(common <= S)]
        yield row

    table = np.array([[*row, 0, 1] for row in functions([], set(vertices))])
    table[:, 1:-2:2] ^= 1
    return tt.FunctionClass(table)


d, start = sized(2, 3), time.process_time()
ample = ample_with_large_dual(d)
dual = tt.find(f"is_ample and vc == {d} and dual_vc == {2 * d + 1}", ample, certify=True)
keep("open_6_ample_dual", dual, ".json.gz")
dual_seconds = time.process_time() - start

# %% [markdown]
# ## 7. The least ample class without a corner
#
# Hall's has 12 points. A function is no corner just if it has neighbours in some directions whose
# cube lacks the opposite vertex. The fewest such directions are at most VC + 1, so `reach=4` misses
# no class of VC dimension 3, and `reach=n` misses none at all.


# %%
def directions(points, reach):
    sets = (S for k in range(2, reach + 1) for S in combinations(range(points), k))
    return [[1 << x for x in S] for S in sets]


@tt.quantity(symmetries=["points", "flip"], always_finite=True)
def cornerless(F, reach: Number):
    rows, sets = {int("".join(map(str, f)), 2) for f in F}, directions(len(F.points), reach)
    return all(
        any(f ^ sum(S) not in rows and all(f ^ x in rows for x in S) for S in sets) for f in rows
    )


@cornerless.provides("encoding")
def _(F, reach):
    """For the pool of all binary functions, in which row f spells f in binary."""
    has, gates, sets = F.members, F.circuit, directions(len(F.points), reach)

    def is_no_corner(f):
        cubes = ([-has[f ^ sum(S)], *(has[f ^ x] for x in S)] for S in sets)
        return gates.any_of(map(gates.all_of, cubes))

    one_of_each_orbit = {literal: f for f, literal in enumerate(has)}.values()
    literal = gates.all_of(gates.any_of([-has[f], is_no_corner(f)]) for f in one_of_each_orbit)
    return tt.Ladder([False, True], lambda _: literal)


search(
    7,
    *(on_points(f"is_ample and cornerless({n})", n, method="sat") for n in sized([3], [5, 6])),
    *(
        on_points("is_ample and cornerless(4)", n, symmetry="cyclic")
        for n in sized([4], [7, 8, 9, 10])
    ),
)

# %% [markdown]
# ## 8. Is there always a compression scheme of size VC?
#
# An ample class with a corner peeling has an unlabelled one (Chalopin, Chepoi, Moran and Warmuth),
# so that half waits on question 7. For labelled schemes we try the classes that are hard to teach.
# The square of Warmuth's class cannot fail: its two halves can each be compressed to 2 examples.

# %%
search(
    8,
    *(exceeds("compression", n, 2, symmetry="cyclic") for n in sized([], range(8, 13))),
    *(exceeds("compression", n, 3, symmetry="cyclic") for n in sized([], [7, 8])),
    *(exceeds("compression", n, 2, symmetry="auto") for n in sized([], [8])),
    *(
        exceeds("compression", *case, method="sat")
        for case in sized([(4, 2)], [(6, 2), (7, 2), (7, 3)])
    ),
    *sized([], [("Chen, Cheng and Tang's class", "compression > vc", known, {})]),
)

# %% [markdown]
# ## 9. The most sets of 4 points out of 8 with VC dimension 3
#
# Wang, Xu and Zhang have 45, which `teaching.py` finds again. A family can shatter a set of 4
# points only if it has both that set and its complement, so each set is listed beside its
# complement. In dictionary order the search takes several times as long.
#
# The proof that there is no family of 46 is checked here. It is not saved, since it takes 21 MB.

# %%
k, size = sized((3, 14), (4, 46))
points = {*range(2 * k)}
halves = [half for S in combinations(range(2 * k), k) if 0 in S for half in (S, points - {*S})]
uniform = tt.spaces.subclasses(tt.FunctionClass.from_sets(halves, range(2 * k)))
LARGER = f"size >= {size} and vc <= {k - 1}"
search(9, (f"sets of {k} out of {2 * k} points", LARGER, uniform, {"certify": True}))

# %%
tt.settings.threads = threads


def summary(question):
    own = [search for search in searches if search.question == question]
    if not own:
        return f"Question {question} was left out."
    found = "; ".join(f"{s.verdict.claim} ({s.scope}): {outcome(s)}" for s in own)
    return f"Question {question}, {sum(s.cpu_seconds for s in own):.1f} s of CPU. {found}."


conclusion = conclude(
    *map(summary, (2, 3, 4, 5)),
    f"""For the known class of {len(known)} functions, no-clash <= VC
    {"is proved" if taught.status == "found" else "is not proved"}.""",
    f"""Question 6, {dual_seconds:.1f} s of CPU. For a class of {len(ample):,} functions on
    {len(ample.points)} points, {dual.claim}
    {"is proved" if dual.status == "found" else "is not proved"}.""",
    *map(summary, (7, 8, 9)),
)
