"""Resuming a sweep from a small JSON file.

The file holds counts and chunk numbers, and no objects. It belongs to one query, by a digest of
the query's content: its text, its ranges, and the user's code with all that the code refers to.
The few chunks that supplied an example are evaluated again on resuming, so that every case that a
verdict shows is computed anew.
"""

from __future__ import annotations

import json
import os
import pickle
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ... import __version__
from ...core.run import Run, Stop
from .by_value import digest, precisions
from .chunks import Chunk, evaluate_chunk
from .query import Query
from .totals import COUNTS, RunningTotals

SECONDS_BETWEEN_SAVES = 1.0
"""A save waits for the disk, which takes milliseconds."""


class Checkpoint:
    """``trail`` is a digest of the query and of every chunk that is done."""

    def __init__(self, path: str | os.PathLike[str], query: Query) -> None:
        self.path, self.query = Path(path), query
        asked = [__version__, query.goal, query.statements, query.ranges]
        skipped = [query.symmetries, query.tree_symmetries]
        self.trail = self.key = _digest([asked, skipped, precisions()])
        self.done, self.saved_at = 0, time.monotonic()
        self.notable: list[int] = []
        self.counts: dict[str, int] = {}

    def _refuse(self, complaint: str) -> ValueError:
        return ValueError(f"checkpoint {self.path} {complaint}; delete it or choose another path")

    def resume(self, run: Run[Any], chunks: Iterator[Chunk], totals: RunningTotals) -> None:
        """Skip the chunks that are done, and bring the totals up to date."""
        if not self.path.exists():
            self.save()
            return
        try:
            saved = json.loads(self.path.read_text(encoding="utf-8"))
            key, trail, done = saved["key"], saved["trail"], int(saved["done"])
            notable = {int(number) for number in saved["notable"]}
            counts = {name: int(count) for name, count in saved["counts"].items()}
        except (AttributeError, LookupError, TypeError, ValueError):
            raise self._refuse("is not a checkpoint file") from None
        if key != self.key:
            raise self._refuse(
                "is of another claim, space or version, or your code or data changed"
            )
        for number, chunk in zip(range(done), chunks):
            run.tick()
            self._pass(chunk)
            if number in notable:
                part = evaluate_chunk(run, self.query, chunk)
                totals.merge(part)
                if not part.complete:
                    raise Stop
        if self.trail != trail:
            raise self._refuse("is of other cases than these")
        self.notable, self.counts = sorted(notable), counts
        for name in COUNTS:
            setattr(totals, name, counts.get(name, 0))
        for place, closest in totals.closest.items():
            totals.closest[place] = closest._replace(ties=counts.get(f"ties {place}", 0))

    def _pass(self, chunk: Chunk) -> None:
        self.trail = _digest([self.trail, chunk.members, chunk.sizes])
        self.done += 1

    def advance(self, chunk: Chunk, totals: RunningTotals, notable: bool) -> None:
        """Note one more finished chunk, which ``totals`` already includes."""
        if notable:
            self.notable.append(self.done)
        self._pass(chunk)
        self.counts = {name: getattr(totals, name) for name in COUNTS}
        self.counts |= {f"ties {place}": closest.ties for place, closest in totals.closest.items()}
        if time.monotonic() - self.saved_at >= SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        state = {
            name: getattr(self, name) for name in ("key", "trail", "done", "notable", "counts")
        }
        write_atomically(self.path, state)
        self.saved_at = time.monotonic()


def write_atomically(path: Path, state: object) -> None:
    partial_file = path.with_name(path.name + ".partial")
    with partial_file.open("w", encoding="utf-8") as file:
        json.dump(state, file)
        file.flush()
        os.fsync(file.fileno())
    partial_file.replace(path)


def _digest(value: object) -> str:
    try:
        return digest(value)
    except pickle.PicklingError as error:
        raise ValueError(
            f"a checkpoint could not tell whether this claim has changed, since {error}. "
            "Keep that out of what the claim's code refers to, or leave checkpoint= out"
        ) from error
