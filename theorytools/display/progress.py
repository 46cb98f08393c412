"""A line of progress on a terminal or in a notebook, and nothing elsewhere."""

import sys
from time import monotonic
from typing import TYPE_CHECKING, Any

from ..core.errors import readable
from ..core.run import Run

if TYPE_CHECKING:
    import rich.live

REFRESH_SECONDS = 0.2


class Progress:
    """Shows a run's name, its bounds or status, and the time that it has taken."""

    def __init__(self) -> None:
        self._live: rich.live.Live | _NotebookLine | None = None
        self._shown = 0.0
        if "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty()):
            from rich.console import Console

            console = Console(stderr=True)
            if console.is_jupyter:
                self._live = _NotebookLine()
            elif sys.stderr.isatty():
                from rich.live import Live

                # By default rich would send the script's stdout to this console, which is stderr.
                self._live = Live(
                    console=console, transient=True, auto_refresh=False, redirect_stdout=False
                )
                self._live.start()

    def show(self, run: Run[Any]) -> None:
        if self._live is not None and monotonic() - self._shown > REFRESH_SECONDS:
            self._shown = monotonic()
            state = run.status or f"between {readable(run.lower)} and {readable(run.upper)}"
            self.say(f"{run.name}: {state} ({self._shown - run.started:.0f} s)")

    def say(self, line: str) -> None:
        if self._live is not None:
            from rich.text import Text

            self._live.update(Text(line), refresh=True)

    def close(self) -> None:
        if self._live is not None:
            self._live.stop()


class CompilingNotice:
    """Says why a run is waiting, on its line of progress if it has one."""

    def __init__(self, run: Run[Any]) -> None:
        while run.parent is not None:
            run = run.parent
        if run._progress is None:
            run._progress = Progress()  # the run closes it
        self._progress, self._name = run._progress, run.name
        self._progress.say(f"{run.name}: compiling, which happens once (see `theorytools warm-up`)")

    def close(self) -> None:
        self._progress.say(f"{self._name}: compiled")


class _NotebookLine:
    """One output that is rewritten in place. Rich's own would need ipywidgets."""

    def __init__(self) -> None:
        from IPython.display import display

        self._handle = display({"text/plain": ""}, raw=True, display_id=True)

    def update(self, line: object, refresh: bool) -> None:
        self._handle.update({"text/plain": str(line)}, raw=True)

    def stop(self) -> None:
        self.update("", refresh=True)
