"""What the casebooks share: their size, and where their pictures and findings go."""

import io
import textwrap
from pathlib import Path

import theorytools as tt

FOLDER = Path(__file__).parent
FULL = False
"""Whether to run at full size, which also rewrites the files in pictures/ and findings/."""
SECONDS = None
"""How long open_questions.py searches for each question, if not the default of its size."""
QUESTIONS = None
"""The numbers of the questions that it searches for, if not all."""


def sized(small, full):
    return full if FULL else small


def picture(name, thing, **options):
    """The figure of a class, tree, result or curve."""
    figure = thing.draw(**options)
    figure.savefig(
        FOLDER / "pictures" / f"{name}.png" if FULL else io.BytesIO(), dpi=sized(20, 130)
    )
    return figure


def keep(name, finding, suffix=".json"):
    """Recheck a result or a verdict, save it if this is the full size, and return it."""
    if not finding.verify():
        raise ValueError(f"{name} has no evidence to check; solve it with certify=True")
    if FULL:
        tt.save(finding, FOLDER / "findings" / f"{name}{suffix}")
    return finding


def stands(verdict):
    """The status of a checked claim, as the verb of a sentence."""
    return {"holds": "holds", "refuted": "is false", "unknown": "is not settled"}[verdict.status]


def smallest_in(verdict):
    """What is known of the minimality of a verdict's example, as a sentence."""
    return {
        "proved": f"It is a smallest example among {verdict.scope}.",
        "local": "No point or function can be dropped from it, but a smaller example may exist.",
        None: "A smaller example may exist.",
    }[verdict.minimality]


def conclude(*paragraphs):
    text = "\n\n".join(textwrap.fill(" ".join(part.split()), 100) for part in paragraphs)
    print(text)
    return text
