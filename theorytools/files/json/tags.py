"""The tag under which each kind of record is saved.

A tag never changes. To move or rename a record's class, edit its place here. To rename a field,
list its old name.
"""

import re
from functools import cache
from typing import Any

from ...core.errors import brief
from ...core.hooks import load
from ...core.records import Record

RECORDS = {
    "all-cases": "checkers.structure:AllCases",
    "all-classes": "claims.spaces.kinds:AllClasses",
    "all-samples": "checkers.zero_cover:AllSamples",
    "all-trees": "checkers.zero_cover:AllTrees",
    "averaged": "model.rules:Averaged",
    "best-constant": "prover.best_constants:BestConstant",
    "block-proof": "encodings.branching_proofs:BlockProof",
    "box-proof": "claims.search.verdicts:BoxProof",
    "case": "claims.search.verdicts:Case",
    "clashes": "checkers.teaching:Clashes",
    "class-space": "claims.spaces.kinds:ClassSpace",
    "comparison": "claims.search.verdicts:Comparison",
    "constant": "model.rules:Constant",
    "crowding": "checkers.packing:PackingCase",
    "cubes": "checkers.structure:Cubes",
    "curve": "display.curves:Curve",
    "definition": "checkers.definitions:Definition",
    "demands-apart": "checkers.cover_numbers:ConflictingRequirements",
    "disambiguation": "checkers.disambiguation:Disambiguation",
    "distribution-space": "claims.spaces.rule_spaces:DistributionSpace",
    "erm": "model.rules:Erm",
    "example-evidence": "claims.search.verdicts:Evidence",
    "exhaustion": "checkers.shattering:Exhaustion",
    "expert": "learning.online.version_learners:Expert",
    "extension": "checkers.structure:Extension",
    "fat-soa": "learning.online.version_learners:FatSoa",
    "finding": "claims.search.verdicts:Finding",
    "generic": "checkers.optimal_rules:Generic",
    "gibbs": "model.rules:Gibbs",
    "gradient-descent": "learning.online.descent_learners:GradientDescent",
    "halving": "learning.online.version_learners:Halving",
    "hard-to-teach": "checkers.teaching:HardToTeach",
    "hedge": "learning.online.weight_learners:Hedge",
    "hedge-rule": "model.rules:HedgeRule",
    "induced-learner": "prover.potentials:InducedLearner",
    "inequality-proof": "prover.proofs:Proof",
    "inequality-step": "checkers.inequalities.steps:ProofStep",
    "lasso": "checkers.adversaries:Lasso",
    "leader": "learning.online.weight_learners:Leader",
    "lone-first": "model.rules:LoneFirst",
    "memorize": "model.rules:Memorize",
    "minimax": "checkers.optimal_rules:Minimax",
    "no-assignment": "checkers.mean_costs:NoAssignment",
    "no-extension": "checkers.structure:NoExtension",
    "no-larger-star": "checkers.stars:NoLargerStar",
    "no-scheme": "checkers.compression:NoScheme",
    "no-set-cover": "checkers.set_cover:NoSetCover",
    "no-small-cover": "checkers.cover_numbers:NoSmallCover",
    "no-worse-sequence": "checkers.adversaries:NoWorseSequence",
    "norm-descent": "learning.online.descent_learners:NormDescent",
    "obstacles": "checkers.disambiguation:Obstacles",
    "occurrence": "checkers.patterns:Occurrence",
    "online-to-batch": "learning.online.weight_learners:OnlineToBatch",
    "optimum": "claims.search.verdicts:Optimum",
    "packing": "checkers.packing:Packing",
    "packing-proof": "checkers.packing:PackingProof",
    "parity": "model.rules:Parity",
    "pattern": "checkers.patterns:Pattern",
    "pool": "learning.online.weight_learners:Pool",
    "positions": "checkers.positions:Positions",
    "potential": "checkers.defined_games:Potential",
    "potential-check": "prover.potentials:PotentialCheck",
    "potential-violation": "prover.potentials:Violation",
    "predictor": "learning.online.weight_learners:Predictor",
    "prefix": "model.rules:Prefix",
    "pricing": "encodings.branching_proofs:LagrangianProof",
    "problem-space": "claims.spaces.kinds:ProblemSpace",
    "profile": "core.step_functions:Profile",
    "protocol-adversary": "model.protocols:ProtocolAdversary",
    "protocol-learner": "model.protocols:ProtocolLearner",
    "protocol-table": "model.protocols:ProtocolTable",
    "random-adversary": "model.protocols:RandomAdversary",
    "random-space": "claims.spaces.kinds:RandomSpace",
    "random-subsample": "model.rules:RandomSubsample",
    "recomputation": "checkers.recursion:Recomputation",
    "regret-decomposition": "learning.online.transcripts:RegretDecomposition",
    "regularized-erm": "model.rules:RegularizedErm",
    "repeated-point": "model.protocols:RepeatedPoint",
    "rule-learner": "model.arenas:RuleLearner",
    "rule-space": "claims.spaces.rule_spaces:RuleSpace",
    "sample-size": "checkers.optimal_rules:SampleSize",
    "scheme": "checkers.compression:Scheme",
    "shattered": "checkers.shattering:Shattered",
    "shtarkov-tree": "checkers.log_loss:ShtarkovTree",
    "slack": "claims.search.verdicts:Slack",
    "soa": "learning.online.version_learners:Soa",
    "step": "core.step_functions:Step",
    "strategies": "checkers.games:Strategies",
    "strategy": "checkers.shattering:Strategy",
    "subclass-space": "claims.spaces.kinds:SubclassSpace",
    "supervised-strategies": "checkers.games:SupervisedStrategies",
    "surrogate-erm": "model.rules:SurrogateErm",
    "swept-space": "claims.search.verdicts:Exhaustion",
    "symmetric": "model.rules:Symmetric",
    "table-proof": "claims.search.verdicts:TableProof",
    "tabulated": "model.rules:Tabulated",
    "teacher": "checkers.teaching:Teacher",
    "transcript": "learning.online.transcripts:Transcript",
    "tree-space": "claims.spaces.kinds:TreeSpace",
    "unsaved": "claims.search.verdicts:Unsaved",
    "verdict": "claims.search.verdicts:Verdict",
    "weighted-demands": "checkers.cover_numbers:WeightedRequirements",
    "weighting": "learning.online.weight_learners:Weighting",
    "worst-cover": "checkers.cover_numbers:WorstCover",
    "worst-sample": "checkers.rates:WorstSample",
    "zero-cover": "checkers.zero_cover:ZeroCover",
}
"""Where the class of each tag is now, as ``module:name``."""

