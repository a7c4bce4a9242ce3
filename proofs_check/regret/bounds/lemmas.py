"""Lemma 1 and Lemma 2(b), tested on running filters."""

from collections.abc import Callable
from functools import partial

import numpy as np

from firproof.arrays import Floats
from firproof.fast.job import Prediction
from firproof.formulations import learners
from firproof.formulations.correct import FORMULATIONS, Formulation
from firproof.formulations.learners import Trace
from firproof.proofs_check.regret.adversary.expectation import all_paths
from firproof.proofs_check.regret.hindsight import filtered, grams, squared_norm
from firproof.results import Result, Status
from firproof.signals.noise import NoiseLaw

Tracer = Callable[[Floats, int, float], Trace]

# Both lemmas are tested as identities, relative to the size of their terms. This leaves rounding a
# factor of a hundred or more, and the controls miss by a factor of a thousand or more.
TOLERANCE = 1e-9

MARTINGALE_ORDERS = 1, 2, 4
MARTINGALE_LENGTH = 7
# Symmetry or a constant N² could hide a wrong term, and these laws have one of the two each.
MARTINGALE_LAWS = NoiseLaw("skewed", 1.5, 0.3), NoiseLaw("sparse", 2.0, 0.4)


def lemma_2b_gaps(
    y: Floats, estimates: Floats, order: int, noise_var: float, prediction: Prediction | None = None
) -> Floats:
    """How far the two sides of Lemma 2(b) are apart on each path, relative to their size.

    The u here is w_n, from a fresh solve. It minimises L_n, so the lemma holds for all u if it
    holds for this one, and for this one it is an equality. `prediction` is the paper's filter's,
    if that is known already.
    """
    n = y.shape[-1]
    error, energy, conversion = prediction or learners.predictions(y, order)
    shrink = 1 + noise_var * np.arange(n)
    losses = squared_norm(y - estimates) + 2 * noise_var * (1 - shrink / energy).sum(axis=-1)

    # (w_{t−1} − w_t)ᵀA_t(w_{t−1} − w_t), from 1/F(t) = (A_t⁻¹)₁₁ and q = 𝐘_tᵀA_{t−1}⁻¹𝐘_t.
    added = conversion * error**2
    q = 1 / conversion - 1 + error**2 / energy
    moves = shrink * added / energy * (shrink * q - 2 * noise_var) + noise_var**2
    moves = (moves / (energy + added)).sum(axis=-1)

    sums = grams(y, order, [n])[:, 0]
    moment = sums[..., :1] - n * noise_var * np.eye(order, 1)
    u = np.linalg.solve(sums + np.eye(order), moment)[..., 0]
    fixed = squared_norm(u) + squared_norm(y - filtered(u, y)) + 2 * n * noise_var * u[:, 0]

    size = np.abs(losses) + np.abs(fixed) + moves + n * noise_var
    gaps: Floats = np.abs(losses - fixed - moves) / size
    return gaps


def martingale_results(seed: int) -> list[Result]:
    """Lemma 1 on every formulation, and on a filter that breaks its hypothesis."""
    x = np.random.default_rng(seed).uniform(-1, 1, MARTINGALE_LENGTH)
    drifts = {name: largest_drift(partial(stepped, form), x) for name, form in FORMULATIONS.items()}
    worst, peeking = np.max(list(drifts.values())), largest_drift(learners.peeking_trace, x)
    return [
        Result(
            "regret-martingale",
            Status.of(worst <= TOLERANCE),
            f"Lemma 1's drift is {worst:.1g} in {len(drifts)} formulations, after every past of "
            f"up to {len(x) - 1} samples; up to {TOLERANCE:g} would pass",
            figures={"drift": drifts, "tolerance": TOLERANCE},
        ),
        Result(
            "regret-martingale-control",
            Status.of(peeking > TOLERANCE),
            f"a filter that peeks at w_t must drift by over {TOLERANCE:g}, and gives {peeking:.2g}",
            figures={"drift": peeking},
        ),
    ]


def largest_drift(tracer: Tracer, x: Floats) -> float:
    """The largest mean that a step of Lemma 1's martingale has, given the past, in units of σ².

    Every path of the noise is run, so these means are exact and no statistics is needed.
    """
    drifts = []
    for law in MARTINGALE_LAWS:
        y, chances = x + all_paths(law, len(x)).noise, list(law.atoms.values())
        for order in MARTINGALE_ORDERS:
            estimates, gains = tracer(y, order, law.variance)
            losses = (y - estimates) ** 2 + 2 * law.variance * gains
            steps = (x - estimates) ** 2 - (losses - law.variance)
            # One axis for each sample of noise, so that a mean over N_t is a mean over axis t.
            tree = steps.T.reshape(len(x), *[len(chances)] * len(x))
            for t, step in enumerate(tree):
                drifts.append(np.abs(np.average(step, t, chances)).max() / law.variance)
    return float(np.max(drifts))


def stepped(formulation: Formulation, y: Floats, order: int, noise_var: float) -> Trace:
    stream = formulation.stream(order, noise_var, batch=(len(y),))
    trace = Trace(np.empty(y.shape), np.empty(y.shape))
    for t in range(y.shape[1]):
        trace.gains[:, t] = stream.weights[:, 0]
        trace.estimates[:, t] = stream.process(y[:, t : t + 1])[:, 0]
    return trace
