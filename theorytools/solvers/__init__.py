"""Exact solvers for general problems, each used by several quantities."""
