"""The parameters of binary classes, the relations between them, and a census of small classes."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
