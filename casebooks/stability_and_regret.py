# %% [markdown]
# # Stability and regret
#
# Ross and Bagnell bound regret by stability. How far are the bounds from the exact worst cases of
# follow the leader, Hedge and mirror descent? And their open question: does a rule that is online
# stable and always an AERM, at any vanishing rates, have no regret?

# %%
from fractions import Fraction
from math import isqrt

from casebook import conclude, keep, picture, sized

import theorytools as tt

# %% [markdown]
# ## Three learners on two experts
#
# All regrets are averages. Theorem 33 bounds Hedge. Mirror descent with the Euclidean map and step
# η starts within squared distance 1/2 of each expert, and the part of a gradient that lies along
# the simplex has squared norm at most 1/2. So its regret is at most 1/(4ηn) + η/4.

# %%
P = tt.problems.experts(2)
rounds = sized([1, 4, 9], [1, 4, 9, 16, 25, 36, 49])
THEOREM_33 = "sqrt(2 * log(2) / n) * (3 + (log(n) + 1 + 2 * log(2)) / (2 * sqrt(n)))"
learners = {
    "follow the leader": lambda n: tt.learners.follow_the_leader(P),
    "Hedge": lambda n: tt.learners.hedge(P),
    "mirror descent": lambda n: tt.learners.mirror_descent(P, Fraction(1, isqrt(n))),
}
regrets = {
    name: [tt.worst_case_regret(P, learner(n), n) for n in rounds]
    for name, learner in learners.items()
}
regrets["minimax"] = [tt.minimax_regret(P, n) for n in rounds]
bounds = {
    "Theorem 33": [tt.evaluate(THEOREM_33, n=n) for n in rounds],
    "descent's bound": [Fraction(1, 2 * isqrt(n)) for n in rounds],
}
picture("regret_learners", tt.curve(rounds, regrets, bounds, log="xy"))

# %% [markdown]
# ## A stable AERM with regret
#
# Guess a bit, with loss |h - z|. After m bits, let k be the ones less the zeros. Play 1 with
# probability wave(m) + k / W, clipped to [0, 1], where W is m^(3/4) rounded down, and the wave goes
# from 0 to 1 or back between one square and the next. The rule is symmetric and
# randomised, and its loss is the expected one. Read as the point p of [0, 1], it is deterministic.
# Nothing here is about deterministic rules that must output a bit.
#
# - One bit more, less or changed moves the probability by O(m^(-1/2)), so the rule is stable at
#   that rate in each uniform sense.
# - It follows the majority once |k| >= W, so it is always an AERM, at rate O(m^(-1/4)).
# - The adversary plays the bit that the wave makes less likely. Then |k| = O(m^(1/2)), so k / W
#   vanishes. The rule loses 3/4 a round and the best guess 1/2: the regret tends to 1/4.


# %%
def wave(m):
    s = isqrt(m)
    phase = Fraction(m - s * s, 2 * s + 1)
    return 1 - phase if s % 2 else phase


@tt.rules.symmetric
def drifter(sample):
    m = len(sample)
    p = wave(m) + Fraction(2 * sum(sample) - m, max(1, isqrt(isqrt(m**3))))
    p = min(1, max(0, p))
    return {0: 1 - p, 1: p}


def forced_regret(n):
    bits = [int(2 * wave(m) < 1) for m in range(n)]
    return Fraction(tt.play(drifter, bits, against=coin).regret, n)


coin = tt.problems.coin()
sizes = [s * s for s in sized([4, 8, 16], [4, 8, 16, 24, 32, 48, 64])]
rates = {
    "regret on one sequence": [forced_regret(n) for n in sizes],
    "online stability": [tt.stability(coin, drifter, n, "online") for n in sizes],
    "always-AERM gap": [tt.always_aerm_gap(coin, drifter, n) for n in sizes],
}
picture("regret_drifter", tt.curve(sizes, rates, {"1/4": lambda n: Fraction(1, 4)}, log="xy"))

# %% [markdown]
# A function cannot be saved, so the finding holds the rule's first rounds as a table.

# %%
samples = [(0,) * (m - ones) + (1,) * ones for m in range(17) for ones in range(m + 1)]
table = tt.rules.table(coin, {sample: drifter(sample) for sample in samples}, symmetric=True)
worst = keep("regret_drifter", tt.worst_case_regret.solve(coin, table, 16, certify=True))

# %%
last = {name: float(values[-1]) for name, values in (regrets | bounds | rates).items()}
tight = [
    n for n, a, b in zip(rounds, regrets["mirror descent"], bounds["descent's bound"]) if a == b
]
first = {name: float(values[0]) for name, values in rates.items()}
conclusion = conclude(
    f"""On two experts, over all sequences of {rounds[-1]} rounds of 0/1 losses, the worst average
    regret is {last["follow the leader"]:.4f} for follow the leader, {last["Hedge"]:.4f} for Hedge
    and {last["mirror descent"]:.4f} for mirror descent. The minimax regret is
    {last["minimax"]:.4f}. The bound of Theorem 33 is {last["Theorem 33"] / last["Hedge"]:.1f} times
    Hedge's worst regret. Mirror descent with step 1/sqrt(n) meets its bound 1/(2 sqrt(n)) exactly,
    for each n in {tight}.""",
    f"""A rule can be online stable and always an asymptotic ERM, both at rates that tend to 0, and
    still have an average regret that does not. The rule here is symmetric and randomised, and
    guesses a bit. From n = {sizes[0]} to {sizes[-1]:,}, on the worst sample, its stability rate
    falls from {first["online stability"]:.4f} to {last["online stability"]:.4f}, and its excess
    empirical risk from {first["always-AERM gap"]:.4f} to {last["always-AERM gap"]:.4f}. One
    sequence still forces an average regret of {last["regret on one sequence"]:.4f}. That these
    tend to 0, 0 and 1/4 is argued in the casebook, not computed. We found no published answer.""",
)
