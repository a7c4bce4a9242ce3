"""Expected values for long runs at high orders, where the oracle's order² would be too slow.

This is the square-root (QR) lattice in float64: each stage is two Givens rotations of errors that
are normalised by their angle. It has no code and no update in common with `fast`, so a fault there
cannot hide. With forgetting it runs on y_t·λ^(−t/2), which gives the lattice's start.
"""

import math
from collections.abc import Iterator

import numpy as np

from firproof.arrays import Floats
from firproof.case import BLOCK, Case

_LARGEST_WEIGHT = 1e20
# Of the ridge. In a long silence the energies would fade to 0, and all later values be lost.
_LEAST_ENERGY = 1e-100


def estimate_blocks(case: Case) -> Iterator[Floats]:
    settings = case.settings
    stages = np.tile([settings.ridge, settings.ridge, 0.0], (case.order, 1))
    delayed, shrinkage, peak = np.zeros(case.order), settings.ridge, 0.0
    for y in _pieces(case):
        weights = settings.forgetting ** -np.arange(1.0, len(y) + 1)
        with np.errstate(all="ignore"):
            error, energy = _rotate(y * np.sqrt(weights), stages, delayed)
            shrinkages = _running(shrinkage, settings.noise_var * weights)
            gain, prediction = shrinkages[:-1] / energy, y - error / np.sqrt(weights)
            if settings.capped:
                peaks = np.maximum.accumulate(np.append(peak, np.abs(y)))
                gain, prediction = gain.clip(max=1), prediction.clip(-peaks[:-1], peaks[:-1])
                peak = peaks[-1]
                estimates = y - gain * (y - prediction)
            else:
                estimates = y - gain * error / np.sqrt(weights)
        stages /= weights[-1]
        stages[:, :2] = stages[:, :2].clip(min=_LEAST_ENERGY * settings.ridge)
        delayed /= math.sqrt(weights[-1])
        shrinkage = shrinkages[-1] / weights[-1]
        yield estimates


def _rotate(y: Floats, stages: Floats, delayed: Floats) -> tuple[Floats, Floats]:
    """The last stage's a priori error and its energy before each sample. It advances the state."""
    f, b, cosines = y, y, np.ones(len(y))
    late, sums = np.empty(len(y)), np.empty((3, len(y) + 1))
    (F, B, D), roots = sums, np.empty((2, len(y) + 1))
    root_F, root_B = roots
    for m, totals in enumerate(stages[:-1]):
        late[0], late[1:], delayed[m] = delayed[m], b[:-1], b[-1]
        sums[:, 0], F[1:], B[1:], D[1:] = totals, f * f, late * late, f * late
        stages[m] = sums.cumsum(axis=1, out=sums)[:, -1]
        np.sqrt(sums[:2], out=roots)
        b = (root_F[:-1] * late - D[:-1] / root_F[:-1] * f) / root_F[1:]
        f = (root_B[:-1] * f - D[:-1] / root_B[:-1] * late) / root_B[1:]
        cosines *= root_B[:-1] / root_B[1:]
    energy = _running(stages[-1, 0], f * f)
    stages[-1, 0] = energy[-1]
    return f / cosines, energy[:-1]


def _running(total: float, terms: Floats) -> Floats:
    """`total` before the first term and after each one."""
    return np.cumsum(np.concatenate(([total], terms)))


def _pieces(case: Case) -> Iterator[Floats]:
    rate = -math.log(case.settings.forgetting)
    step = int(math.log(_LARGEST_WEIGHT) / rate) if rate else BLOCK
    for block in case.blocks():
        yield from np.split(block.astype(np.float64), range(step, len(block), step))
