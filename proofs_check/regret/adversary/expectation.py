"""The expected regret of one case: exact when the noise has few paths, and otherwise sampled."""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from firproof.arrays import Floats
from firproof.candidates import Implementation
from firproof.proofs_check.regret.case import Case
from firproof.proofs_check.regret.hindsight import best_filters, filtered, squared_norm
from firproof.proofs_check.regret.intervals import Interval, Moments
from firproof.signals.noise import NoiseLaw


class Paths(NamedTuple):
    """Noise as [path, time], and the probability that each path stands for."""

    noise: Floats
    weights: Floats


@dataclass(frozen=True)
class Batch:
    """The most that one sample of paths holds, though it is never empty."""

    samples: int
    paths: int

    def paths_of(self, length: int) -> int:
        return max(1, min(self.paths, self.samples // length))


def expected_regret(
    estimate: Implementation, case: Case, batch: Batch, batches: int, rng: np.random.Generator
) -> Interval:
    """From independent batches, or from every path if that costs no more.

    A single sampled batch says nothing of its own error, so its margin is infinite.
    """
    n, values = len(case.signal), len(case.noise.atoms)
    count = batch.paths_of(n)
    if values and n <= math.log(count * batches, values):
        return Interval(mean_regret(estimate, case, all_paths(case.noise, n)))
    tally = Moments(1)
    for _ in range(batches):
        paths = stratified_paths(case.noise, n, count, rng)
        tally.add(np.array([mean_regret(estimate, case, paths)]))
    return tally.interval([1])


def mean_regret(estimate: Implementation, case: Case, paths: Paths) -> float:
    """The filter and the comparator see the same noise."""
    x, y = case.signal, case.signal + paths.noise
    comparator = filtered(best_filters(case, [len(x)])[0], y)
    estimates = estimate(y, case.order, case.noise.variance)
    regrets = squared_norm(x - estimates) - squared_norm(x - comparator)
    return float((paths.weights * regrets).sum())


def all_paths(law: NoiseLaw, length: int) -> Paths:
    """Every path that the noise can take, with the last sample changing fastest."""
    paths = np.array(list(itertools.product(law.atoms.items(), repeat=length)))
    return Paths(paths[..., 0], paths[..., 1].prod(axis=1))


def stratified_paths(law: NoiseLaw, length: int, count: int, rng: np.random.Generator) -> Paths:
    """An unbiased sample, with one path for each stratum of the wait for the first rare value.

    The worst cases owe their regret to a long wait, which plain sampling meets too seldom to
    measure. So the strata narrow as the wait grows.
    """
    edges = np.linspace(0, 1, count + 1) ** 2
    weights = np.diff(edges)
    tails = edges[1:] - weights * rng.random(count)
    waits = (np.log(tails) / math.log1p(-law.chance)).clip(max=length).astype(np.intp)
    u, (ended,) = rng.random((count, length)), np.nonzero(waits < length)
    u[ended, waits[ended]] *= law.chance
    start = u[:, : waits.max()]
    is_waiting = np.arange(start.shape[1]) < waits[:, None]
    np.copyto(start, law.chance + (1 - law.chance) * start, where=is_waiting)
    return Paths(law.from_uniform(u), weights)
