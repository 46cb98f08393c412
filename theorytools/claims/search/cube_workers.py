"""Where the cubes of a hard formula are solved, and the file that lists those already refuted."""

from __future__ import annotations

import json
import math
import multiprocessing
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ...core.config import settings
from ...encodings.lrat import Cube
from .checkpoints import write_atomically
from .workers import CHUNKS_FOR_AN_EXECUTOR, local_processes

CONFLICTS_BEFORE_PROCESSES = 150_000
"""Some ten seconds, beside which it costs little to start processes."""
CONFLICTS_IF_ASKED = 10_000
"""For a search that was given an executor or a checkpoint."""


class CubeWorkers(ExitStack):
    """The user's executor, or else processes that start with the first cube. Use it in a ``with``.

    The file has the refuted cubes under a digest of their formula, so those of another claim or
    release are never used.
    """

    def __init__(
        self, executor: Executor | None = None, checkpoint: str | os.PathLike[str] | None = None
    ) -> None:
        super().__init__()
        self.executor, self.is_ours = executor, executor is None
        self.path = None if checkpoint is None else Path(f"{os.fspath(checkpoint)}.cubes")
        self.window = settings.threads if self.is_ours else CHUNKS_FOR_AN_EXECUTOR
        self.alone = self.is_ours and (
            settings.threads == 1 or multiprocessing.current_process().daemon
        )
        self.patience: float = CONFLICTS_IF_ASKED
        if self.is_ours and self.path is None:
            self.patience = math.inf if self.alone else CONFLICTS_BEFORE_PROCESSES
        self.refuted = self._read()

    def submit(self, task: Callable[..., Any], *arguments: Any) -> Future[Any] | None:
        """None if there is no worker."""
        if self.alone:
            if self.path is None:
                return None
            done: Future[Any] = Future()  # only cubes can be saved, so they are solved here
            done.set_result(task(*arguments))
            return done
        try:
            self.executor = self.executor or local_processes(settings.threads - 1, self)
            return self.executor.submit(task, *arguments)
        except (OSError, RuntimeError):  # the system may have no semaphores or processes
            if not self.is_ours:
                raise
            self.alone = True
            return None

    def abandon(self, futures: Iterable[Future[Any]]) -> None:
        # Our own pool is stopped whole. loky fails to do that if it holds a cancelled future.
        for future in () if self.is_ours else futures:
            future.cancel()

    def saved(self, key: str) -> list[Cube]:
        return self.refuted.get(key, [])

    def save(self, key: str, refuted: Sequence[Cube]) -> None:
        if self.path is not None:
            self.refuted[key] = list(refuted)
            write_atomically(self.path, {"refuted cubes": self.refuted})

    def _read(self) -> dict[str, list[Cube]]:
        if self.path is None or not self.path.exists():
            return {}
        try:
            listed = json.loads(self.path.read_text(encoding="utf-8"))["refuted cubes"]
            refuted = {key: [tuple(cube) for cube in cubes] for key, cubes in listed.items()}
            literals = [x for cubes in refuted.values() for cube in cubes for x in cube]
            if all(type(x) is int and 0 < abs(x) < 1 << 28 for x in literals):
                return refuted
        except (AttributeError, LookupError, TypeError, ValueError):
            pass
        raise ValueError(f"{self.path} is not a checkpoint file; delete it or choose another path")
