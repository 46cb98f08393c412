"""Each kind of block laid out as a scene."""

import math
import textwrap
from collections.abc import Iterator
from statistics import fmean

from .axes import plot
from .blocks import MORE, Block, Caption, Fork, Network, Note, Plot, Table
from .scene import (
    FONT_SIZE,
    GREY,
    INK,
    LINE_HEIGHT,
    PAPER,
    SMALL_SIZE,
    TINT,
    Box,
    Line,
    Scene,
    Shape,
    Text,
    text_width,
)

PAGE_WIDTH = 345
"""In points: the text width of LaTeX's article class at 10 pt."""

NODE_HEIGHT = 14
Place = tuple[float, float]


def arrange(block: Block) -> Scene:
    if isinstance(block, Caption | Note):
        return _paragraph(block)
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Fork):
        return _tree(block)
    return plot(block) if isinstance(block, Plot) else _network(block)


def wrapped(block: Caption | Note) -> list[str]:
    width = 76 if isinstance(block, Caption) else 88
    return [part for line in block.text.splitlines() for part in textwrap.wrap(line, width)]


def _paragraph(block: Caption | Note) -> Scene:
    size, colour = (FONT_SIZE, INK) if isinstance(block, Caption) else (SMALL_SIZE, GREY)
    lines, step = wrapped(block), size + 3
    scene = Scene(max((text_width(line, size) for line in lines), default=0), step * len(lines))
    for i, line in enumerate(lines):
        scene.shapes.append(Text(scene.width / 2, (i + 0.5) * step, line, 0, size, colour))
    return scene


def _table(table: Table) -> Scene:
    rows = table.numbered_rows()
    widths = [max(map(text_width, cells)) + 9 for cells in zip(*(row for _, row in rows))]
    scene = Scene(sum(widths), LINE_HEIGHT * len(rows))
    for line, (i, row) in enumerate(rows):
        left, y = 0.0, (line + 0.5) * LINE_HEIGHT
        for j, (cell, width) in enumerate(zip(row, widths)):
            if marked := (i, j) in table.marked:
                scene.shapes.append(Box(left + width / 2, y, width, LINE_HEIGHT, TINT))
            x, anchor = (left + 4, -1) if table.prose or not j else (left + width / 2, 0)
            scene.shapes.append(Text(x, y, cell, anchor, bold=marked and not table.prose))
            left += width
    if table.header:
        scene.shapes.append(Line(((0, LINE_HEIGHT), (scene.width, LINE_HEIGHT))))
    if len(widths) > 1:
        scene.shapes.append(Line(((widths[0], 0), (widths[0], scene.height))))
    return scene


def _node_width(label: str) -> float:
    return max(NODE_HEIGHT, text_width(label) + 5)


def _node(place: Place, label: str, bare: bool = False, marked: bool = False) -> list[Shape]:
    height, edge, radius = (NODE_HEIGHT - 2, None, 2) if bare else (NODE_HEIGHT, INK, 7)
    frame = Box(*place, _node_width(label), height, TINT if marked else PAPER, edge, radius)
    return [frame, Text(*place, label)]


def _edge_label(start: Place, end: Place, label: str, along: float) -> list[Shape]:
    if not label:
        return []
    x, y = (a + along * (b - a) for a, b in zip(start, end))
    gap = Box(x, y, text_width(label, SMALL_SIZE) + 2, SMALL_SIZE + 0.5)
    return [gap, Text(x, y, label, size=SMALL_SIZE, colour=GREY)]


def _walk(fork: Fork, level: int = 0) -> Iterator[tuple[Fork, int]]:
    """Each node after its children."""
    for _, child in fork.children:
        yield from _walk(child, level + 1)
    yield fork, level


