"""Depth-first search, with a memo, of games whose positions are subclasses.

A *row* is a function and a *column* is a point. A *side* is a set of rows that belongs to a column,
such as those with one label there. A position is a set of rows V, and most moves replace V by its
intersection with a side. Most games ask whether V *reaches* a depth: whether its value is at
least that.

No game lives here. Each is a module beside its quantity, and has four parts;
``dimensions/orders/self_directed_game.py`` is a short one to copy.

1. A named tuple of the state that only this game needs.
2. A kernel that returns ``new_stack(...)`` and that state.
3. A step, ``step(stack, state, memo, level, answer)``, built from ``steps.py``. It is called with
   OPEN when the node at ``level`` is new, and then with the answer of each child. It either
   returns the node's answer, or writes a child at ``level + 1`` and returns OPEN.
4. ``advance = resumable(step)``, which ``GameSearch`` runs, with deadlines and threads.

A step must try its moves in a fixed order and skip only moves that cannot win, and at the root it
must search even if the memo has the answer. Then the move that settles the root, and so the
witness, depends neither on the memo nor on the threads.
"""
