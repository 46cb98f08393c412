"""Covering numbers.

A *requirement* is a pair of a function and a path. A member of a cover is a *centre*, and it
*serves* a requirement if it is within the scale of that function along that path. A cover must
serve every requirement. Centres are *free* (any real trees) or *proper* (projections of F).

- ``sup_norm``: free centres in the sup norm, as a colouring of the ``conflict_graph``.
- ``l1_l2``: free centres in l1 and l2, by SAT; ``centres`` decides each group exactly,
  and ``mean_cost_search`` refutes sizes where SAT is slow.
- ``proper``: proper centres, as a hitting set; ``set_cover`` has its Lagrangian bound.
- ``given_tree`` picks among those three, and ``worst_tree`` maximises over trees, by CEGAR.
"""