def _tree(root: Fork) -> Scene:
    """Downward if that fits on a page, and else to the right."""
    scene, places = _downward(root)
    sideways = scene.width > PAGE_WIDTH
    if sideways:
        scene, places = _rightward(root)
    labels: list[Shape] = []
    for fork, _ in _walk(root):
        for label, child in fork.children:
            start, (x, y) = places[id(fork)], places[id(child)]
            if sideways:
                # Each edge ends in a level stretch of its own, which carries the label.
                end = x - _node_width(child.label) / 2, y
                bend = end[0] - text_width(label, SMALL_SIZE) - 10, y
                scene.shapes.append(Line((start, bend, end)))
                labels += _edge_label(bend, end, label, 0.5)
            else:
                end = x, y - 6 if child.bare else y
                scene.shapes.append(Line((start, end)))
                labels += _edge_label(start, end, label, 0.6 if child.bare else 0.52)
    scene.shapes += labels
    for fork, _ in _walk(root):
        scene.shapes += _node(places[id(fork)], fork.label, fork.bare, fork.marked)
    return scene


def _downward(root: Fork) -> tuple[Scene, dict[int, Place]]:
    need: dict[int, float] = {}
    for fork, _ in _walk(root):
        for label, child in fork.children:
            need[id(child)] = max(need[id(child)], 1.9 * text_width(label, SMALL_SIZE) + 6)
        below = sum(need[id(child)] for _, child in fork.children)
        need[id(fork)] = max(_node_width(fork.label) + 3, below)
    places: dict[int, Place] = {}

    def put(fork: Fork, left: float, level: int) -> None:
        middle = left + need[id(fork)] / 2
        left = middle - sum(need[id(child)] for _, child in fork.children) / 2
        places[id(fork)] = middle, 8 + 36 * level
        for _, child in fork.children:
            put(child, left, level + 1)
            left += need[id(child)]

    put(root, 0, 0)
    return Scene(need[id(root)], max(y for _, y in places.values()) + 8), places


def _rightward(root: Fork) -> tuple[Scene, dict[int, Place]]:
    nodes = list(_walk(root))
    lefts = [0.0]
    for level in range(max(level for _, level in nodes)):
        forks = [fork for fork, at in nodes if at == level and fork.children]
        labels = [text_width(label, SMALL_SIZE) for fork in forks for label, _ in fork.children]
        lefts.append(lefts[-1] + max(_node_width(f.label) for f in forks) + max(labels) + 20)
    places: dict[int, Place] = {}
    height = 0.0
    for fork, level in nodes:
        if fork.children:
            y = fmean(places[id(fork.children[end][1])][1] for end in (0, -1))
        else:
            step = 12 if fork.bare and fork.label != MORE else NODE_HEIGHT + 3
            y, height = height + step / 2, height + step
        places[id(fork)] = lefts[level] + _node_width(fork.label) / 2, y
    width = max(lefts[level] + _node_width(fork.label) for fork, level in nodes)
    return Scene(width, height), places


def _network(graph: Network) -> Scene:
    room = max(map(_node_width, graph.nodes), default=0) + 10
    if graph.layers is None:
        radius, turn = max(40, len(graph.nodes) * room / 5.5), math.tau / max(1, len(graph.nodes))
        places = [
            (radius * math.sin(i * turn), -radius * math.cos(i * turn))
            for i in range(len(graph.nodes))
        ]
    else:
        places = _layered(graph, list(graph.layers), room)
    xs, ys = zip(*places) if places else ([0], [0])
    places = [(x - min(xs) + room / 2, y - min(ys) + 8) for x, y in places]
    scene = Scene(max(xs) - min(xs) + room, max(ys) - min(ys) + 16)
    scene.shapes += [Line((places[u], places[v])) for u, v, _ in graph.edges]
    if len(graph.edges) <= 20:
        for u, v, label in graph.edges:
            scene.shapes += _edge_label(places[u], places[v], label, 0.36)
    for place, label in zip(places, graph.nodes):
        scene.shapes += _node(place, label)
    return scene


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
