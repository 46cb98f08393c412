"""Going through every case, smallest first."""

from collections.abc import Generator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from typing import Any

from ...core.run import Run, Stop
from .checkpoints import Checkpoint
from .chunks import Chunk, chunks
from .question import Inquiry, Stage
from .tally import Tally
from .workers import tallies


def sweep(
    run: Run[Any],
    inquiry: Inquiry,
    stages: list[Stage],
    tally: Tally,
    executor: Executor | None = None,
    checkpoint: Any = None,
) -> Generator[Chunk, None, None]:
    """Add chunks to ``tally``, yielding each. Raises ``Stop`` if time runs out."""
    waiting = chunks(run, inquiry, stages)
    saved = None if checkpoint is None else Checkpoint(checkpoint, inquiry)
    if saved is not None:
        saved.resume(run, waiting, tally)
    informed = (replace(chunk, least=tally.least) for chunk in waiting)
    try:
        with closing(tallies(run, inquiry, informed, executor)) as judged:
            for chunk, part in judged:
                notable = tally.merge(part)
                # A chunk with a hit is left undone, so that resuming finds the hit again.
                if saved is not None and part.complete and not part.hits:
                    saved.advance(chunk, tally, notable)
                run.status = f"{tally.checked:,} cases checked"
                yield chunk
                if not part.complete:
                    raise Stop
    finally:
        if saved is not None:
            saved.save()
