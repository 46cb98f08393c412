"""Rules, stability, games and online learners.

``learners``, ``rules`` and ``problems`` are the public catalogues. The quantities are in ``online``
and ``statistical``.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
