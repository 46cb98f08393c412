"""Many quantities of a class at once, for ``tt.analyze`` and ``theorytools analyze``.

``plan`` chooses the calls, ``survey`` makes them within one time limit, and ``table`` shows them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
