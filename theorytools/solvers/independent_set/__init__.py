"""Maximum independent sets, by branch and bound.

- ``search``: the entry for a plain graph. A maximum clique is the case of the complement.
- ``lagrangian_search``: the entry for graphs whose vertices come in groups, as in weak packings.
- ``branch_and_bound``: the driver of both, which shares subproblems among threads.
- ``colouring_bound``: the cheap upper bound, and the branching that goes with it.
- ``lagrangian_bound``, ``lagrangian_branching``: the strong upper bound, and its branching.
- ``symmetric_graphs``: orbital branching, and the blocks whose bounds add up to one of the whole.
- ``tabu_search``: lower bounds.
- ``graphs``: the representation, and the reduction by domination.
"""
