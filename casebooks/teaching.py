# %% [markdown]
# # Teaching and compression
#
# Warmuth's class has recursive teaching dimension 3 and VC dimension 2. Can a search find it, and
# what else is like it? How far do small cases take the open questions around it?

# %%
from itertools import combinations, product

from casebook import conclude, keep, picture, sized, stands

import theorytools as tt

classes = tt.spaces.classes

# %% [markdown]
# ## Warmuth's class, rediscovered
#
# The full size lists every class on five points with RTD > VC, up to renaming points and flipping
# labels. The small size asks a SAT solver for one that rotation leaves unchanged.

# %%
hard = sized(
    lambda: [tt.find("rtd > vc", classes(5), symmetry="cyclic").example],
    lambda: list(tt.find_all("rtd > vc", classes(max_points=5))),
)()
shapes = [(len(F), tt.vc_dimension(F), tt.recursive_teaching_dimension(F)) for F in hard]
smallest = hard[0]
is_warmuths = smallest.is_isomorphic(tt.classes.warmuth(), flips=True)
for F in hard:
    keep(f"teaching_rtd_size_{len(F)}", tt.recursive_teaching_dimension.solve(F, certify=True))
picture("teaching_warmuth", smallest)

# %% [markdown]
# ## Is the no-clash dimension at most VC?
#
# It is at most RTD, so only the classes above can fail. On six points, the unions of rotation
# orbits are tried.


# %%
def cyclic_classes(n):
    orbits = {frozenset(f[i:] + f[:i] for i in range(n)) for f in product((0, 1), repeat=n)}
    orbits = sorted(map(sorted, orbits))
    unions = (part for k in range(1, len(orbits) + 1) for part in combinations(orbits, k))
    return [
        tt.FunctionClass([f for orbit in part for f in orbit], labels=(0, 1)) for part in unions
    ]


def at_most_vc(F):
    """The yes/no question takes far less time than the dimension itself."""
    return not tt.no_clash_teaching_dimension.at_least(tt.vc_dimension(F) + 1, F)


ring = sized(5, 6)
no_clash = tt.check(at_most_vc, hard)
cyclic = tt.check(at_most_vc, cyclic_classes(ring), where="rtd > vc")

# %% [markdown]
# ## How far can RTD exceed VC?
#
# A SAT solver goes through the classes that rotation leaves unchanged. Its verdict is "unknown"
# when it finds none, since other classes remain. With no timeout, it does finish those.


# %%
def cyclic_examples(condition, sizes):
    found = {n: tt.find(condition, classes(n), symmetry="cyclic").example for n in sizes}
    return {n: F for n, F in found.items() if F is not None}


rings, some_rings = sized(range(5, 8), range(5, 14)), sized([6, 7], [6, 7, 8, 9, 10, 12])
four = cyclic_examples("vc <= 2 and rtd >= 4", rings)
five = cyclic_examples("vc <= 3 and rtd >= 5", some_rings)
for n, F in five.items():
    keep(f"teaching_rtd_five_on_{n}", tt.recursive_teaching_dimension.solve(F, certify=True))
    keep(f"teaching_vc_three_on_{n}", tt.vc_dimension.solve(F, certify=True))

# %% [markdown]
# ## Is there always a compression scheme of size VC?

# %%
few = classes(max_points=sized(3, 4))
labelled = [tt.check("compression <= vc", space) for space in (few, hard)]
ample = classes(max_points=sized(3, 5))
unlabelled = tt.check("compression(labelled=False) <= vc", ample, where="is_ample")

# %% [markdown]
# ## The largest uniform family
#
# How many sets of d + 1 points out of n can have VC dimension d? For n = 8 and d = 3, Wang, Xu and
# Zhang (arXiv 2505.07756) give a family of 45. The search here only finds that size again.

# %%
n, d, target = sized((6, 2, 13), (8, 3, 45))
uniform = tt.spaces.subclasses(tt.FunctionClass.from_sets(combinations(range(n), d + 1), range(n)))
family = tt.find(f"size >= {target} and vc <= {d}", uniform, method="sat").example
keep("teaching_uniform_family", tt.vc_dimension.solve(family, certify=True))

# %% [markdown]
# ## How large can the dual of an ample class be?
#
# Chase, Chornomaz, Hanneke, Moran and Yehudayoff bound its VC dimension by 2d + 1. For d = 2 that
# takes 32 points, which is too many to search. `ample_large_dual` starts from a maximum class on
# the ten edges of K_5 that holds the five stars, and adds pendant edges and subdivisions for the
# other patterns. An ample class shatters exactly as many sets as it has functions.

# %%
wide = tt.classes.ample_large_dual()
wide_vc = keep("ample_dual_vc", tt.vc_dimension.solve(wide, certify=True))
wide_dual = keep("ample_dual_five", tt.dual_vc_dimension.solve(wide, certify=True))
small_sets = (S for k in range(wide_vc.value + 1) for S in combinations(wide.points, k))
shattered = sum(len(wide.restrict(S)) == 2 ** len(S) for S in small_sets)


# %%
def described(examples):
    found = ", ".join(f"on {n} points ({len(F)} functions)" for n, F in examples.items())
    return found or "in none"


conclusion = conclude(
    f"""Call a class cyclic if rotating its points leaves it unchanged.
    {sized("A search among cyclic classes", "A search of all classes on up to 5 points")} finds
    {len(hard)} with RTD > VC, up to symmetry. Their (size, VC, RTD) are {shapes}. The smallest
    {"is" if is_warmuths else "is not"} Warmuth's class.""",
    f"""The bound no-clash dimension <= VC {stands(no_clash)} on those classes. It {stands(cyclic)}
    on the {cyclic.checked:,} cyclic classes on {ring} points, of which {cyclic.met} have
    RTD > VC.""",
    f"""Among all cyclic classes on {rings[0]} to {rings[-1]} points, VC <= 2 with RTD >= 4 occurs
    {described(four)}. Among those on {", ".join(map(str, some_rings))} points, VC <= 3 with
    RTD >= 5 occurs {described(five)}.""",
    f"""The claim that there is a labelled compression scheme of size VC {stands(labelled[0])} for
    {few}, and {stands(labelled[1])} for the classes with RTD > VC above. For unlabelled schemes it
    {stands(unlabelled)} for the ample classes among {ample}, which are {unlabelled.met:,} up to
    symmetry.""",
    f"""SAT finds a family of {len(family)} sets of {d + 1} points out of {n} with VC dimension {d}.
    The size 45 on 8 points is due to Wang, Xu and Zhang. Larger families are sought in
    open_questions.py.""",
    f"""The class ample_large_dual() has {len(wide)} functions and shatters {shattered} sets, so it
    {"is" if shattered == len(wide) else "is not"} ample. Its VC dimension is d = {wide_vc.value}
    and its dual VC dimension is {wide_dual.value}, which meets the bound 2d + 1.""",
)
