"""The values that a port of the denoiser is held to, and the reference's word for them.

They come from the loop in float64, which `export` also prints, so a fault in the loop would pass
in the header. The reference shares only the constants. It cannot skip to a checkpoint, since each
estimate feeds the next, so it confirms every sample of a case's start.
"""

from collections.abc import Iterator

import numpy as np

from firproof.accuracy.digits import DENOISER_DIGITS, stretches
from firproof.accuracy.error_bound import ratios
from firproof.arrays import Floats
from firproof.case import Case
from firproof.denoiser import Denoiser, reference

EFFORT = 20_000
"""What the reference may spend on one case, in the units of `effort`: under half a second."""

# At low orders, the reference's time goes to the parts that every order has.
_FIXED_EFFORT = 32


def estimate_blocks(case: Case) -> Iterator[Floats]:
    return map(Denoiser(case.noise_var, order=case.order).process, case.blocks())


def confirmable(case: Case) -> Case:
    """As much of its start as the reference has the time for."""
    return case.head(EFFORT // (case.order**2 + _FIXED_EFFORT))


def effort(case: Case) -> int:
    return len(case.y) * (case.order**2 + _FIXED_EFFORT)


def is_confirmed(case: Case) -> bool:
    """Whether the loop is within a quarter of the finest tolerance, at every sample."""
    if not (len(case.y) and case.noise_var):  # The reference works in units of σ.
        return all(map(np.array_equal, estimate_blocks(case), case.blocks()))
    exact = np.array(reference.denoise(case.y[:], case.noise_var, case.order), np.float64)
    for start, _, estimates, level, _ in stretches(case, estimate_blocks(case)):
        tolerance = 10.0**-DENOISER_DIGITS * level
        if np.any(ratios(estimates, exact[start : start + len(level)], tolerance) > 1 / 4):
            return False
    return True
