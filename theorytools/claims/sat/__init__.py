"""Searching for a class with a SAT solver."""
