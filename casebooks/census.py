# %% [markdown]
# # A census of small classes
#
# Up to renaming points and flipping labels, how many binary classes are there with each VC
# dimension, and how often is the Littlestone or the recursive teaching dimension different?

# %%
from collections import Counter

from casebook import conclude, keep, picture, sized

import theorytools as tt

top = sized(4, 5)
spaces = {points: tt.spaces.classes(points) for points in range(1, top + 1)}
tables = {points: tt.tabulate(["vc", "ldim", "rtd"], space) for points, space in spaces.items()}

# %% [markdown]
# The totals are checked against Burnside's lemma, which lists no class.

# %%
totals = [sum(table.values()) for table in tables.values()]
assert totals == [space.count(up_to_symmetry=True) for space in spaces.values()]


def percent(test):
    counts = [sum(n for cell, n in table.items() if test(*cell)) for table in tables.values()]
    return [100 * count / total for count, total in zip(counts, totals)]


shares = {
    "Ldim > VC, in %": percent(lambda vc, ldim, rtd: ldim > vc),
    "RTD < VC, in %": percent(lambda vc, ldim, rtd: rtd < vc),
}
picture("census_shares", tt.curve(tables, shares, variable="points"))

# %% [markdown]
# The rarest pair with Ldim > VC, and a smallest class that has it.

# %%
by_ldim, by_rtd = Counter(), Counter()
for (vc, ldim, rtd), count in sorted(tables[top].items()):
    by_ldim[vc, ldim] += count
    by_rtd[vc, rtd] += count
vc, ldim = min(((a, b) for a, b in by_ldim if b > a), key=by_ldim.get)
F = tt.find(f"vc == {vc} and ldim == {ldim}", spaces[top]).example
picture("census_rare", keep("census_rare", tt.littlestone_dimension.solve(F, certify=True)))


# %%
def listed(counts):
    return "; ".join(f"{pair}: {count:,}" for pair, count in sorted(counts.items()))


conclusion = conclude(
    f"""Up to renaming points and flipping labels, the numbers of non-empty classes on 1 to {top}
    points are {"; ".join(f"{total:,}" for total in totals)}. Each class was evaluated. We found no
    published table.""",
    f"On {top} points, the number with each pair (VC, Ldim) is {listed(by_ldim)}.",
    f"The number with each pair (VC, RTD) is {listed(by_rtd)}.",
)
