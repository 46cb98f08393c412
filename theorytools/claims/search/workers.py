"""Where chunks are evaluated: here, on this machine's other cores, or by the user's executor."""

from __future__ import annotations

import math
import multiprocessing
import os
import pickle
import signal
import threading
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from ... import __version__
from ...core.config import settings
from ...core.run import Run
from .checkpoints import fingerprint
from .chunks import Chunk, evaluate_chunk, is_batched
from .query import Query
from .totals import RunningTotals

# A process takes seconds to start and load the kernels, so short sweeps stay where they are.
SECONDS_BEFORE_THREADS = 0.2
SECONDS_BEFORE_PROCESSES = 2.0
SECONDS_BETWEEN_PROBES = 5.0
CHUNKS_FOR_AN_EXECUTOR = 64

Submit = Callable[[Chunk], Future[Any]]


def evaluated_chunks(
    run: Run[Any], query: Query, chunks: Iterable[Chunk], executor: Executor | None
) -> Generator[tuple[Chunk, RunningTotals], None, None]:
    """Each chunk with its totals, in order. A chunk that a worker lost raises an error."""
    chunks = iter(chunks)
    # A worker needs every range but the leader's.
    ranges = query.ranges if query.staged else query.ranges | {query.leader or "": ()}
    portable = replace(query, ranges=ranges, stream=None) if query.leader else query
    with ExitStack() as stack:
        if executor is None:
            left = yield from _on_this_machine(run, query, portable, chunks, stack)
        else:
            if isinstance(executor, ThreadPoolExecutor):
                submit = _to_threads(run, portable, executor, stack)
            else:
                submit = _to_processes(run, _Parcel.of(portable, settings.threads), executor)
            left = yield from _spread(run, chunks, submit, executor)
            if left:
                warnings.warn(
                    "a worker's copy of theorytools, of your code or of a global that it reads "
                    "is not the one here, so the sweep goes on in this process; restart the "
                    "workers with the same files, and set globals in the file that defines them",
                    stacklevel=2,
                )
    for chunk in chain(left, chunks):
        yield chunk, evaluate_chunk(run, query, chunk)


def _on_this_machine(
    run: Run[Any], query: Query, portable: Query, chunks: Iterator[Chunk], stack: ExitStack
) -> Generator[tuple[Chunk, RunningTotals], None, list[Chunk]]:
    """The work goes on here while the workers start, and for good if they cannot."""
    batched = is_batched(query)
    patience = SECONDS_BEFORE_THREADS if batched else SECONDS_BEFORE_PROCESSES
    due = math.inf
    ready: Future[Any] = Future()
    for number, chunk in enumerate(chunks):
        yield chunk, evaluate_chunk(run, query, chunk)
        if number == 0 and settings.threads > 1:
            due = time.monotonic() + patience
        if time.monotonic() > due:
            due = math.inf
            if batched:
                pool = stack.enter_context(ThreadPoolExecutor(settings.threads))
                submit, ready = _to_threads(run, portable, pool, stack), pool.submit(bool, 1)
            elif not multiprocessing.current_process().daemon:
                # The claim may not pickle, and the system may have no semaphores or processes.
                with suppress(pickle.PicklingError, TypeError, OSError, RuntimeError):
                    import loky

                    parcel = _Parcel.of(portable, threads=1)
                    pool = loky.ProcessPoolExecutor(
                        settings.threads, initializer=_serve, initargs=(os.getpid(),)
                    )
                    stack.callback(pool.shutdown, kill_workers=True)
                    submit = _to_processes(run, parcel, pool)
                    ready = pool.submit(_arrived_unchanged, parcel)
        if ready.done() and ready.exception() is None and ready.result():
            return (yield from _spread(run, chunks, submit))
    return []


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the process that asked, and end when it does."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


