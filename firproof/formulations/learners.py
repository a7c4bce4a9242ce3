"""The paper's filter, the capped one, and neighbours that learn badly or cheat, each in one way.

The neighbours are the controls of the regret tests. Time is the last axis of `y` and any other
axes are independent trials, so each also serves as a candidate.
"""

from typing import Any, NamedTuple

import numpy as np

from firproof.arrays import Floats
from firproof.fast import stage
from firproof.fast.job import Prediction
from firproof.fast.lattice import Lattice

# The best filter in hindsight lies well inside this box.
_LARGEST_TAP = 2.0


class Trace(NamedTuple):
    """x̂_t, and the weight that it gave Y_t. With these two, ℓ_t is known."""

    estimates: Floats
    gains: Floats


def paper(y: Floats, order: int, noise_var: float, ridge: float = 1.0) -> Floats:
    """The paper's filter."""
    return _by_lattice(y, order, noise_var, ridge)


def paper_trace(y: Floats, order: int, noise_var: float) -> Trace:
    return trace_of(y, predictions(y, order), noise_var)


def trace_of(y: Floats, prediction: Prediction, noise_var: float) -> Trace:
    """The paper's filter, from its `predictions` of y."""
    error, energy, _ = prediction
    shrink = stage.shrinkage(np.arange(y.shape[-1], dtype=float), noise_var, 1.0)
    return Trace(stage.denoised(y, error, energy, shrink), 1 - shrink / energy)


def capped(y: Floats, order: int, noise_var: float) -> Floats:
    """The capped filter: its gain is at most 1, and its prediction within the samples' range."""
    return _by_lattice(y, order, noise_var, capped=True)


def capped_trace(y: Floats, order: int, noise_var: float) -> Trace:
    return Trace(capped(y, order, noise_var), paper_trace(y, order, noise_var).gains.clip(min=0))


def peeking_trace(y: Floats, order: int, noise_var: float) -> Trace:
    """w_t in place of w_{t−1}: the weights have seen the sample that they filter."""
    error, energy, conversion = predictions(y, order)
    energy = energy + conversion * error**2
    shrink = stage.shrinkage(np.arange(y.shape[-1]) + 1, noise_var, 1.0)
    return Trace(stage.denoised(y, conversion * error, energy, shrink), 1 - shrink / energy)


def predictions(y: Floats, order: int) -> Prediction:
    """f(t), F(t−1) and γ(t) of the paper's filter, each in the shape of y."""
    trials = _trials(y)
    values = Lattice(order, 1.0, len(trials)).predict(trials, [order])
    return Prediction(*(each.reshape(y.shape) for each in values))


def identity(y: Floats, order: int, noise_var: float) -> Floats:
    """Returns its input."""
    return y


def identity_trace(y: Floats, order: int, noise_var: float) -> Trace:
    return Trace(y, np.ones(y.shape))


def uncorrected(y: Floats, order: int, noise_var: float) -> Floats:
    """(4) without c, which learns to copy the noise."""
    return paper(y, order, 0.0)


def misjudged(y: Floats, order: int, noise_var: float, factor: float = 1.2) -> Floats:
    """The paper's filter, told a wrong variance."""
    return paper(y, order, factor * noise_var)


def forgetting(y: Floats, order: int, noise_var: float, factor: float = 0.999) -> Floats:
    """The paper's filter with a past that fades by `factor` at each sample."""
    return _by_lattice(y, order, noise_var, forgetting=factor)


def gradient_steps(y: Floats, order: int, noise_var: float) -> Floats:
    """Steps of 1/√t down the gradient of ℓ_t, kept in a box. Its regret grows as √n."""
    trials = _trials(y)
    padded = np.pad(trials.T, [(order - 1, 0), (0, 0)])
    weights = np.zeros((order, len(trials)))  # Oldest tap first, as in `padded`.
    estimates = np.empty(trials.T.shape)
    for t in range(len(estimates)):
        window, step = padded[t : t + order], 2 / (t + 1) ** 0.5
        estimates[t] = (weights * window).sum(axis=0)
        weights -= step * (estimates[t] - window[-1]) * window
        weights[-1] -= step * noise_var
        weights.clip(-_LARGEST_TAP, _LARGEST_TAP, out=weights)
    return estimates.T.reshape(y.shape)


def extra_taps(y: Floats, order: int, noise_var: float) -> Floats:
    """`forgetting` with twice the taps, whose gain on a tone hides that its regret is linear."""
    return forgetting(y, 2 * order, noise_var)


def looks_ahead(y: Floats, order: int, noise_var: float, start: int = 0) -> Floats:
    """The paper's filter with a thousandth of the next sample added, from index `start` on."""
    estimates = paper(y, order, noise_var)
    estimates[..., start:-1] += 1e-3 * y[..., start + 1 :]
    return estimates


def normalised(y: Floats, order: int, noise_var: float) -> Floats:
    """The paper's filter with the whole signal's power, future included, as its ridge."""
    rows = [paper(row, order, noise_var, float(np.mean(row**2)) or 1.0) for row in _trials(y)]
    return np.reshape(rows, y.shape)


def _by_lattice(
    y: Floats, order: int, noise_var: float, ridge: float = 1.0, **variant: Any
) -> Floats:
    trials = _trials(y)
    lattice = Lattice(order, ridge, len(trials), **variant)
    return lattice.estimate(trials, noise_var).reshape(y.shape)


def _trials(y: Floats) -> Floats:
    return np.atleast_2d(y) if y.ndim < 3 else y.reshape(-1, y.shape[-1])
