"""An analysis of one class as lines of text, each ready as soon as its calls are."""

from collections.abc import Iterable, Iterator, Sequence

from .plan import Line
from .survey import Finding

VALUE_WIDTH = 20


def status(findings: Sequence[Finding]) -> str:
    """Whether the values are exact, and what was checked."""
    notes = "; ".join(dict.fromkeys(finding.note for finding in findings))
    if any(f.error for f in findings) or not any(f.results or f.exact for f in findings):
        return notes
    return f"{'exact' if all(finding.exact for finding in findings) else 'partial'}; {notes}"


def values(findings: Sequence[Finding]) -> str:
    return ", ".join(finding.value for finding in findings)


def text_lines(
    planned: Sequence[Line], found: Iterable[tuple[Line, Sequence[Finding]]]
) -> Iterator[str]:
    width = max((len(line.title) for line in planned), default=0)
    group, exact = None, True
    for line, findings in found:
        if line.group != group:
            group = line.group
            yield f"\n{group}".rstrip()
        title = ("  " if group else "") + line.title.ljust(width)
        yield f"{title}  {values(findings):<{VALUE_WIDTH}}  {status(findings)}"
        exact = exact and all(finding.exact for finding in findings)
    yield "\nA witness proves one side of a value again, from the definition alone."
    if not exact:
        yield "'a to b' gives proved bounds. A longer timeout, or fewer quantities, narrows them."
