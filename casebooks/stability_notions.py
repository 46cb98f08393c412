# %% [markdown]
# # The stability notions separated
#
# Sridharan's Examples 1 to 5 each keep one rate from vanishing while another does. Several use a
# continuous distribution. Do the separations show on finite problems, at sizes that can be computed
# exactly? And what does the generic rule of Eq. 3.6.1 gain over ERM?

# %%
from casebook import conclude, keep, picture, sized

import theorytools as tt

coin = tt.problems.coin()
erm, parity = tt.rules.erm(coin), tt.rules.parity()

# %% [markdown]
# ## Examples 1 and 3: guessing a fair bit
#
# The majority vote is all-i-LOO stable, but one bit can flip it. A rule that answers with the
# parity when the vote is close is on-average-LOO stable, but not LOO stable.

# %%
sizes = sized([4, 16, 64], [4, 16, 64, 128, 256, 512])
coin_rates = {
    f"{name}, {notion}": [tt.stability(coin, rule, n, notion, "uniform") for n in sizes]
    for name, rule, notions in [
        ("majority", erm, ["uniform-loo", "all-i-loo"]),
        ("parity", parity, ["loo", "on-average-loo"]),
    ]
    for notion in notions
}
keep("stability_majority", tt.stability.solve(coin, erm, 5, "all-i-loo", certify=True))
picture("stability_coin", tt.curve(sizes, coin_rates, log="x"))

# %% [markdown]
# ## Examples 2, 4 and 5: many instances stand in for a continuum
#
# Each is under the uniform distribution on k instances.

# %%
k, n = sized((6, 4), (9, 5))
avoid, lone = tt.problems.avoid(k), tt.rules.lone_first()
loo, all_i = (tt.stability(avoid, lone, n, notion, "uniform") for notion in ("loo", "all-i-loo"))

many = sized(12, 40)
covering = tt.problems.subsets(many, max_size=2)
hitting = tt.problems.subsets(many, max_size=2, inside=1)
fitted, memorized = (covering, tt.rules.erm(covering)), (hitting, tt.rules.memorize())
example_4 = [q(*fitted, 2, "uniform") for q in (tt.excess_risk, tt.generalization_gap)]
example_5 = [q(*memorized, 2, "uniform") for q in (tt.excess_risk, tt.aerm_gap)]

# %% [markdown]
# ## The generic rule against ERM
#
# The generic rule minimises the always-AERM gap plus the strongly-uniform-RO rate. That sum bounds
# the excess risk under every distribution. For ERM the sum is 1 at every n, and proves nothing.

# %%
small = range(1, sized(5, 13))
rules = {n: tt.rules.generic(coin, n) for n in small}
risks = {
    "generic rule": [tt.excess_risk(coin, rules[n], n) for n in small],
    "ERM": [tt.excess_risk(coin, erm, n) for n in small],
}
objective = [tt.generic_objective(coin, n) for n in small]
assert all(tt.stability(coin, erm, n, "strongly-uniform-ro") == 1 for n in small)
keep("stability_generic", tt.generic_objective.solve(coin, small[-1]))
picture("stability_generic", tt.curve(small, risks, {"generic objective": objective}))

# %%
last = {name: f"{float(values[-1]):.3f}" for name, values in (coin_rates | risks).items()}
conclusion = conclude(
    f"""For guessing a fair bit at n = {sizes[-1]}, the majority vote's all-i-LOO rate is
    {last["majority, all-i-loo"]} and its uniform-LOO rate {last["majority, uniform-loo"]} (Example
    1). The parity rule's on-average-LOO rate is {last["parity, on-average-loo"]} and its LOO rate
    {last["parity, loo"]} (Example 3).""",
    f"""Example 2, on {k} uniform instances at n = {n}, has LOO rate {float(loo):.3f} and all-i-LOO
    rate {float(all_i):.3f}. On {many} uniform instances at n = 2, Example 4 has excess risk
    {example_4[0]} and generalisation gap {float(example_4[1]):.3f}, and Example 5 has excess risk
    {float(example_5[0]):.3f} and AERM gap {float(example_5[1]):.3f}.""",
    f"""The generic rule minimises a bound on the excess risk: the always-AERM gap plus the
    strongly-uniform-RO rate. For guessing a bit at n = {small[-1]}, that bound is {objective[-1]}
    for the generic rule and 1 for ERM. But the true excess risk, under the worst distribution, is
    {last["generic rule"]} for the generic rule and {last["ERM"]} for ERM.""",
)
