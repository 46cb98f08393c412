from .guessing import guess as guess
