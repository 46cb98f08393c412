from .best_constants import BestConstant as BestConstant
from .best_constants import best_constant as best_constant
from .potentials import check_potential as check_potential
from .proofs import Proof as Proof
from .proving import prove as prove
