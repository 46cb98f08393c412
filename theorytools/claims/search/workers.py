"""Where chunks are evaluated: here, on this machine's other cores, or by the user's executor.

Another process gets the query by value. If it cannot be sent, or fails there, the rest of the sweep
runs in this process, where a real error in the claim comes up again.
"""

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
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, cast

from ... import __version__
from ...core.config import settings
from ...core.run import Run
from .by_value import Packed, pack, precisions, set_precisions, unpack
from .chunks import Chunk, evaluate_chunk, is_batched
from .query import Query
from .totals import RunningTotals

# A process takes seconds to start and load the kernels, so short sweeps stay where they are.
SECONDS_BEFORE_THREADS = 0.2
SECONDS_BEFORE_PROCESSES = 2.0
SECONDS_BETWEEN_PROBES = 5.0
CHUNKS_FOR_AN_EXECUTOR = 64
"""An executor does not say how many workers it has. This many chunks keep a small cluster busy."""

Evaluated = tuple[Chunk, RunningTotals]


class _Task(NamedTuple):
    """A chunk at a worker. ``read`` turns the future's result into the chunk's totals."""

    future: Future[Any]
    read: Callable[[Any], RunningTotals]


Submit = Callable[[Chunk], _Task]


class _Declined(Exception):
    """Another process cannot do this work. The message says why."""


def evaluated_chunks(
    run: Run[Any], query: Query, chunks: Iterable[Chunk], executor: Executor | None
) -> Generator[Evaluated, None, None]:
    """Each chunk with its totals, in order. A chunk that a worker lost raises an error."""
    chunks = iter(chunks)
    taken: deque[Chunk] = deque()  # those that were drawn for a worker, and have no totals yet
    warning = None
    try:
        with ExitStack() as stack:
            if executor is None:
                submit = yield from _until_workers_are_ready(run, query, chunks, stack)
            elif isinstance(executor, ThreadPoolExecutor):
                submit = _to_threads(run, query, executor, stack)
            else:
                submit = _to_processes(run, *_parcel(query, settings.threads), executor)
            if submit is not None:
                yield from _spread(run, chunks, taken, submit, executor)
    except _Declined as reason:
        if executor is not None:
            warning = (
                f"the executor cannot take this sweep, so it goes on in this process: {reason}"
            )
    for chunk in chain(taken, chunks):
        totals = evaluate_chunk(run, query, chunk)
        if warning is not None:  # only now, since an error in the claim itself needs none
            warnings.warn(warning, stacklevel=2)
            warning = None
        yield chunk, totals


def _until_workers_are_ready(
    run: Run[Any], query: Query, chunks: Iterator[Chunk], stack: ExitStack
) -> Generator[Evaluated, None, Submit | None]:
    """Evaluate chunks here. Start workers if that takes a while, and return the way to them."""
    batched = is_batched(query)  # then the work is in kernels, which threads can run at once
    patience = SECONDS_BEFORE_THREADS if batched else SECONDS_BEFORE_PROCESSES
    due, ready = math.inf, None
    for number, chunk in enumerate(chunks):
        yield chunk, evaluate_chunk(run, query, chunk)
        if number == 0 and settings.threads > 1:  # the first chunk's time is mostly loading
            due = time.monotonic() + patience
        if time.monotonic() > due:
            due = math.inf
            if batched:
                threads = stack.enter_context(ThreadPoolExecutor(settings.threads))
                return _to_threads(run, query, threads, stack)
            submit, ready = _start_processes(run, query, stack)
        if ready is not None and ready.done():
            if ready.exception() is not None:
                raise _Declined("the workers did not start")
            return submit
    return None


def _start_processes(run: Run[Any], query: Query, stack: ExitStack) -> tuple[Submit, Future[None]]:
    """The way to new workers, and a future that is done when one of them has the query."""
    if multiprocessing.current_process().daemon:
        raise _Declined("a daemon may not start processes")
    parcel, shared = _parcel(query, threads=1)
    try:
        processes = local_processes(settings.threads, stack)
        return _to_processes(run, parcel, shared, processes), processes.submit(_warm_up, parcel)
    except (OSError, RuntimeError) as error:  # the system may have no semaphores or processes
        raise _Declined(str(error)) from error


def local_processes(count: int, stack: ExitStack) -> Executor:
    """Workers on this machine, which are killed when the stack closes."""
    import loky

    processes: Any = loky.ProcessPoolExecutor(count, initializer=_serve, initargs=(os.getpid(),))
    stack.callback(processes.shutdown, kill_workers=True)
    return cast(Executor, processes)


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
    version: str
    threads: int
    memory: int
    precisions: tuple[tuple[str, int], ...]
    sweep: str


