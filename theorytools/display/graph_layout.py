"""Trees and graphs laid out as scenes. A label lies beside its edge, and no line crosses it."""

import math
from collections.abc import Iterator
from itertools import accumulate, product
from statistics import fmean

from .blocks import Fork, Network
from .scene import LABEL_GAP, PAGE_WIDTH, SMALL_SIZE, Edge, Node, Place, Scene, text_width

STEM = 12
"""In points: the upright end of an edge, with room beside it for a label."""
SHORT_LABEL = 24
"""In points. A wider label needs a stem, since beside a slanted edge it would reach the next."""


def _walk(fork: Fork, level: int = 0) -> Iterator[tuple[Fork, int]]:
    """Each node after its children."""
    for _, child in fork.children:
        yield from _walk(child, level + 1)
    yield fork, level


def _node(fork: Fork, x: float = 0, y: float = 0) -> Node:
    style = ("marked " if fork.marked else "") + ("leaf" if fork.bare else "node")
    return Node(x, y, tuple(fork.lines) or (fork.label,), style)


def _edge_style(fork: Fork, child: Fork) -> str:
    return "marked edge" if fork.marked and child.marked else "edge"


def _label_width(fork: Fork) -> float:
    return max((text_width(label, SMALL_SIZE) for label, _ in fork.children), default=0)


def _has_stems(fork: Fork) -> bool:
    width = _label_width(fork)
    return width > SHORT_LABEL or (width > 0 and len(fork.children) != 2)


def tree(root: Fork) -> Scene:
    """Downward if that fits on a page, and else whichever way is narrower."""
    down = _downward(root)
    return down if down.width <= PAGE_WIDTH else min(down, _rightward(root), key=lambda s: s.width)


def _downward(root: Fork) -> Scene:
    nodes = list(_walk(root))
    need: dict[int, float] = {}
    depth = max(level for _, level in nodes)
    heights, gaps = [0.0] * (depth + 1), [0.0] * (depth + 1)
    for fork, level in nodes:
        label = _label_width(fork) + 2 * LABEL_GAP
        for _, child in fork.children:
            need[id(child)] = max(need[id(child)], (2 if _has_stems(fork) else 1.7) * label)
        below = sum(need[id(child)] for _, child in fork.children)
        need[id(fork)] = max(_node(fork).width + 3, below)
        heights[level] = max(heights[level], _node(fork).height)
        if fork.children:
            gap = 14 + STEM if _has_stems(fork) else 18 if fork.children[0][0] else 10
            gaps[level] = max(gaps[level], gap)
    tops = [0, *accumulate(map(sum, zip(heights, gaps)))]
    scene = Scene(need[id(root)], tops[-1])

    def put(fork: Fork, left: float, level: int) -> Node:
        node = _node(fork, left + need[id(fork)] / 2, tops[level] + _node(fork).height / 2)
        scene.shapes.append(node)
        left = node.x - sum(need[id(child)] for _, child in fork.children) / 2
        for number, (label, child) in enumerate(fork.children):
            end = put(child, left, level + 1)
            left += need[id(child)]
            stem = STEM if _has_stems(fork) else 0
            ports = "" if node.is_round else "south", "" if end.is_round and not stem else "north"
            side = (1, 0) if stem else (1 if number else -1, -1)
            along = 0.5 if stem else 0.6
            style = _edge_style(fork, child)
            scene.shapes.append(Edge(node, end, ports, stem, label, side, along, style))
        return node

    put(root, 0, 0)
    return scene


