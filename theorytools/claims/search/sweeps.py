"""A sweep: going through every case, smallest first.

It is complete because ``chunks`` lists at least one class from each orbit of the symmetries that
the query respects, and the totals of every chunk are merged, in order, before it returns.
"""

import os
from collections.abc import Generator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from typing import Any

from ...core.run import Run, Stop
from .checkpoints import Checkpoint
from .chunks import Chunk, chunks
from .query import Query, Stage
from .totals import RunningTotals
from .workers import evaluated_chunks


def sweep(
    run: Run[Any],
    query: Query,
    stages: list[Stage],
    totals: RunningTotals,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> Generator[Chunk, None, None]:
    """Add chunks to ``totals``, yielding each. Raises ``Stop`` if time runs out."""
    waiting = chunks(run, query, stages)
    saved = None if checkpoint is None else Checkpoint(checkpoint, query)
    if saved is not None:
        saved.resume(run, waiting, totals)
    informed = (replace(chunk, least=totals.least) for chunk in waiting)
    try:
        with closing(evaluated_chunks(run, query, informed, executor)) as evaluated:
            for chunk, part in evaluated:
                notable = totals.merge(part)
                # A chunk with a hit is left undone, so that resuming finds the hit again.
                if saved is not None and part.complete and not part.hits:
                    saved.advance(chunk, totals, notable)
                run.status = f"{totals.checked:,} cases checked"
                yield chunk
                if not part.complete:
                    raise Stop
    finally:
        if saved is not None:
            saved.save()
