from .public.combinatorial import maximum_clique as maximum_clique
from .public.combinatorial import minimum_hitting_set as minimum_hitting_set
from .public.linear import linear_program as linear_program
from .public.linear import matrix_game as matrix_game
from .public.linear import separable as separable
