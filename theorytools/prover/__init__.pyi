from .proofs import Proof as Proof
from .proofs import prove as prove
