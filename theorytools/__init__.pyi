# ruff: noqa: F403
from . import atlas as atlas
from . import classes as classes
from . import define as define
from . import solvers as solvers
from . import theorems as theorems
from .analysis import *
from .checkers import *
from .claims import *
from .complexity import *
from .core import *
from .covers import *
from .dimensions import *
from .discovery import *
from .display import *
from .files import *
from .learning import *
from .prover import *

__version__: str
