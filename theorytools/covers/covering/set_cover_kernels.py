"""Branch and bound for a set cover of a given size, with the Lagrangian bound.

Give each uncovered requirement d a weight y_d >= 0, and each free set the reduced cost

    c_j = 1 - (the sum of y_d over the requirements in the set j).

A cover meets each requirement at least once, so it adds at least the sum of all y_d, plus the sum
of c_j over the sets that it adds; which is at least the sum of the negative c_j. That is computed
in integers, and is sound for any weights (Beasley, "A Lagrangian heuristic for set-covering
problems"). Floats only choose the weights, by sweeps of an augmented Lagrangian method, and the
set to branch on. ``checkers.set_cover`` checks the same inequality.
"""

from typing import NamedTuple

import numpy as np

from ...runtime.jit import hot
from ...runtime.packed_sets import assign
from ...runtime.status import NO, OPEN, YES

UNIT = 1 << 14  # the 1 of the whole weights
FREE, TAKEN, BANNED = range(3)

# The fields of ``state``: the subproblems on the stack, the size sought, the live requirements of
# the last step, the set on which it branched or else -1, and the work of the last call.
TOP, SIZE, LIVE, BRANCHED, WORK = range(5)

SWEEPS, PENALTY = 12, 2.0  # any values are sound; these balance the bound against its cost


class CoverState(NamedTuple):
    """Requirement d is in the sets ``members[starts[d]:starts[d + 1]]``."""

    state: np.ndarray
    starts: np.ndarray
    members: np.ndarray
    status: np.ndarray  # [level, set]
    primal: np.ndarray  # [level, set]: its value x in the linear relaxation
    dual: np.ndarray  # [level, requirement]: its weight, as a float
    live: np.ndarray  # the uncovered requirements; the i-th has the free sets ...
    ends: np.ndarray  # ... ``free[ends[i]:ends[i + 1]]``
    free: np.ndarray
    weights: np.ndarray  # the whole weight of each of ``live``
    trial: np.ndarray  # [set]: its next x, before that is clipped at 0
    costs: np.ndarray  # [set]: its reduced cost, in UNITs


def new_state(incidence: np.ndarray, size: int) -> CoverState:
    """An empty stack, for a table of flags with a row for each requirement."""
    (rows, sets), levels = incidence.shape, size + 3
    members = incidence.nonzero()[1].astype(np.uint32)
    return CoverState(
        state=np.array([0, size, 0, 0, 0], np.int64),
        starts=np.concatenate([[0], incidence.sum(axis=1).cumsum()]).astype(np.uint32),
        members=members,
        status=np.zeros((levels, sets), np.uint8),
        primal=np.zeros((levels, sets), np.float32),
        dual=np.zeros((levels, rows), np.float32),
        live=np.empty(rows, np.uint32),
        ends=np.zeros(rows + 1, np.uint32),
        free=np.empty(len(members) + 1, np.uint32),
        weights=np.empty(rows, np.int64),
        trial=np.empty(sets, np.float32),
        costs=np.empty(sets, np.int64),
    )


@hot
def _list_live(search: CoverState, status: np.ndarray) -> None:
    live = 0
    for d in range(len(search.live)):
        end = np.int64(search.ends[live])
        for j in search.members[search.starts[d] : search.starts[d + 1]]:
            if status[j] == TAKEN:
                break
            search.free[end] = j
            end += status[j] == FREE
        else:
            search.live[live], search.ends[live + 1] = d, end
            live += 1
    search.state[LIVE] = live