class _Parcel(NamedTuple):
    """What another process needs for a sweep. ``sweep`` is a name that no other one has."""

    query: bytes
    meaning: str
    threads: int
    memory: int
    sweep: str

    @staticmethod
    def of(query: Query, threads: int) -> _Parcel:
        meaning = _meaning(query)
        return _Parcel(_packed(query), meaning, threads, settings.memory, uuid.uuid4().hex)


def _packed(value: Any) -> bytes:
    import cloudpickle

    return bytes(cloudpickle.dumps(value))


def _meaning(query: Query) -> str:
    try:
        return fingerprint([__version__, query.statements, query.ranges])
    except (RuntimeError, ValueError):
        return uuid.uuid4().hex  # what cannot be read equals nothing


@lru_cache(4)
def _arrived_unchanged(parcel: _Parcel) -> bool:
    """A module's functions are pickled by name, so a worker may have other code or globals."""
    return _meaning(pickle.loads(parcel.query)) == parcel.meaning


def _evaluate(run: Run[Any], query: Query, chunk: Chunk) -> RunningTotals:
    run.parent, run.started = None, math.inf  # progress is shown by the run that asked
    with run:
        return evaluate_chunk(run, query, chunk)


def _evaluate_packed(parcel: _Parcel, chunk: bytes, deadline: float) -> bytes | None:
    settings.threads, settings.memory = parcel.threads, parcel.memory
    if not _arrived_unchanged(parcel):
        return None
    query = pickle.loads(parcel.query)
    run = Run[Any](query.goal, max(0.0, deadline - time.time()))
    return _packed(_evaluate(run, query, pickle.loads(chunk)))


def _to_processes(run: Run[Any], parcel: _Parcel, executor: Executor) -> Submit:
    return lambda chunk: executor.submit(
        _evaluate_packed, parcel, _packed(chunk), time.time() + run.remaining()
    )


def _to_threads(run: Run[Any], query: Query, executor: Executor, stack: ExitStack) -> Submit:
    """A running future cannot be cancelled, so each is given a deadline when the sweep ends."""
    running: set[Run[Any]] = set()

    def submit(chunk: Chunk) -> Future[Any]:
        running.add(part := Run[Any](query.goal, run.remaining()))
        future = executor.submit(_evaluate, part, query, chunk)
        future.add_done_callback(lambda _: running.discard(part))
        return future

    @stack.callback
    def stop() -> None:
        for part in list(running):
            part.deadline = -math.inf

    return submit


def _spread(
    run: Run[Any], chunks: Iterator[Chunk], submit: Submit, users: Executor | None = None
) -> Generator[tuple[Chunk, RunningTotals], None, list[Chunk]]:
    """If a worker declines a chunk, it returns those that were taken but not evaluated."""
    window = 2 * settings.threads if users is None else CHUNKS_FOR_AN_EXECUTOR
    pending: deque[tuple[Chunk, Future[Any]]] = deque()
    try:
        while True:
            while len(pending) < window and not (pending and pending[0][1].done()):
                if (chunk := next(chunks, None)) is None:
                    break
                pending.append((chunk, submit(chunk)))
            if not pending:
                return []
            _await(run, pending[0][1], users)
            try:
                answer = pending[0][1].result()
            except CancelledError:
                raise RuntimeError(
                    "the executor cancelled part of the sweep, so there is no verdict; "
                    "run it again, with checkpoint= to keep what is done"
                ) from None
            if answer is None:
                return [chunk for chunk, _ in pending]
            chunk, _ = pending.popleft()
            yield chunk, pickle.loads(answer) if isinstance(answer, bytes) else answer
    finally:
        # Our own pools are stopped whole. loky fails to do that if it holds a cancelled future.
        for _, future in () if users is None else pending:
            future.cancel()


def _await(run: Run[Any], future: Future[Any], users: Executor | None) -> None:
    """A Dask client that closes may leave a future pending for ever, but it refuses new work."""
    probed = time.monotonic()
    while not future.done():
        run.tick()
        wait([future], timeout=0.05)
        if users is not None and time.monotonic() - probed > SECONDS_BETWEEN_PROBES:
            probed = time.monotonic()
            users.submit(bool)
