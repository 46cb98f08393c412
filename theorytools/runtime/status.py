"""The answers of a resumable search, and the protocol that every depth-first kernel follows.

Compiled code cannot be interrupted, so a kernel never runs to the end. It keeps its recursion
in arrays, works for a *budget*, and returns to Python, which checks the deadline and calls again.
The kernels prune in different ways, but each has these parts:

a state
    A named tuple of arrays that one thread owns. It has a *frame* for each level of the
    recursion, and the current level. Between calls, the whole search is in it.
a start
    The function that makes the state, or ``begin`` if a state is used for many questions. It
    writes the question into the frame of the root.
``advance(..., budget)``
    Goes on from where it stopped, for about ``budget`` units of work. Any positive budget buys a
    step, and how the work is cut into calls never changes an answer.

``advance`` returns one of the codes below. A kernel that computes a number returns that number
in place of ``YES`` or ``NO``, and one that only improves a record in its state says whether it
has finished. Within a kernel, a step on one frame answers in the same way, and there ``OPEN``
means that a child must be searched first.

Compare codes with ``==``: ``OPEN`` is true as a condition, and a zeroed array holds ``NO``.
"""

NO = 0
"""The search is exhausted, which proves that there is no solution, or no further one."""

YES = 1
"""A solution is in the state. A kernel that lists or improves solutions may be called again."""

OPEN = -9
"""Not known yet: call again. It is below every number that a kernel returns, such as the -1 of
the empty class. A local search is never exhausted, so it answers only ``YES`` or ``OPEN``."""

BUSY = -10
"""Within a kernel only: another thread is searching this frame, so come back to it later."""

HARD = -2
"""From a kernel that answers many small questions in one call: this one is left to a search."""
