"""The tag under which each kind of record is saved.

A tag never changes. To move or rename a record's class, edit its place here. To rename a field,
list its old name.
"""

from functools import cache
from typing import Any, NamedTuple

from ...core.errors import brief
from ...core.hooks import load
from ...core.records import Record


class Kind(NamedTuple):
    place: str
    """Where the class is now, as ``module:name``."""
    format_1: str | None = None
    """What format 1 wrote in place of the tag."""
    renamed: tuple[tuple[str, str], ...] = ()
    """Pairs of a field's name in older files and its name now."""


RECORDS = {
    "all-cases": Kind("checkers.structure:AllCases", "checkers.structure.AllCases"),
    "all-classes": Kind("claims.spaces.kinds:AllClasses"),
    "all-samples": Kind("checkers.zero_cover:AllSamples", "checkers.zero_cover.AllSamples"),
    "all-trees": Kind("checkers.zero_cover:AllTrees", "checkers.zero_cover.AllTrees"),
    "averaged": Kind("model.rules:Averaged", "checkers.rules.Averaged"),
    "block-proof": Kind("encodings.branching_proofs:BlockProof"),
    "box-proof": Kind("claims.search.verdicts:BoxProof"),
    "best-constant": Kind("prover.best_constants:BestConstant"),
    "case": Kind("claims.search.verdicts:Case", "claims.verdicts.Case"),
    "comparison": Kind("claims.search.verdicts:Comparison"),
    "clashes": Kind("checkers.teaching:Clashes", "checkers.teaching.Clashes"),
    "class-space": Kind("claims.spaces.kinds:ClassSpace", "claims.spaces.ClassSpace"),
    "constant": Kind("model.rules:Constant", "checkers.rules.Constant"),
    "crowding": Kind(
        "checkers.packing:PackingCase", "checkers.packing.Crowding", (("pricing", "proof"),)
    ),
    "cubes": Kind("checkers.structure:Cubes", "checkers.structure.Cubes"),
    "curve": Kind("display.curves:Curve", "display.curves.Curve"),
    "definition": Kind("checkers.definitions:Definition"),
    "demands-apart": Kind(
        "checkers.cover_numbers:ConflictingRequirements",
        "checkers.cover_numbers.DemandsApart",
        (("demands", "requirements"),),
    ),
    "disambiguation": Kind(
        "checkers.disambiguation:Disambiguation", "checkers.disambiguation.Disambiguation"
    ),
    "distribution-space": Kind(
        "claims.spaces.rule_spaces:DistributionSpace", "claims.rule_spaces.DistributionSpace"
    ),
    "erm": Kind("model.rules:Erm", "checkers.rules.Erm"),
    "example-evidence": Kind("claims.search.verdicts:Evidence"),
    "exhaustion": Kind("checkers.shattering:Exhaustion", "checkers.shattering.Exhaustion"),
    "expert": Kind("learning.online.version_learners:Expert", "learning.version_learners.Expert"),
    "extension": Kind("checkers.structure:Extension", "checkers.structure.Extension"),
    "fat-soa": Kind("learning.online.version_learners:FatSoa", "learning.version_learners.FatSoa"),
    "finding": Kind("claims.search.verdicts:Finding", "claims.verdicts.Finding"),
    "generic": Kind("checkers.optimal_rules:Generic", "checkers.optimal_rules.Generic"),
    "gibbs": Kind("model.rules:Gibbs", "checkers.rules.Gibbs"),
    "gradient-descent": Kind(
        "learning.online.descent_learners:GradientDescent",
        "learning.descent_learners.GradientDescent",
    ),
    "halving": Kind(
        "learning.online.version_learners:Halving", "learning.version_learners.Halving"
    ),
    "hard-to-teach": Kind("checkers.teaching:HardToTeach", "checkers.teaching.HardToTeach"),
    "hedge": Kind("learning.online.weight_learners:Hedge", "learning.weight_learners.Hedge"),
    "hedge-rule": Kind("model.rules:HedgeRule", "checkers.rules.HedgeRule"),
    "induced-learner": Kind("prover.potentials:InducedLearner"),
    "inequality-proof": Kind("prover.proofs:Proof", "claims.prover.Proof"),
    "inequality-step": Kind("checkers.inequalities.steps:ProofStep"),
    "lasso": Kind("checkers.adversaries:Lasso", "checkers.adversaries.Lasso"),
    "leader": Kind("learning.online.weight_learners:Leader", "learning.weight_learners.Leader"),
    "lone-first": Kind("model.rules:LoneFirst", "checkers.rules.LoneFirst"),
    "memorize": Kind("model.rules:Memorize", "checkers.rules.Memorize"),
    "minimax": Kind("checkers.optimal_rules:Minimax", "checkers.optimal_rules.Minimax"),
    "no-assignment": Kind("checkers.mean_costs:NoAssignment"),
    "no-extension": Kind("checkers.structure:NoExtension", "checkers.structure.NoExtension"),
    "no-scheme": Kind("checkers.compression:NoScheme", "checkers.compression.NoScheme"),
    "no-set-cover": Kind("checkers.set_cover:NoSetCover"),
    "no-small-cover": Kind(
        "checkers.cover_numbers:NoSmallCover",
        "checkers.cover_numbers.NoSmallCover",
        (("demands", "requirements"), ("drat", "refutation")),
    ),
    "no-worse-sequence": Kind(
        "checkers.adversaries:NoWorseSequence", "checkers.adversaries.NoWorseSequence"
    ),
    "norm-descent": Kind(
        "learning.online.descent_learners:NormDescent", "learning.descent_learners.NormDescent"
    ),
    "obstacles": Kind(
        "checkers.disambiguation:Obstacles",
        "checkers.disambiguation.Obstacles",
        (("drat", "refutation"),),
    ),
    "occurrence": Kind("checkers.patterns:Occurrence"),
    "online-to-batch": Kind(
        "learning.online.weight_learners:OnlineToBatch", "learning.weight_learners.OnlineToBatch"
    ),
    "optimum": Kind("claims.search.verdicts:Optimum", "claims.verdicts.Optimum"),
    "packing": Kind("checkers.packing:Packing", "checkers.packing.Packing"),
    "packing-proof": Kind("checkers.packing:PackingProof", "checkers.packing.PackingProof"),
    "parity": Kind("model.rules:Parity", "checkers.rules.Parity"),
    "pattern": Kind("checkers.patterns:Pattern"),
    "pool": Kind("learning.online.weight_learners:Pool", "learning.weight_learners.Pool"),
    "positions": Kind("checkers.positions:Positions", "checkers.positions.Positions"),
    "potential": Kind("checkers.defined_games:Potential"),
    "predictor": Kind(
        "learning.online.weight_learners:Predictor", "learning.weight_learners.Predictor"
    ),
    "potential-check": Kind("prover.potentials:PotentialCheck"),
    "potential-violation": Kind("prover.potentials:Violation"),
    "prefix": Kind("model.rules:Prefix", "checkers.rules.Prefix"),
    "pricing": Kind("encodings.branching_proofs:LagrangianProof", "checkers.prices.Pricing"),
    "problem-space": Kind("claims.spaces.kinds:ProblemSpace", "claims.spaces.ProblemSpace"),
    "profile": Kind("checkers.steps:Profile", "checkers.steps.Profile"),
    "protocol-adversary": Kind("model.protocols:ProtocolAdversary"),
    "protocol-learner": Kind("model.protocols:ProtocolLearner"),
    "protocol-table": Kind("model.protocols:ProtocolTable"),
    "random-adversary": Kind("model.protocols:RandomAdversary"),
    "random-space": Kind("claims.spaces.kinds:RandomSpace", "claims.spaces.RandomSpace"),
    "random-subsample": Kind("model.rules:RandomSubsample", "checkers.rules.RandomSubsample"),
    "recomputation": Kind("checkers.recursion:Recomputation", "checkers.recursion.Recomputation"),
    "recomputation-by-orbits": Kind("checkers.sequences:RecomputationByOrbits"),
    "regret-decomposition": Kind(
        "learning.online.transcripts:RegretDecomposition",
        "learning.transcripts.RegretDecomposition",
    ),
    "regularized-erm": Kind("model.rules:RegularizedErm", "checkers.rules.RegularizedErm"),
    "repeated-point": Kind("model.protocols:RepeatedPoint"),
    "rule-learner": Kind("model.arenas:RuleLearner", "checkers.arenas.RuleLearner"),
    "rule-space": Kind("claims.spaces.rule_spaces:RuleSpace", "claims.rule_spaces.RuleSpace"),
    "sample-size": Kind("checkers.optimal_rules:SampleSize", "checkers.optimal_rules.SampleSize"),
    "scheme": Kind("checkers.compression:Scheme", "checkers.compression.Scheme"),
    "shattered": Kind("checkers.shattering:Shattered", "checkers.shattering.Shattered"),
    "shtarkov-tree": Kind("checkers.log_loss:ShtarkovTree"),
    "slack": Kind("claims.search.verdicts:Slack", "claims.verdicts.Slack"),
    "soa": Kind("learning.online.version_learners:Soa", "learning.version_learners.Soa"),
    "step": Kind("checkers.steps:Step", "checkers.steps.Step"),
    "strategies": Kind("checkers.games:Strategies", "checkers.games.Strategies"),
    "strategy": Kind("checkers.shattering:Strategy", "checkers.shattering.Strategy"),
    "subclass-space": Kind("claims.spaces.kinds:SubclassSpace", "claims.spaces.SubclassSpace"),
    "supervised-strategies": Kind(
        "checkers.games:SupervisedStrategies", "checkers.games.SupervisedStrategies"
    ),
    "surrogate-erm": Kind("model.rules:SurrogateErm", "checkers.rules.SurrogateErm"),
    "swept-space": Kind("claims.search.verdicts:Exhaustion", "claims.verdicts.Exhaustion"),
    "table-proof": Kind("claims.search.verdicts:TableProof"),
    "symmetric": Kind("model.rules:Symmetric", "checkers.rules.Symmetric"),
    "tabulated": Kind("model.rules:Tabulated", "checkers.rules.Tabulated"),
    "teacher": Kind("checkers.teaching:Teacher", "checkers.teaching.Teacher"),
    "transcript": Kind("learning.online.transcripts:Transcript", "learning.transcripts.Transcript"),
    "tree-space": Kind("claims.spaces.kinds:TreeSpace", "claims.spaces.TreeSpace"),
    "unsaved": Kind("claims.search.verdicts:Unsaved", "claims.verdicts.Unsaved"),
    "verdict": Kind("claims.search.verdicts:Verdict", "claims.verdicts.Verdict"),
    "weighted-demands": Kind(
        "checkers.cover_numbers:WeightedRequirements",
        "checkers.cover_numbers.WeightedDemands",
        (("demands", "requirements"),),
    ),
    "weighting": Kind(
        "learning.online.weight_learners:Weighting", "learning.weight_learners.Weighting"
    ),
    "worst-cover": Kind("checkers.cover_numbers:WorstCover", "checkers.cover_numbers.WorstCover"),
    "worst-sample": Kind("checkers.rates:WorstSample", "checkers.rates.WorstSample"),
    "zero-cover": Kind("checkers.zero_cover:ZeroCover", "checkers.zero_cover.ZeroCover"),
}


@cache
def tag_of(record_class: type) -> str | None:
    place = f"{record_class.__module__}:{record_class.__qualname__}"
    tags = (tag for tag, kind in RECORDS.items() if f"theorytools.{kind.place}" == place)
    return next(tags, None)


@cache
def _kind(tag: str) -> Kind:
    for current, kind in RECORDS.items():
        if tag == current or (kind.format_1 is not None and tag == kind.format_1):
            return kind
    raise ValueError(f"it holds a {brief(tag)}, which is not a record that this release knows")


def record_class(tag: str) -> type[Record]:
    module, _, name = _kind(tag).place.partition(":")
    return getattr(load(module), name)


def build_record(tag: str, fields: dict[str, Any]) -> Record:
    """The record that was saved with this tag and these fields, in any version of the format."""
    renamed = dict(_kind(tag).renamed)
    return record_class(tag)(**{renamed.get(name, name): value for name, value in fields.items()})
