"""What the name of a vertex, or of a member of a set, stands for."""

import re
from collections.abc import Collection

from ...core.errors import brief
from ..tables import cells

Vertex = int | str

PLAIN_INTEGER = re.compile(r"0|-?[1-9]\d{0,999}", re.A)
_INTEGER_AS_FLOAT = re.compile(r"(-?\d+)\.0+", re.A)


def vertices_named(texts: Collection[str]) -> dict[str, Vertex]:
    """The vertex for each name: integers if all are plain integers, and else the texts.

    A name is not a quantity, so ``1.1`` and ``1.10`` are two vertices, as are ``1`` and ``01``.
    """
    names = {text: cells.tidy(text) for text in texts}
    if all(map(PLAIN_INTEGER.fullmatch, names.values())):
        return {text: int(name) for text, name in names.items()}
    known = set(names.values())
    for name in names.values():
        if (match := _INTEGER_AS_FLOAT.fullmatch(name)) and match[1] in known:
            raise ValueError(
                f"{brief(match[1])} and {brief(name)} may be one name or two; write them alike, "
                "or rename one"
            )
    return dict(names)


def labels_or_numbers(labels: dict[int, str | None]) -> dict[int, Vertex]:
    """Numbered vertices go by their labels if each has one of its own, and else by number."""
    texts = [label for label in labels.values() if label]
    vertex = vertices_named(texts)
    if len(set(vertex.values())) < len(labels):
        return {number: number for number in labels}
    return {number: vertex[text] for number, text in zip(labels, texts)}


def refuse_counts(line: int, first: tuple[int, int], expected: tuple[int, int], what: str) -> None:
    """Raise if a first line of two numbers may give the size of the data below it.

    ``expected`` is how many lines follow, and the largest number in them.
    """
    count, largest = expected
    if any(stated == count and order >= largest for order, stated in (first, first[::-1])):
        raise ValueError(
            f"line {line}, '{first[0]} {first[1]}', may be {what} or give the size of the data "
            "below it; give header=False or header=True"
        )