def _rightward(root: Fork) -> Scene:
    """Each edge ends in a level stem, with its label above."""
    nodes = list(_walk(root))
    lefts, stems = [0.0], []
    for level in range(max(level for _, level in nodes)):
        forks = [fork for fork, at in nodes if at == level and fork.children]
        stems.append(max(map(_label_width, forks)) + 6)
        lefts.append(lefts[-1] + max(_node(fork).width for fork in forks) + stems[-1] + 10)
    need: dict[int, float] = {}
    for fork, _ in nodes:
        below = sum(need[id(child)] for _, child in fork.children)
        need[id(fork)] = max(_node(fork).height + (1 if fork.bare else 3), below)
    width = max(lefts[level] + _node(fork).width for fork, level in nodes)
    scene = Scene(width, need[id(root)] + 4)

    def put(fork: Fork, top: float, level: int) -> Node:
        node = _node(fork, lefts[level] + _node(fork).width / 2, top + need[id(fork)] / 2)
        scene.shapes.append(node)
        top = node.y - sum(need[id(child)] for _, child in fork.children) / 2
        for label, child in fork.children:
            end, style = put(child, top, level + 1), _edge_style(fork, child)
            top += need[id(child)]
            edge = Edge(node, end, ("east", "west"), stems[level], label, (0, -1), style=style)
            scene.shapes.append(edge)
        return node

    put(root, 4, 0)
    return scene


def network(graph: Network) -> Scene:
    """The edges have labels if, with the nodes spread a little, there is room for all."""
    for spread in (1, 1.3, 1.7, 2.2) if len(graph.edges) <= 20 else ():
        scene, edges = _network(graph, spread)
        if scene.width <= PAGE_WIDTH and (labelled := _labelled(scene, edges)) is not None:
            scene.shapes += labelled
            return scene
    scene, edges = _network(graph, 1)
    scene.shapes += [edge._replace(label="") for edge in edges]
    return scene


def _network(graph: Network, spread: float) -> tuple[Scene, list[Edge]]:
    room = spread * (max((Node(0, 0, [name]).width for name in graph.nodes), default=0) + 10)
    if graph.layers is None:
        radius, turn = max(40, len(graph.nodes) * room / 5.5), math.tau / max(1, len(graph.nodes))
        places = [
            (radius * math.sin(i * turn), -radius * math.cos(i * turn))
            for i in range(len(graph.nodes))
        ]
    else:
        places = _layered(graph, list(graph.layers), room)
    xs, ys = zip(*places) if places else ([0], [0])
    nodes = [
        Node(x - min(xs) + room / 2, y - min(ys) + 8, (name,))
        for (x, y), name in zip(places, graph.nodes)
    ]
    scene = Scene(max(xs) - min(xs) + room, max(ys) - min(ys) + 16, [*nodes])
    return scene, [Edge(nodes[u], nodes[v], label=label) for u, v, label in graph.edges]


def _labelled(scene: Scene, edges: list[Edge]) -> list[Edge] | None:
    """Each label goes to the first free place beside its edge. None if one has no such place."""
    lines = [edge.line for edge in edges]
    taken = [node.box for node in scene.shapes if isinstance(node, Node)]
    placed = []
    for edge, line in zip(edges, lines):
        dx, dy = ((b > a + 1) - (b < a - 1) for a, b in zip(*line.points))
        for along, sign in product((0.5, 0.35, 0.65, 0.2, 0.8), (1, -1)):
            tried = edge._replace(side=(sign * dy, -sign * dx), along=along)
            box = tried.text.box
            # With this margin, a label is nearer to its own edge than to any other.
            wide = box._replace(width=box.width + 5, height=box.height + 5)
            crossed = any(wide.is_crossed(other) for other in lines if other is not line)
            inside = box.width / 2 <= box.x <= scene.width - box.width / 2
            if inside and not crossed and not any(map(box.overlaps, taken)):
                placed.append(tried)
                taken.append(wide)
                break
        else:
            return None
    return placed


def _layered(graph: Network, heights: list[int], room: float) -> list[Place]:
    """Each node is put near the mean of its neighbours in the layer below."""
    xs: dict[int, float] = {}
    levels = sorted(set(heights))
    for height in levels:
        layer = [node for node, at in enumerate(heights) if at == height]
        ends = [pair for u, v, _ in graph.edges for pair in ((u, v), (v, u)) if pair[1] in xs]
        layer.sort(key=lambda node: fmean([xs[v] for u, v in ends if u == node] or [0]))
        xs |= {node: (i - (len(layer) - 1) / 2) * room for i, node in enumerate(layer)}
    step = 44 if len(levels) <= 7 else 34
    return [(xs[node], -step * levels.index(at)) for node, at in enumerate(heights)]
