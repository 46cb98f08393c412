"""Every small class and every orbit, listed in the plainest way. None is undefined."""

from itertools import combinations, permutations, product


def all_classes(points, values=(0, 1), sizes=None):
    rows = list(product(values, repeat=points))
    for size in sizes or range(1, len(rows) + 1):
        yield from map(frozenset, combinations(rows, size))


def group(points, values, symmetries):
    """Each member as a dict from rows to rows."""
    labels = [value for value in values if value is not None]
    same, reverse = dict(zip(labels, labels)), dict(zip(labels, labels[::-1]))
    if "labels" in symmetries:
        relabelings = product([dict(zip(labels, p)) for p in permutations(labels)], repeat=points)
    elif "flip" in symmetries:
        relabelings = product([same, reverse], repeat=points)
    else:
        relabelings = [[same] * points] + [[reverse] * points] * ("reverse" in symmetries)
    orders = list(permutations(range(points))) if "points" in symmetries else [range(points)]
    return [
        {
            row: tuple(relabel.get(row[x]) for relabel, x in zip(relabeling, order))
            for row in product(values, repeat=points)
        }
        for relabeling in relabelings
        for order in orders
    ]


def orbit_numbers(points, values, symmetries, sizes=None):
    """The number of each class's orbit, counting from 0."""
    members, number, orbits = group(points, values, symmetries), {}, 0
    for rows in all_classes(points, values, sizes):
        if rows not in number:
            number |= {frozenset(map(member.get, rows)): orbits for member in members}
            orbits += 1
    return number
