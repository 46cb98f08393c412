"""Looking up the entries."""

import difflib
import re
from functools import cache
from importlib import import_module

from ..core.errors import brief
from .entry import STATUSES, Theorem

_MODULES = ("statistical", "examples", "sequential", "online", "algebra", "relations")

_GENERIC = {"the", "of", "lemma", "theorem", "inequality", "bound", "proposition"}
"""Words that people add to a theorem's name."""


@cache
def _by_name() -> dict[str, Theorem]:
    """Every entry. The modules are imported on first use, since they build their spaces."""
    modules = (import_module(f"{__package__}.{name}") for name in _MODULES)
    return {entry.name: entry for module in modules for entry in module.ENTRIES}


def _words(text: str) -> list[str]:
    """The words in lower case. A number such as 6.1 is one word, and -ise is -ize."""
    text = re.sub(r"['’]s\b", "", text.lower())
    return re.findall(r"[^\W_]+(?:\.\d+)*", re.sub(r"is(?=ation|e[ds]?\b)", "iz", text))


def entries(words: str = "", status: str | None = None) -> tuple[Theorem, ...]:
    """The entries with all these words in their name, source or title, and with this status.

    >>> [entry.name for entry in entries("Lemma 29")]
    ['packing_below_cover', 'cover_below_packing']
    """
    if not isinstance(words, str):
        raise TypeError(f'words is {brief(words)}; give text, such as "Lemma 29"')
    if status not in (None, *STATUSES):
        raise ValueError(f"status is {brief(status)}; choose from {', '.join(STATUSES)}")
    return tuple(
        entry
        for entry in _by_name().values()
        if status in (None, entry.status)
        and {*_words(words)} <= {*_words(f"{entry.name} {entry.source} {entry.title}")}
    )


def get(name: str) -> Theorem:
    """The entry with this name, or the only one that ``entries`` finds for these words.

    Failing that, words such as "lemma" are left out.

    >>> get("Sauer's lemma").name
    'sauer'
    >>> get("Sridharan Theorem 24").claim
    'minimax_regret(n) <= 2*seq_rademacher(loss_class, n)'
    """
    found = entries(name)
    if name in _by_name():
        return _by_name()[name]
    telling = [word for word in _words(name) if word not in _GENERIC]
    # With a number, "Lemma" tells one entry from another.
    if telling and not any(word[0].isdigit() for word in telling):
        named = (e for e in _by_name().values() if {*_words(e.name)} - _GENERIC == {*telling})
        found = tuple(named) or found or entries(" ".join(telling))
    if len(found) == 1:
        return found[0]
    near = [e.name for e in found] or difflib.get_close_matches("_".join(telling), _by_name())
    advice = f"choose from {', '.join(near[:12])}" if near else "`theorytools theorems` lists them"
    problem = f"{len(found) or 'no'} entries match {brief(name)}" if name else "no entry is named"
    raise ValueError(f"{problem}; {advice}")
