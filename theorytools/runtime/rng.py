"""Pseudo-random numbers for kernels, from a state that the search owns.

It is the linear congruential generator modulo 2**64 with the constants of Knuth's MMIX. Its
state is one entry of an int64 array, and any value is a seed. So a search repeats exactly, on
any thread. Only heuristics draw from it: no bound rests on the quality of the numbers.
"""

import numpy as np

from .jit import inlined

_MULTIPLIER = np.uint64(6364136223846793005)
_INCREMENT = np.uint64(1442695040888963407)


@inlined
def random_bits(state: np.ndarray, field: int) -> int:
    """Step ``state[field]``, and return its 31 highest bits. The low bits have short periods."""
    stepped = np.uint64(state[field]) * _MULTIPLIER + _INCREMENT
    state[field] = np.int64(stepped)
    return np.int64(stepped >> np.uint64(33))  # type: ignore[return-value]


@inlined
def random_below(state: np.ndarray, field: int, bound: int) -> int:
    """Step ``state[field]``, and return one of 0, ..., bound - 1, for a bound up to 2**31."""
    return (random_bits(state, field) * bound) >> 31