def _packed(value: object, shared: Sequence[object] = ()) -> Packed:
    try:
        return pack(value, shared)
    except pickle.PicklingError as error:
        raise _Declined(str(error)) from error


def _parcel(query: Query, threads: int) -> tuple[_Parcel, Sequence[object]]:
    if query.leader is not None and not query.staged:  # the leader's values come in the chunks
        query = replace(query, ranges=query.ranges | {query.leader: ()}, stream=None)
    data, shared = _packed(query)
    parcel = _Parcel(data, __version__, threads, settings.memory, precisions(), uuid.uuid4().hex)
    return parcel, shared


@lru_cache(1)
def _opened(parcel: _Parcel) -> tuple[Query, Sequence[object]]:
    if parcel.version != __version__:
        raise _Declined(f"a worker has theorytools {__version__}, and not {parcel.version}")
    return unpack(parcel.query)


def _warm_up(parcel: _Parcel) -> None:
    _opened(parcel)


def _evaluate(run: Run[Any], query: Query, chunk: Chunk) -> RunningTotals:
    run.parent, run.started = None, math.inf  # progress is shown by the run that asked
    with run:
        return evaluate_chunk(run, query, chunk)


def _evaluate_packed(parcel: _Parcel, data: bytes, deadline: float) -> bytes | str:
    """In a worker: the packed totals of a chunk, or as text the reason that there are none."""
    settings.threads, settings.memory = parcel.threads, parcel.memory
    try:
        set_precisions(parcel.precisions)
        query, shared = _opened(parcel)
        chunk, shared = unpack(data, shared)
        run = Run[Any](query.goal, max(0.0, deadline - time.time()))
        return _packed(_evaluate(run, query, chunk), shared).data
    except Exception as error:
        return str(error) or type(error).__name__


def _to_processes(
    run: Run[Any], parcel: _Parcel, shared: Sequence[object], executor: Executor
) -> Submit:
    def submit(chunk: Chunk) -> _Task:
        data, definitions = _packed(chunk, shared)

        def read(answer: bytes | str) -> RunningTotals:
            if isinstance(answer, str):
                raise _Declined(answer)
            totals: RunningTotals = unpack(answer, definitions)[0]
            return totals

        deadline = time.time() + run.remaining()
        return _Task(executor.submit(_evaluate_packed, parcel, data, deadline), read)

    return submit


def _to_threads(run: Run[Any], query: Query, executor: Executor, stack: ExitStack) -> Submit:
    """A running future cannot be cancelled, so each is given a deadline when the sweep ends."""
    running: set[Run[Any]] = set()

    def submit(chunk: Chunk) -> _Task:
        running.add(part := Run[Any](query.goal, run.remaining()))
        future = executor.submit(_evaluate, part, query, chunk)
        future.add_done_callback(lambda _: running.discard(part))
        return _Task(future, lambda totals: totals)

    @stack.callback
    def stop() -> None:
        for part in list(running):
            part.deadline = -math.inf

    return submit


def _spread(
    run: Run[Any],
    chunks: Iterator[Chunk],
    taken: deque[Chunk],
    submit: Submit,
    users: Executor | None,
) -> Iterator[Evaluated]:
    """Keep some chunks at the workers, and yield them in order. ``taken`` has those not yielded."""
    window = 2 * settings.threads if users is None else CHUNKS_FOR_AN_EXECUTOR
    tasks: deque[_Task] = deque()
    try:
        while True:
            while len(tasks) < window and not (tasks and tasks[0].future.done()):
                if (chunk := next(chunks, None)) is None:
                    break
                taken.append(chunk)
                tasks.append(submit(chunk))
            if not tasks:
                return
            future, read = tasks[0]
            _await(run, future, users)
            try:
                totals = read(future.result())
            except CancelledError:
                raise RuntimeError(
                    "the executor cancelled part of the sweep, so there is no verdict; "
                    "run it again, with checkpoint= to keep what is done"
                ) from None
            tasks.popleft()
            yield taken.popleft(), totals
    finally:
        # Our own pools are stopped whole. loky fails to do that if it holds a cancelled future.
        if users is not None:
            for task in tasks:
                task.future.cancel()


def _await(run: Run[Any], future: Future[Any], users: Executor | None) -> None:
    """A Dask client that closes may leave a future pending for ever, but it refuses new work."""
    probed = time.monotonic()
    while not future.done():
        run.tick()
        wait([future], timeout=0.05)
        if users is not None and time.monotonic() - probed > SECONDS_BETWEEN_PROBES:
            probed = time.monotonic()
            users.submit(bool)
