"""The filter at every sample, worked to about 30 digits, and the reference's word for it.

The reference is too slow for each sample of a long run, and evenly spread checkpoints would miss
the worst one. The oracle is Gram–Schmidt on the windows, and shares no arithmetic with `fast`.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from firproof import reference
from firproof.accuracy.double_double import Doubled
from firproof.arrays import Floats
from firproof.case import Case
from firproof.results import Progress, no_progress

# Values in a block of windows: enough to repay a call of numpy, with the temporaries in cache.
BLOCK_VALUES = 2**15
_LARGEST_WEIGHT = 1e20


def exact_at(case: Case, indices: ArrayLike, progress: Progress = no_progress) -> Floats:
    """The reference's estimates at a few samples, rounded to float64."""
    at = np.asarray(indices).tolist()
    exact = reference.estimate_at(case.y, at, **vars(case.settings), digits=20, progress=progress)
    return np.array(exact, np.float64)


def estimates(case: Case) -> Floats:
    """Every estimate, rounded to float64."""
    return np.concatenate([np.empty(0), *estimate_blocks(case)])


def estimate_blocks(case: Case) -> Iterator[Floats]:
    """Forgetting is done by weighting a block's samples up, and its sums down at its end."""
    order, settings, one = case.order, case.settings, Doubled.of(1)
    step = min(max(256, BLOCK_VALUES // order), max(len(case.y), 1))
    if forgets := settings.forgetting < 1:
        step = min(step, int(math.log(_LARGEST_WEIGHT) / -math.log(settings.forgetting)))
        weights = (one / Doubled.of(settings.forgetting)).powers(max(step, order))
    else:
        weights = Doubled.of(np.ones(max(step, order)))
    # The taps are taken oldest first, so what is left once the others are projected out is the
    # newest's. Row k of the factor starts with the ridge of the tap of that age.
    totals = [Doubled.of(settings.ridge * np.eye(1, order - k)[0]) for k in range(order)]
    for k in range(order - 1) if settings.start == "lattice" else ():
        totals[k] *= weights[order - 2 - k]
    shrinkage, peak = Doubled.of(settings.ridge), 0.0
    for start in range(0, len(case.y), step):
        errors = windows = Doubled.of(case.windows(start, start + step).T[::-1].copy())
        y = windows[-1]
        conversion = weights[: len(y.high)]
        with np.errstate(all="ignore"):
            shrinkages = shrinkage.running_sums(conversion * Doubled.of(settings.noise_var))
            fade = one / conversion[-1] if forgets else one
            for k in range(order):
                f = errors[0]
                sums = totals[k].running_sums(conversion * f * errors)
                totals[k], energy = sums[:, -1] * fade if forgets else sums[:, -1], sums[0]
                if k < order - 1:
                    errors = errors[1:] - f / energy[:-1] * sums[1:, :-1]
                    conversion = conversion * energy[:-1] / energy[1:]
            gain = shrinkages[:-1] / energy[:-1]
            shrinkage = shrinkages[-1] * fade if forgets else shrinkages[-1]
            if settings.capped:
                peaks = np.maximum.accumulate(np.append(peak, np.abs(y.high)))
                peak, reach = peaks[-1], Doubled.of(peaks[:-1])
                gain, f = gain.lesser(one), f.greater(y - reach).lesser(y + reach)
            estimates = y - gain * f
        yield estimates.high
