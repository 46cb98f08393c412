"""The centre that makes the largest cost least, in floating point.

Row d has ``values[d, t]`` at node ``nodes[d, t]``, and costs the sum of the p-th powers of its
differences from the centre. A node is numbered after those above it. Each kernel writes a centre
and a weight per row, and returns the weights' lower bound on the least largest cost. These are
guesses: the caller checks them exactly.
"""

import numpy as np

from ...runtime.jit import hot, kernel

# Entries below this count as 0. The values are scaled to [0, 1], so it is a relative tolerance.
TINY = 1e-9


@hot
def _pivot(table: np.ndarray, row: int, column: int) -> None:
    """Exchange a basic variable and a non-basic one, in a tableau with only non-basic columns."""
    pivot = table[row, column]
    table[row, column] = 1.0
    for j in range(table.shape[1]):
        table[row, j] /= pivot
    for i in range(len(table)):
        factor = table[i, column]
        if i != row and factor != 0.0:
            table[i, column] = 0.0
            for j in range(table.shape[1]):
                table[i, j] -= factor * table[row, j]


@kernel
def balance_l1(
    nodes: np.ndarray, values: np.ndarray, centre: np.ndarray, weights: np.ndarray
) -> float:
    """The simplex method on: maximise the sum over the nodes of the least weighted cost there.

    Each cell's value is a candidate for its node, and gives a constraint. The dual mixes the
    candidates, and the mean of that mixture is the centre.
    """
    size, depth = nodes.shape
    cells, width = size * depth, size + len(centre)
    # The variables are the weights, then the cost at each node. The rows are the candidates, then
    # "the weights sum to at most 1", then the objective. The last column is the right-hand side.
    table = np.zeros((cells + 2, width + 1))
    basic, free = np.arange(width, width + cells + 1), np.arange(width)
    for e in range(size):
        table[cells, e] = 1.0
        for t in range(depth):
            row = e * depth + t
            # The right-hand sides differ a little, so that the method cannot cycle.
            table[row, size + nodes[e, t]], table[row, width] = 1.0, 1e-13 * (1 + row * 0.618 % 1)
            table[cells + 1, size + nodes[e, t]] = -1.0
            for d in range(size):
                if nodes[d, t] == nodes[e, t]:
                    table[row, d] = -abs(values[d, t] - values[e, t])
    table[cells, width] = 1.0
    for _ in range(10 * width):
        column, row, least = 0, -1, np.inf
        for j in range(width):
            if table[cells + 1, j] < table[cells + 1, column]:
                column = j
        for i in range(cells + 1):
            if table[i, column] > TINY and table[i, width] / table[i, column] < least:
                row, least = i, table[i, width] / table[i, column]
        if table[cells + 1, column] > -TINY or row < 0:
            break
        _pivot(table, row, column)
        basic[row], free[column] = free[column], basic[row]
    for i in range(cells + 1):
        if basic[i] < size:
            weights[basic[i]] = table[i, width]
    for j in range(width):
        if width <= free[j] < width + cells:
            e, t = (free[j] - width) // depth, (free[j] - width) % depth
            centre[nodes[e, t]] += table[cells + 1, j] * values[e, t]
    return table[cells + 1, width]


@hot
def _solve(system: np.ndarray, step: np.ndarray) -> None:
    """Solve a symmetric system, given by its lower triangle, in place of the right-hand side.

    Eliminating from the leaves up keeps the zeros between nodes that are on no common path.
    """
    for i in range(len(step) - 1, 0, -1):
        for j in range(i):
            factor = system[i, j] / system[i, i]
            if factor != 0.0:
                step[j] -= factor * step[i]
                for k in range(j + 1):
                    system[j, k] -= factor * system[i, k]
    for i in range(len(step)):
        for j in range(i):
            step[i] -= system[i, j] * step[j]
        step[i] /= system[i, i]


@hot
def _variance(
    nodes: np.ndarray, values: np.ndarray, weights: np.ndarray, sums: np.ndarray
) -> float:
    """The least weighted mean of the costs, which is at the weighted means of the nodes."""
    total, mass = 0.0, 0.0
    for node in range(len(sums)):
        sums[node, 0] = sums[node, 1] = 0.0
    for d in range(len(nodes)):
        mass += weights[d]
        for t in range(nodes.shape[1]):
            sums[nodes[d, t], 0] += weights[d]
            sums[nodes[d, t], 1] += weights[d] * values[d, t]
    for d in range(len(nodes)):
        for t in range(nodes.shape[1]):
            mean = sums[nodes[d, t], 1] / sums[nodes[d, t], 0]
            total += weights[d] * (values[d, t] - mean) ** 2
    return total / mass


@kernel
def balance_l2(
    nodes: np.ndarray, values: np.ndarray, centre: np.ndarray, weights: np.ndarray, allowed: float
) -> float:
    """A primal-dual interior-point method. It stops once the side of ``allowed`` is clear.

    Unknown 0 is the bound on the costs, and unknown 1 + u is the centre at node u.
    """
    size, depth = nodes.shape
    count, bound, lower = len(centre) + 1, float(depth), 0.0
    system, step, sums = np.zeros((count, count)), np.zeros(count), np.zeros((count, 2))
    slack, excess, change = np.zeros(size), np.zeros(size), np.zeros(size)
    for d in range(size):
        weights[d], slack[d] = 1 / size, depth / 2
        for t in range(depth):
            centre[nodes[d, t]] = values[d, t]
    # Each pass is a Newton step towards weight * slack = ``target``, which is 0.15 of their mean,
    # cut to 0.95 of the way to the boundary. If 80 are too few, the guess fails its exact check.
    for _ in range(80):
        upper, target = 0.0, 0.0
        for d in range(size):
            cost = 0.0
            for t in range(depth):
                cost += (centre[nodes[d, t]] - values[d, t]) ** 2
            upper, excess[d] = max(upper, cost), cost - bound
            target += 0.15 * weights[d] * slack[d] / size
        lower = _variance(nodes, values, weights, sums)
        if lower > allowed * 1.01 or upper < min(allowed, 1.1 * lower) or target < 1e-16:
            break
        for i in range(count):
            step[i] = 0.0 if i else -1.0
            for j in range(i + 1):
                system[i, j] = 0.0
        for d in range(size):
            ratio = weights[d] / slack[d]
            pull = weights[d] + target / slack[d] + ratio * excess[d]
            system[0, 0] += ratio
            step[0] += pull
            for t in range(depth):
                i, slope = nodes[d, t] + 1, 2 * (centre[nodes[d, t]] - values[d, t])
                system[i, i] += 2 * weights[d]
                system[i, 0] -= ratio * slope
                step[i] -= pull * slope
                for s in range(t + 1):
                    above = 2 * (centre[nodes[d, s]] - values[d, s])
                    system[i, nodes[d, s] + 1] += ratio * slope * above
        _solve(system, step)
        length = 1.0
        for d in range(size):
            change[d] = step[0] - excess[d] - slack[d]
            for t in range(depth):
                change[d] -= 2 * (centre[nodes[d, t]] - values[d, t]) * step[nodes[d, t] + 1]
            excess[d] = (target - weights[d] * change[d]) / slack[d] - weights[d]
            length = min(length, 0.95 / max(-change[d] / slack[d], -excess[d] / weights[d], TINY))
        if not abs(step[0]) < np.inf:
            break
        bound += length * step[0]
        for node in range(count - 1):
            centre[node] += length * step[node + 1]
        for d in range(size):
            slack[d] += length * change[d]
            weights[d] += length * excess[d]
    return lower