RENAMED = {
    "crowding": {"pricing": "proof"},
    "demands-apart": {"demands": "requirements"},
    "no-small-cover": {"demands": "requirements", "drat": "refutation"},
    "obstacles": {"drat": "refutation"},
    "weighted-demands": {"demands": "requirements"},
}
"""By tag: a field's name in older files, and its name now."""

_FORMAT_1 = {
    "claims.prover.Proof": "inequality-proof",
    "claims.verdicts.Exhaustion": "swept-space",
}
"""Format 1 wrote a class's module and name. For all but these, the tag is that name, hyphenated."""


@cache
def tag_of(record_class: type) -> str | None:
    place = f"{record_class.__module__}:{record_class.__qualname__}"
    return next((tag for tag, known in RECORDS.items() if f"theorytools.{known}" == place), None)


@cache
def read_tag(written: str) -> str:
    """The tag of a record's ``type``, in any version of the format."""
    name = _FORMAT_1.get(written, written.rpartition(".")[2])
    if (tag := re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower()) not in RECORDS:
        raise ValueError(f"it holds a {brief(written)}, which is not a record of this release")
    return tag


def record_class(tag: str) -> type[Record]:
    module, _, name = RECORDS[tag].partition(":")
    return getattr(load(module), name)


def build_record(written: str, fields: dict[str, Any]) -> Record:
    """The record that was saved with this type and these fields."""
    renamed = RENAMED.get(tag := read_tag(written), {})
    if tag in ("verdict", "optimum") and written != tag:  # format 1 does not list them
        fields = {"own_names": None} | fields
    return record_class(tag)(**{renamed.get(name, name): value for name, value in fields.items()})
