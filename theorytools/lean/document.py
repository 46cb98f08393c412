"""One theorem as it is being written, and the file that holds some of them.

A file has the definitions, each theorem's statement, the checkers, and last the certificates and
proofs. A reader needs only the first two, so nothing in a statement may come from a checker.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from .. import __version__
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.labels import STAR
from ..core.numbers import Rational
from ..core.tree import Tree
from .syntax import NotExportable, comment, rows, term

MOST_CELLS = 1 << 20  # each number in a file costs Lean a millisecond or more


class Fact(NamedTuple):
    """A number, and the Lean term that proves something about it."""

    value: Rational
    proof: str


@dataclass(frozen=True)
class Bounds:
    """A quantity as the largest, or the least, number with a property; and what is proved of it.

    ``holds`` is the property P, as a Lean term. ``attained`` proves ``P value``. ``limit`` proves
    ``∀ w, P w → w ≤ value``, or ``value ≤ w`` for a least number. A writer that has no number
    with P, or no largest, gives ``otherwise``: a proposition that says so, and its proof.
    If ``largest`` is None the quantity is a formula, ``holds`` is "formula =", and ``attained``
    proves the equation.
    """

    holds: str
    largest: bool | None
    attained: Fact | None = None
    limit: Fact | None = None
    otherwise: tuple[str, str] | None = None

    def is_value(self, value: str) -> str:
        if self.largest is None:
            return f"{self.holds} {value}"
        return f"{'IsLargest' if self.largest else 'IsLeast'} ({self.holds}) {value}"

    @property
    def value(self) -> Fact | None:
        """The quantity, with a proof of ``is_value``, if both sides meet."""
        if self.largest is None:
            return self.attained
        if self.attained and self.limit and self.attained.value == self.limit.value:
            return Fact(self.limit.value, f"⟨{self.attained.proof},\n  {self.limit.proof}⟩")
        return None


class Theorem:
    """Collects what one theorem needs. ``decide`` is a proof of any decidable proposition."""

    def __init__(self, native: bool) -> None:
        self.decide = "(by native_decide)" if native else "(by decide +kernel)"
        self.parts = ["definitions/classes"]
        self.notes: list[str] = []
        self.stated: list[str] = []
        self.certificates: list[str] = []
        self.statement = self.proof = ""
        self.complete = True
        """Whether the statement has each side that the answer gives."""
        self.variables: list[tuple[object, str]] = []
        """In a general statement, each class with the term for it in the statement's variable."""
        self._keyword = "def" if native else "noncomputable def"  # compile only what will be run
        self._names: dict[tuple[str, str, str], str] = {}

    def use(self, *parts: str) -> None:
        """Include these Lean sources, such as "checkers/masks", and all that they need."""
        self.parts += parts

    def note(self, text: str) -> None:
        """What is stated, in the package's own terms. It is a comment above the statement."""
        self.notes.append(text)

    def given(self, name: str, type: str, value: str, *notes: str) -> str:
        """Define an object of the statement. Returns its name, which has a number if need be."""
        return self._define(self.stated, name, type, value, notes)

    def data(self, name: str, type: str, value: str) -> str:
        """Define a part of the certificate, which no reader needs to see. Returns its name."""
        return self._define(self.certificates, name, type, value, ())

    def _define(
        self, section: list[str], name: str, type: str, value: str, notes: Iterable[str]
    ) -> str:
        key = name if section is self.stated else f"cert_{name}", type, value
        if key not in self._names:
            earlier = sum(other[0] == key[0] for other in self._names)
            self._names[key] = f"{key[0]}_{earlier + 1}" if earlier else key[0]
            definition = f"{self._keyword} {self._names[key]} : {type} := {value}"
            section.append("\n".join([*map(comment, notes), definition]))
        return self._names[key]

    def table(self, F: FunctionClass, values: Iterable[Iterable[object]], *notes: str) -> str:
        """A ``Class (Fin m)`` with these numbers in the place of F's labels."""
        m = len(F.points)
        if self.variables:
            raise NotExportable("a claim whose quantities are about different classes")
        if not m:
            raise NotExportable("a class with no points")
        if len(F) * m > MOST_CELLS:
            raise NotExportable(f"a table of {len(F) * m:,} cells", f"the limit is {MOST_CELLS:,}")
        if F.points != tuple(range(m)):
            notes += ("Points: " + ", ".join(f"{i} is {x!r}" for i, x in enumerate(F.points)),)
        if F.names is not None:
            notes += ("Rows: " + ", ".join(map(repr, F.names)),)
        return self.given("F", f"Class (Fin {m})", f"table {m} {rows(values)}", *notes)

    def real_class(self, F: FunctionClass) -> str:
        """F, with its labels as they are."""
        for subject, name in self.variables:
            if subject is F:
                return name
        if F.is_partial:
            raise NotExportable("a partial class with real values")
        if not F.is_numeric:
            raise NotExportable(f"the labels {brief(F.labels)}", "give them values with F.map")
        return self.table(F, F)

    def sign_class(self, F: FunctionClass) -> str:
        """A binary class, with +1 for its larger label and -1 for the other."""
        if self.variables:
            self.use("definitions/signs")
            return f"(signs {term(max(F.labels, default=1))} {self.real_class(F)})"
        signs = {STAR: 0, **dict(zip(reversed(F.labels), (1, -1)))}
        notes = [f"{signs[y]:+} stands for the label {y!r}." for y in F.labels if signs[y] != y]
        if F.is_partial:
            notes.append("0, which is neither sign, stands where a function is undefined.")
        return self.table(F, ([signs[y] for y in row] for row in F), *notes)

    def levels(self, tree: Tree) -> str:
        """A Lean ``Tree`` with these numbers. For points, pass ``tree.map(F.column)``."""
        if 1 << tree.depth > MOST_CELLS:
            raise NotExportable(f"a tree of depth {tree.depth}", "it has too many nodes to list")
        self.use("definitions/levels")
        return f"(treeOf {rows(tree.levels)})"


