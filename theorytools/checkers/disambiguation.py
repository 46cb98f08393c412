"""The least dimension of a total class that extends a partial one."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..core.arguments import require_binary
from ..core.function_class import FunctionClass
from ..core.labels import STAR
from ..core.records import Record
from ..core.result import Proved, Result, require
from ..core.tree import Tree
from ..encodings.disambiguation import Filling
from .lrat import require_refutation
from .shattering import Exhaustion, Strategy, check_littlestone_dimension, check_vc_dimension


@dataclass(frozen=True)
class Disambiguation(Record):
    """A total class that extends each function, and the proof of its dimension from above."""

    total: FunctionClass
    proof: Exhaustion | Strategy | None


@dataclass(frozen=True)
class Obstacles(Record):
    """Trees (constant ones, for sets) and a proof that every disambiguation shatters one."""

    trees: tuple[Tree, ...]
    refutation: str


def _check(
    result: Result[int], F: FunctionClass, check: Callable[..., Proved], constant: bool
) -> Proved:
    require_binary(F, result.quantity, "a binary class")
    lower = upper = None if len(F) else -1  # the empty class needs no evidence
    if result.witness is not None:
        total = result.witness.total
        require(total.points == F.points and not total.is_partial, "the witness must be total")
        require(set(total.labels) <= set(F.labels), "the witness has other labels")
        for f in F:
            known = {x: y for x, y in zip(F.points, f) if y is not STAR}
            require(len(total.where(known)), "no function of the witness extends some function")
        upper = check(replace(result, witness=None, proof=result.witness.proof), total).upper
    if result.proof is not None:
        filling, trees = Filling(F), result.proof.trees
        for tree in trees:
            require(not constant or len(tree.nodes()) == tree.depth, "an obstacle is not a set")
            require(
                tree.depth < len(F).bit_length(),
                "an obstacle has more paths than there are functions",
            )
            require(len(F.labels) == 2 or not tree.depth, "one label shatters nothing")
            filling.forbid(tree)
        require_refutation(filling.formula, result.proof.refutation)
        lower = min(tree.depth for tree in trees)
    return Proved(lower, upper)


def check_disambiguated_vc_dimension(result: Result[int], F: FunctionClass) -> Proved:
    return _check(result, F, check_vc_dimension, constant=True)


def check_disambiguated_littlestone_dimension(result: Result[int], F: FunctionClass) -> Proved:
    return _check(result, F, check_littlestone_dimension, constant=False)
