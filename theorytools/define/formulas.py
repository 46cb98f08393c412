"""The two kinds of definition that belong to the claim language, which lies above this folder."""

from ..core.hooks import load

formula = load("claims.language.formulas").formula
operator = load("claims.language.operators").operator
