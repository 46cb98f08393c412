"""The one place where ``core`` reaches upward, by name and only when called."""

from importlib import import_module
from typing import Any

HOOKS = {
    "argument": "display.arguments:argument",
    "argument_latex": "display.arguments:argument_latex",
    "call_text": "display.calls:call_text",
    "census": "atlas.census:suggestions",
    "compiling": "display.progress:CompilingNotice",
    "drat_to_lrat": "files.json.drat:drat_to_lrat",
    "draw": "display.pictures:draw",
    "evaluate": "claims.search.entry_points:evaluate",
    "html": "display.notebook:html",
    "is_isomorphic": "classes.isomorphism:is_isomorphic",
    "latex": "display.tex:latex",
    "lean": "lean.export:lean",
    "learner": "learning.learners:named",
    "load": "files.loading:load",
    "profile": "complexity.profiles:profile",
    "progress": "display.progress:Progress",
    "read_frame": "files.tables.frames:read_frame",
    "text": "display.plain:text",
}

QUANTITY_FOLDERS = ("dimensions", "covers", "complexity", "learning")
ATLAS_PREFIX = "atlas_"
"""A quantity whose name begins so is loaded when a claim names it, and is in no list."""


def load(module: str) -> Any:
    return import_module(f"theorytools.{module}")


def hook(name: str) -> Any:
    module, _, attribute = HOOKS[name].partition(":")
    return getattr(load(module), attribute)


class Displayable:
    """Gives an object its text, notebook, picture and LaTeX forms."""

    __slots__ = ()

    def __str__(self) -> str:
        return str(hook("text")(self))

    def _repr_html_(self) -> str:
        return str(hook("html")(self))

    def draw(self, **options: Any) -> Any:
        """A matplotlib figure. Needs the ``[plot]`` extra."""
        return hook("draw")(self, **options)

    def latex(self, **options: Any) -> str:
        """LaTeX source: a tabular or a TikZ picture."""
        return str(hook("latex")(self, **options))
