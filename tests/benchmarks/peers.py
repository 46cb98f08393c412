"""Setting our bounds and CPU time beside those of a peer that runs in a child process."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache


@cache
def child():
    """OR-Tools and highspy may clash in one process."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def compare(rows, words, ours, theirs):
    """Print the rows that have all the words. ``theirs`` gives its seconds with its bounds."""
    for row in (row for row in rows if all(word in str(row) for word in words)):
        for _ in range(2):  # the second run has its kernels loaded
            started = time.process_time()
            bounds, seconds = ours(*row), time.process_time() - started
            if bounds[0] < bounds[1]:
                break
        peers, peer_seconds = theirs(*row)
        assert max(bounds[0], peers[0]) <= min(bounds[1], peers[1]), (row, bounds, peers)
        line = f"{bounds} in {seconds:.3f} s, CP-SAT {peers} in {peer_seconds:.3f} s"
        print(f"{peer_seconds / seconds:7.1f}x  {line}  {row}", flush=True)
