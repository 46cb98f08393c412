"""Setting our bounds and CPU time beside those of a peer that runs in a child process."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import numpy as np


class Models:
    """CP-SAT for the models of a table. A subclass's methods return a lower and an upper bound."""

    def __init__(self, rows, threads, seconds):
        from ortools.sat.python import cp_model

        self.cp, self.threads, self.deadline = cp_model, threads, time.monotonic() + seconds
        self.rows, self.n = rows, rows.shape[1]

    def new(self):
        self.model = self.cp.CpModel()
        return self.model

    def bools(self, *shape):
        variables = [self.model.new_bool_var("") for _ in range(np.prod(shape))]
        return np.array(variables, object).reshape(shape)

    def solve(self):
        """Whether there is a solution; None if the time ran out first."""
        self.solver = self.cp.CpSolver()
        self.solver.parameters.num_workers = self.threads
        self.solver.parameters.max_time_in_seconds = max(self.deadline - time.monotonic(), 0)
        status = self.solver.solve(self.model)
        return None if status == self.cp.UNKNOWN else status != self.cp.INFEASIBLE

    def objective(self):
        return round(self.solver.objective_value), round(self.solver.best_objective_bound)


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
        line = f"{bounds} in {seconds:.4f} s, CP-SAT {peers} in {peer_seconds:.3f} s"
        print(f"{peer_seconds / seconds:7.1f}x  {line}  {row}", flush=True)
