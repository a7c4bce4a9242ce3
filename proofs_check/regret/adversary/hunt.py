"""Set the adversary on a filter, then measure what it found on noise that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from firproof.arrays import Floats
from firproof.candidates import Candidate, CandidateError, Command
from firproof.formulations import learners
from firproof.proofs_check.regret.adversary.expectation import Batch, expected_regret
from firproof.proofs_check.regret.adversary.search import Region, worst_case
from firproof.proofs_check.regret.bounds.lemmas import lemma_2b_gaps
from firproof.proofs_check.regret.case import Case
from firproof.proofs_check.regret.intervals import Interval
from firproof.proofs_check.regret.trials import Batched, SeedUse, estimates, generator, is_built_in


@dataclass(frozen=True)
class Effort:
    """A search scores `cases` cases on one batch each, and measures the worst on `batches`."""

    cases: int
    batch: Batch
    batches: int

    @classmethod
    def for_(cls, candidate: Candidate) -> "Effort":
        if isinstance(candidate, Batched):
            return cls(480, Batch(samples=2**14, paths=1024), 96)
        if isinstance(candidate, Command):  # Every path starts the program anew.
            return cls(24, Batch(samples=4000, paths=2), 8)
        return cls(96, Batch(samples=2000, paths=32), 24)


@dataclass(frozen=True)
class Finding:
    """`ratio` is the case's expected regret over its bound.

    `lemma_gap` is the worst for Lemma 2(b) on all of the `paths` run, for the paper's filter only.
    """

    case: Case
    ratio: Interval
    cases: int
    paths: int
    lemma_gap: float
    error: CandidateError | None = None

    @property
    def convicts(self) -> bool:
        return self.ratio.low > 1


class Scorer:
    """Scores cases against one filter, and keeps count of what it ran.

    The bound is the paper's filter's or, if `capped`, the capped filter's.
    """

    def __init__(self, candidate: Candidate, seed: int, capped: bool = False) -> None:
        self._candidate, self._seed, self._capped = candidate, seed, capped
        self.effort = Effort.for_(candidate)
        self._cases, self._paths, self._lemma_gap = 0, 0, 0.0

    def __call__(self, case: Case) -> float:
        """Every case meets the same random numbers, so that neighbours compare fairly."""
        return self._ratio(case, 1, SeedUse.STEERING).mean

    def confirm(self, find: Callable[[], Case]) -> Finding:
        """The best of many scores is partly luck. Fresh noise owes nothing to the search."""
        error = None
        try:
            ratio = self._ratio(find(), self.effort.batches, SeedUse.FRESH)
        except CandidateError as failure:
            ratio, error = Interval(np.nan), failure
        return Finding(self._latest, ratio, self._cases, self._paths, self._lemma_gap, error)

    def _ratio(self, case: Case, batches: int, stream: SeedUse) -> Interval:
        self._latest = case
        self._cases += stream is SeedUse.STEERING
        rng = generator(self._seed, stream)
        regret = expected_regret(self._watched, case, self.effort.batch, batches, rng)
        return regret / case.bound(self._capped)

    def _watched(self, y: Floats, order: int, noise_var: float) -> Floats:
        if is_built_in(self._candidate, capped=False):
            prediction = learners.predictions(y, order)  # One run serves the lemma too.
            got = learners.trace_of(y, prediction, noise_var).estimates
            gaps = lemma_2b_gaps(y, got, order, noise_var, prediction)
            self._lemma_gap = float(gaps.max(initial=self._lemma_gap))
        else:
            got = estimates(self._candidate, y, order, noise_var)
        self._paths += len(y)
        return got


def hunt(
    candidate: Candidate, order: int, region: Region, seed: int, capped: bool = False
) -> Finding:
    with candidate.opened() as opened:
        score = Scorer(opened, seed, capped)
        return score.confirm(lambda: worst_case(score, order, region, score.effort.cases, seed))


def replay(candidate: Candidate, case: Case, seed: int, capped: bool = False) -> Finding:
    """With the seed of the hunt that found the case, this gives the same ratio."""
    with candidate.opened() as opened:
        return Scorer(opened, seed, capped).confirm(lambda: case)
