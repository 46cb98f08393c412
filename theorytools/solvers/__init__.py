"""Exact solvers for general problems, each used by several quantities.

Five are public. Each returns a ``Result``, with bounds if its ``timeout`` passes, and with
evidence that ``verify()`` checks and ``tt.save`` keeps.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
