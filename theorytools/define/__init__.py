"""The two shapes that most dimensions have: shattered sets and shattered trees of splits.

A dimension says which splits of the functions count (``solvers/splits.py``); the searches here
know nothing of labels or scales.
"""
