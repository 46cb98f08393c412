"""Covering and packing numbers, on trees and on samples (Sridharan, section 4.4).

Each of ``covering``, ``packing``, ``zero_cover`` and ``growth`` defines its quantities in
``quantities``. The searches are in ``given_tree``, and in ``worst_tree`` for the maximum over the
trees of a depth. All read the class through ``paths.View``.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
