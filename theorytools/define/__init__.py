"""Define a quantity by its shape, and get a compiled search, evidence and a name in claims.

Each shape has a folder with its search. None is named as a public function is, since importing
it would replace the function.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
