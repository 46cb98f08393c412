"""Conjectures from data: inequalities between quantities, and formulas for families."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
