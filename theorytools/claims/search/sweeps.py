"""Going through every case, smallest first."""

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
    checkpoint: Any = None,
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
