"""Hitting sets, by branching and by local search."""
