# %% [markdown]
# # The value of the game against 2 R_n
#
# Minimax regret V_n is at most twice the sequential Rademacher complexity R_n of the loss class.
# How large does V_n / (2 R_n) get? Could the 2 be lowered, at least for long games?

# %%
from fractions import Fraction
from itertools import product

from casebook import conclude, keep, picture, sized

import theorytools as tt

RATIO = "minimax_regret(n) / (2 * seq_rademacher(loss_class(P), n))"

# %% [markdown]
# First, every small table of 0/1 losses. The ratio is undefined where all the rows are equal.

# %%
side = sized(2, 3)
space = tt.spaces.problems(side, side)
swept = {n: tt.maximize(RATIO, space, n=n) for n in (1, 2, 3)}
picture("game_value_problem", keep("game_value_swept", swept[1]).witness)

# %% [markdown]
# ## A family that approaches 1
#
# The best table for one round is a guessing game: name one of k symbols, and lose 1 if wrong. The
# learner is right one time in k, and the best guess in hindsight always. Repeating that game does
# not help, since hindsight is then often wrong too. So let a hypothesis be a word of n symbols,
# and let an instance ask about one position. By asking each position once, the adversary forces
# V_n >= 1 - 1/k. Losses in [0, 1] have R_n <= 1/2, and the ratio is at least 1 - 1/k at every n.


# %%
def words(k, n):
    hypotheses = list(product(range(k), repeat=n))
    instances = list(product(range(n), range(k)))
    losses = [[int(word[t] != symbol) for t, symbol in instances] for word in hypotheses]
    return tt.LearningProblem(losses, hypotheses, instances)


shapes = sized([(2, 1), (3, 1), (3, 2)], [*product((2, 3, 4, 5), (1, 2)), (2, 3), (3, 3), (20, 1)])
ratios = {(k, n): tt.evaluate(RATIO, words(k, n), n=n) for k, n in shapes}
assert all(ratio == 1 - Fraction(1, k) for (k, n), ratio in ratios.items())
keep("game_value_regret", tt.minimax_regret.solve(words(3, 2), 2))
loss_class = words(3, 2).loss_class
keep(
    "game_value_complexity", tt.sequential_rademacher_complexity.solve(loss_class, 2, certify=True)
)

rounds = range(1, sized(4, 9))
repeated = {
    f"{k} symbols": [tt.evaluate(RATIO, words(k, 1), n=n) for n in rounds] for k in (2, 3, 5)
}
picture("game_value_rounds", tt.curve(rounds, repeated, {"the theorem": lambda n: 1}))

# %%
conclusion = conclude(
    f"""Among {space}, the largest V_n / (2 R_n) is
    {", ".join(f"{best.value} at n = {n}" for n, best in swept.items())}.""",
    f"""In the game of guessing a word of n letters from an alphabet of k, the ratio after n rounds
    is exactly 1 - 1/k for each (k, n) in {shapes}. The largest of these is {max(ratios.values())}.
    The casebook argues that it is at least 1 - 1/k for all k and n, so the 2 in V_n <= 2 R_n cannot
    be lowered at any n. We found no published value.""",
)
