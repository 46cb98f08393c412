"""Patterns: given rows as the traces of a class on some distinct points."""