@cache
def _source(part: str) -> tuple[list[str], str]:
    """The parts that a first line "-- needs: ..." names, and the rest of the file."""
    text = files(__package__).joinpath(f"{part}.lean").read_text(encoding="utf-8")
    first, _, rest = text.partition("\n")
    return (first.split()[2:], rest) if first.startswith("-- needs:") else ([], text)


def sources(parts: Iterable[str], written: set[str]) -> list[str]:
    """The texts of these parts, each after those that it needs, less those already written."""
    texts = []
    for part in parts:
        if part not in written:
            written.add(part)
            needs, text = _source(part)
            texts += [*sources(needs, written), text.strip()]
    return texts


HEADER = """\
/-
Written by theorytools {version}. To check it, run `lean` on this file: it needs Lean 4 (tested
with 4.33) and no library. Read parts 1 and 2 to see what is stated. Lean checks all the rest.

Numbers are rational (`Rat`) where the papers have reals. "Sridharan" is Karthik Sridharan's thesis,
Learning From An Optimization Viewpoint.

{trust}
-/
set_option autoImplicit false
set_option maxRecDepth 1000000
set_option maxHeartbeats 0"""

KERNEL = """\
Lean's kernel checks every step. The last lines print the axioms used, which should be among
Lean's standard three: propext, Classical.choice and Quot.sound."""

NATIVE = """\
This file uses `native_decide`, so it trusts Lean's compiler and runtime as well as its kernel.
The last lines print the axioms used: Lean's standard three, and one for each such computation."""


def assemble(theorems: Sequence[Theorem], native: bool) -> str:
    """The text of a file. If there are several theorems, each has a namespace."""
    spaces = [f"Result{i + 1}" for i in range(len(theorems))] if theorems[1:] else [""]
    parts = [part for theorem in theorems for part in theorem.parts]
    written: set[str] = set()
    definitions = sources((part for part in parts if part.startswith("definitions/")), written)
    statements, proofs = [], []
    for space, theorem in zip(spaces, theorems):
        opening, closing = ([f"namespace {space}"], [f"end {space}"]) if space else ([], [])
        notes = "".join(f"{comment(note)}\n" for note in theorem.notes)
        statement = f"{notes}abbrev Statement : Prop :=\n  {theorem.statement}"
        statements += [*opening, *theorem.stated, statement, *closing]
        proof = f"theorem result : Statement :=\n  {theorem.proof}\n\n#print axioms result"
        proofs += [*opening, *theorem.certificates, proof, *closing]
    blocks = [
        HEADER.format(version=__version__, trust=NATIVE if native else KERNEL),
        "/-! # 1. Definitions -/",
        *definitions,
        "/-! # 2. What is stated -/",
        *statements,
        "/-! # 3. Checkers, and proofs that they are sound -/",
        *sources(parts, written),
        "/-! # 4. Certificates -/",
        *proofs,
    ]
    return "\n\n".join(blocks) + "\n"
