"""Mistake bounds that depend on the order of the points."""