@hot
def _improve_weights(search: CoverState, primal: np.ndarray, dual: np.ndarray, room: int) -> int:
    """Sweep until the bound seems to pass ``room`` sets, and then round. Returns the sweeps."""
    trial, free, ends, zero = search.trial, search.free, search.ends, np.float32(0)
    penalty = np.float32(PENALTY)
    for j in range(len(trial)):
        trial[j] = primal[j] - penalty
    for i in range(search.state[LIVE]):
        for at in range(ends[i], ends[i + 1]):
            trial[free[at]] += penalty * dual[search.live[i]]
    sweeps = 0
    while sweeps < SWEEPS:
        sweeps += 1
        bound = zero
        for i in range(search.state[LIVE]):
            # A damped Newton step towards the weight at which the requirement's x sums to 1.
            lack, active, d = np.float32(1), 1, search.live[i]
            for at in range(ends[i], ends[i + 1]):
                lack -= max(trial[free[at]], zero)
                active += trial[free[at]] > 0
            change = max(lack / np.float32(active), -penalty * dual[d])
            if change:
                dual[d] += change / penalty
                for at in range(ends[i], ends[i + 1]):
                    trial[free[at]] += change
            bound += dual[d]
        for j in range(len(trial)):
            excess = trial[j] - primal[j]
            bound -= max(excess, zero) / penalty
            primal[j] = max(trial[j], zero)
            trial[j] = primal[j] + excess
        if bound > room + 0.01:
            break
    for i in range(search.state[LIVE]):
        weight = dual[search.live[i]]
        search.weights[i] = np.int64(weight * UNIT) if 0 < weight < 1 << 10 else 0
    return sweeps


@hot
def _slack(search: CoverState, room: int) -> int:
    """By how many UNITs the bound is below ``room`` sets. It writes the reduced costs."""
    slack = room * UNIT
    for j in range(len(search.costs)):
        search.costs[j] = UNIT
    for i in range(search.state[LIVE]):
        if search.weights[i]:
            slack -= search.weights[i]
            for at in range(search.ends[i], search.ends[i + 1]):
                search.costs[search.free[at]] -= search.weights[i]
    for cost in search.costs:
        slack -= min(cost, 0)
    return slack


@hot
def _is_hopeless(search: CoverState, room: int) -> bool:
    """Whether there is no room, or a requirement has no free set. If so, one weight shows it."""
    for i in range(search.state[LIVE]):
        search.weights[i] = 0
    for i in range(search.state[LIVE]):
        if room <= 0 or search.ends[i] == search.ends[i + 1]:
            search.weights[i] = max(room, 0) * UNIT + 1
            return True
    return room < 0


@hot
def _fix_and_choose(search: CoverState, status: np.ndarray, primal: np.ndarray, slack: int) -> int:
    """Fix each set whose other choice would cost more than the slack. Returns a free one, or -1.

    It is one with a large x, which is in many requirements that have few sets.
    """
    merit, best = search.trial, -1
    for j in range(len(status)):
        merit[j] = 0
    for i in range(search.state[LIVE]):
        share = np.float32(1) / np.float32(search.ends[i + 1] - search.ends[i])
        for at in range(search.ends[i], search.ends[i + 1]):
            merit[search.free[at]] += share
    for j in range(len(status)):
        if status[j] == FREE and abs(search.costs[j]) > slack:
            status[j] = BANNED if search.costs[j] > 0 else TAKEN
        elif status[j] == FREE:
            merit[j] *= primal[j] + 0.01
            if best < 0 or merit[j] > merit[best]:
                best = j
    return best


@hot
def advance(search: CoverState, budget: int) -> int:
    """Take at least one step. After YES, the top subproblem's taken sets are a cover."""
    state = search.state
    state[WORK] = 0
    while state[TOP]:
        if state[WORK] > budget:
            return OPEN
        top = state[TOP] - 1
        status, room = search.status[top], state[SIZE]
        for flag in status:
            room -= flag == TAKEN
        _list_live(search, status)
        if room >= 0 and not state[LIVE]:
            return YES
        state[WORK] += 64 + len(search.members)
        slack = state[BRANCHED] = np.int64(-1)
        if not _is_hopeless(search, room):
            sweeps = _improve_weights(search, search.primal[top], search.dual[top], room)
            state[WORK] += 2 * (sweeps + 1) * (np.int64(search.ends[state[LIVE]]) + len(status))
            slack = _slack(search, room)
        if slack < 0:
            state[TOP] = top
            continue
        j = _fix_and_choose(search, status, search.primal[top], slack)
        if j >= 0:
            # Push the case with j, and leave the case without it below.
            assign(search.status[top + 1], status)
            assign(search.primal[top + 1], search.primal[top])
            assign(search.dual[top + 1], search.dual[top])
            search.status[top + 1, j], status[j] = TAKEN, BANNED
            state[TOP], state[BRANCHED] = top + 2, j
    return NO
