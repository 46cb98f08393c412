"""Making CaDiCaL write an LRAT proof. This is the only use of PySAT's private names.

PySAT's public interface gives only DRAT, which has no hints.
"""

import tempfile
from collections.abc import Callable
from importlib import import_module
from typing import IO

from pysat.solvers import Cadical195


class TracingUnavailable(Exception):
    """This release of PySAT lacks a private name that is used here."""


def start_tracing(solver: Cadical195) -> tuple[IO[bytes], Callable[[], object]]:
    """The file that a new solver will write its proof to, and a function that flushes it.

    Deleting the solver closes the file, but not the C stream that writes to it. So flush first:
    what is left in the stream would be written at exit, to whichever file has that number then.
    """
    try:
        native = import_module("pysolvers")
        trace, flush, handle = native.cadical195_tracepr, native.flushpr, solver.cadical
    except (ImportError, AttributeError) as error:
        raise TracingUnavailable(str(error)) from error
    solver.configure({"lrat": 1, "binary": 0})
    solver.prfile = tempfile.TemporaryFile()  # noqa: SIM115
    stream = trace(handle, solver.prfile)
    return solver.prfile, lambda: flush(stream)
