"""The hypothesis strategies behind our searches, for your own tests."""

from firproof.signals.bounded import bounded_signals
from firproof.signals.noise import NoiseLaw, noise_laws
from firproof.signals.observed import observed_signals

__all__ = ["NoiseLaw", "bounded_signals", "noise_laws", "observed_signals"]
