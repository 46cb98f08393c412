from .conjecturing import conjecture as conjecture
from .guessing import guess as guess
