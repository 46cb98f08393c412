"""Running every kernel both as machine code and interpreted.

``pytest -p tests.support.interpreting`` does so in any tests, and counts the calls at the end.
"""

from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import pytest
from numba.core.registry import CPUDispatcher

from theorytools.runtime.first_calls import INTERPRETING
from theorytools.runtime.interpreter.calls import interpret

SECONDS = 0.2
MOST_BYTES = 1 << 22


def arrays_in(value):
    if isinstance(value, tuple):
        return [array for part in value for array in arrays_in(part)]
    return [value] if isinstance(value, np.ndarray) and value.flags.writeable else []


def outline(value):
    """A result without the entries of its arrays, which may be uninitialised."""
    if isinstance(value, tuple):
        return type(value), [outline(part) for part in value]
    return (value.dtype, value.ndim) if isinstance(value, np.ndarray) else value


@contextmanager
def both_ways(counts):
    """Each call must change its arrays alike both ways. It returns the interpreted result."""
    compiled = CPUDispatcher.__call__

    def call(kernel, *arguments, **keywords):
        arrays, name = arrays_in(arguments), f"{kernel.__module__}.{kernel.__name__}"
        too_large = sum(array.nbytes for array in arrays) > MOST_BYTES
        if keywords or INTERPRETING.suspensions or too_large or counts["refused", name] > 3:
            return compiled(kernel, *arguments, **keywords)
        with INTERPRETING.lock:
            before = [array.copy() for array in arrays]
            try:
                answer = interpret(kernel, arguments, SECONDS)
            except Exception:
                assert [a.tobytes() for a in arrays] == [a.tobytes() for a in before], name
                counts["refused", name] += 1
                return compiled(kernel, *arguments)
            after = [array.tobytes() for array in arrays]
            for array, old in zip(arrays, before):
                array[...] = old
            assert outline(compiled(kernel, *arguments)) == outline(answer), name
            assert [array.tobytes() for array in arrays] == after, name
            counts["interpreted", name] += 1
            return answer

    with patch.object(CPUDispatcher, "__call__", call):
        yield


_COUNTS = Counter()


@pytest.fixture(autouse=True)
def _in_every_test():
    with both_ways(_COUNTS):
        yield


def pytest_terminal_summary(terminalreporter):
    for (outcome, name), count in sorted(_COUNTS.items()):
        terminalreporter.write_line(f"{outcome} {count} calls of {name}")
