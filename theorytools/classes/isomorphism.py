"""Whether two classes differ only in the names of their points."""

from ..core.arguments import read_class, read_flag
from ..core.errors import Unfinished
from ..core.function_class import FunctionClass
from ..core.result import Result
from ..core.run import Run, Stop
from ..core.watchdog import before_deadline


def is_isomorphic(
    F: FunctionClass, G: FunctionClass, flips: bool = False, timeout: float | None = None
) -> bool:
    """Whether some bijection between their points turns F into G.

    With ``flips``, the labels may also be permuted at each point by itself; for two labels that
    is a flip. ``STAR`` stays. As for equality, the two label sets must be the same.
    It raises ``Unfinished`` if ``timeout`` seconds pass first.

    >>> F, G = tt.FunctionClass(["00", "01", "11"]), tt.FunctionClass(["00", "01", "10"])
    >>> is_isomorphic(F, G), is_isomorphic(F, G, flips=True)
    (False, True)
    """
    F, G, flips = read_class(F), read_class(G), read_flag(flips, "flips")
    run: Run[bool] = Run("is_isomorphic", timeout)
    if (len(F), len(F.points), F.labels) != (len(G), len(G.points), G.labels):
        return False
    if not len(F) or not F.points:
        return True
    try:
        return before_deadline(run, lambda: _search(run, F, G, flips))
    except Stop:
        open_question: Result[bool] = Result(run.name, {"F": F, "G": G}, False, True)
        reason = "it is not known whether the classes are isomorphic; allow a longer timeout"
        raise Unfinished(open_question, reason) from None


def _search(run: Run[bool], F: FunctionClass, G: FunctionClass, flips: bool) -> bool:
    from ..solvers.symmetry.groups import table_graph
    from ..solvers.symmetry.search import are_isomorphic

    ours = table_graph(F.codes, flips)
    run.tick()
    return are_isomorphic(run, ours, table_graph(G.codes, flips))
