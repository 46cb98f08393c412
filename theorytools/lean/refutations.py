"""A refuted claim: it fails on the example, and so is false of all classes on the example's points.

The second half alone could be true for a reason that the user's space excludes, such as the empty
class or Lean's 0 / 0 = 0. Each quantity becomes a variable, with the hypothesis that it is that
quantity's value. Parameters keep the values that they have in the example.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..claims.language.syntax import Node
from ..claims.search.cases import CaseEvaluator
from ..claims.search.evidence import same
from ..claims.search.rechecking import example_of
from ..claims.search.stated_bounds import as_text
from ..claims.search.verdicts import Unsaved, Verdict
from ..core.errors import brief
from ..core.function_class import FunctionClass
from ..core.problem import LearningProblem
from ..core.result import Result
from .document import Bounds, Theorem
from .games import loss_table
from .syntax import NotExportable, rational, term

SECONDS_FOR_A_VALUE = 30

RELATIONS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠"}
CONNECTIVES = {"and": " ∧ ", "or": " \N{LOGICAL OR} "}


class Refutation:
    def __init__(
        self,
        theorem: Theorem,
        verdict: Verdict,
        bounds_of: Callable[[Theorem, Result[Any]], Bounds],
    ) -> None:
        if verdict.status != "refuted":
            raise NotExportable(f"the verdict {verdict.status!r}", "only a refuted claim can be")
        if verdict.claim is None or verdict.where == "":
            raise NotExportable("a claim or premise that is a Python function", "write it as text")
        verdict.verify()
        self.theorem, self.verdict, self.bounds_of = theorem, verdict, bounds_of
        self.query, self.case = example_of(verdict)
        self.evaluator = CaseEvaluator(self.query)
        self.hypotheses: list[str] = []
        self.arguments: list[str] = []
        self.values: dict[str, str] = {}
        self.subject, self.kind, self.conditions = self._subject()

    def _subject(self) -> tuple[str, str, list[str]]:
        """The name and type of the class or the losses, and what the general statement assumes.

        In the claim the name is a variable, which hides the example.
        """
        example = self.case.get(self.query.leader or "")
        if isinstance(example, LearningProblem):
            name = loss_table(self.theorem, example)
            kind = f"Fin {len(example.hypotheses)} → Fin {len(example.instances)} → Rat"
            conditions = []
        elif isinstance(example, FunctionClass):
            name, kind = self.theorem.real_class(example), f"Class (Fin {len(example.points)})"
            conditions = [
                f"(∀ f ∈ {name}, ∀ x, f x ∈ {term(list(example.labels))})",
                f"{name}.Pairwise (fun f g => ∃ x, f x ≠ g x)",
            ]
        else:
            raise NotExportable("a claim that is not about a class or a problem")
        self.theorem.variables.append((example, name))
        return name, kind, conditions

    def write(self) -> None:
        theorem, name, kind = self.theorem, self.subject, self.kind
        claim = " → ".join(self._truth(statement.node) for statement in self.query.statements)
        body = "\n  ".join([*self.hypotheses, claim])
        theorem.stated.append(f"abbrev Claim ({name} : {kind}) : Prop :=\n  {body}")
        premise = f", where {self.verdict.where}" if self.verdict.where else ""
        given = "".join(f"; {key} = {brief(v)}" for key, v in self.verdict.parameters.items())
        theorem.note(f"This is false: {self.verdict.claim}{premise}{given}")
        assumed = "".join(f"{condition} →\n    " for condition in self.conditions)
        theorem.statement = f"¬ Claim {name} ∧ ¬ ∀ {name} : {kind}, {assumed}Claim {name}"
        values = "\n  ".join(["claim", *self.arguments])
        example = " ".join([name, *(theorem.decide for _ in self.conditions)])
        theorem.proof = (
            f"have fails : ¬ Claim {name} := fun claim => absurd ({values}) {theorem.decide}\n"
            f"  ⟨fails, fun general => fails (general {example})⟩"
        )

    def _truth(self, node: Node) -> str:
        if node.function in RELATIONS:
            left, right = map(self._number, node.args)
            return f"{left} {RELATIONS[node.value]} {right}"
        if node.function in CONNECTIVES:
            return f"({CONNECTIVES[node.value].join(map(self._truth, node.args))})"
        if node.function == "not":
            return f"¬ ({self._truth(node.args[0])})"
        raise _refusal(node)

    def _number(self, node: Node) -> str:
        function, args = node.function, node.args
        if node.form == "quantity":
            return f"({self._quantity(node)} : Rat)"
        if node.form in ("constant", "name"):
            value = self._fixed(node)
            if not isinstance(value, bool):
                return f"({term(rational(value))} : Rat)"
        elif function in ("+", "-", "*", "/"):
            return f"({f' {function} '.join(map(self._number, args))})"
        elif function == "unary -":
            return f"(-{self._number(args[0])})"
        elif function == "abs":
            return f"(Rat.abs {self._number(args[0])})"
        elif function in ("min", "max") and len(args) == 2:
            return f"({function} {self._number(args[0])} {self._number(args[1])})"
        elif function == "^" and type(power := self._fixed(args[1])) is int and power >= 0:
            return f"({self._number(args[0])} ^ ({power} : Nat))"
        elif function == "size":
            return f"(List.length {self._class(args[0])} : Rat)"
        raise _refusal(node)

    def _fixed(self, node: Node) -> Any:
        """The value of a part that does not depend on the class or problem."""
        for name in (part.value for part in node.walk() if part.form == "name"):
            if name == self.query.leader:
                raise _refusal(node)
            # Lean would see only a number, and nothing of what the claim says that it is.
            if isinstance((self.verdict.ranges or {}).get(name), Unsaved):
                advice = "Python code computes it; write its formula in the claim, or give a value"
                raise NotExportable(f"the name {brief(name)}", advice)
        return self.evaluator.value(node, self.case)

    def _class(self, node: Node) -> str:
        if node.form == "name" and node.value == self.query.leader:
            return self.subject
        if node.function not in ("abs", "unary -"):
            raise _refusal(node)
        self.theorem.use("definitions/images")
        phi = "Rat.abs" if node.function == "abs" else "(-·)"
        return f"(image {phi} {self._class(node.args[0])})"

    def _quantity(self, node: Node) -> str:
        given = {}
        for name, part in node.keywords:
            if name in ("F", "problem"):
                subject, given[name] = self._class(part), self.evaluator.value(part, self.case)
                self.theorem.variables.append((given[name], subject))
            else:
                given[name] = self._fixed(part)
        q, evidence = node.value, self.verdict.evidence
        arguments = q.bind(**given)
        results = [
            result
            for result in (evidence.quantities.values() if evidence else ())
            if result.quantity == q.name and same(dict(result.arguments), arguments)
        ]
        if results and not results[0].exact and q.builtin:  # the claim may have needed one side
            results = [q.solve(**given, certify=True, timeout=SECONDS_FOR_A_VALUE)]
        # Symmetries are derived for just those definitions that do not take ``functions``.
        if results and results[0].definition is not None and "symmetries" not in q.parts:
            raise NotExportable(f"a claim about {q.name}", "its nodes depend on the class")
        bounds = results and self.bounds_of(self.theorem, replace(results[0], arguments=arguments))
        if not bounds or not bounds.value:
            raise NotExportable(
                f"the value of {as_text(node)}",
                "it must be a finite number with both sides proved, as check(certify=True) tries, "
                "and not the -1 of the empty class",
            )
        if bounds.holds not in self.values:
            name = self.values[bounds.holds] = f"v{len(self.values) + 1}"
            self.hypotheses.append(f"∀ {name}, {bounds.is_value(name)} →")
            self.arguments.append(f"{term(bounds.value.value)} ({bounds.value.proof})")
        return self.values[bounds.holds]


def _refusal(node: Node) -> NotExportable:
    advice = (
        "a claim must compare rational expressions in the quantities that have Lean definitions"
    )
    return NotExportable(f"the part {brief(as_text(node))}", advice)
