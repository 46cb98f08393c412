from .table import Analysis as Analysis
from .table import analyze as analyze
