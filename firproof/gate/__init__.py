"""The gate: is someone's implementation the paper's filter, and if not, why not?"""

from firproof.gate.checks import CHECKS
from firproof.gate.replaying import judge, replay
from firproof.gate.running import check
from firproof.gate.scope import Scope
from firproof.gate.vectors import Vectors

__all__ = ["CHECKS", "Scope", "Vectors", "check", "judge", "replay"]
