"""One case, run through every filter and confirmed by the reference."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from firproof.accuracy.digits import MARGIN, Digits
from firproof.accuracy.measure import Measurement
from firproof.accuracy.scope import DEFAULT_LENGTH, Scope
from firproof.arrays import Floats
from firproof.candidates import Candidate, CandidateError, CandidateStopped, InProcess
from firproof.case import Case
from firproof.formulations.correct import FORMULATIONS, RANK_ONE, rank_one
from firproof.results import Progress, no_progress
from firproof.stability.causes import Asymmetry, asymmetries, cause
from firproof.stability.exact_values import ExactValues
from firproof.stability.sweeps import SweptCase

CANDIDATE, LATTICE, QR = "candidate", "lattice", "qr"

SHORTENED = 20_000
"""Beside a candidate, all of ours but the lattice stop here in a longer run than the default. They
would take most of the time."""

Outputs = Mapping[str, Iterable[Floats]]
"""Filters' estimates, in blocks. Reading them may raise `CandidateError`."""


@dataclass(frozen=True)
class Transcript:
    """A candidate's estimates of a case. Unlike the candidate, it can be sent to a worker."""

    blocks: Sequence[Floats] = ()
    error: CandidateError | None = None

    @classmethod
    def of(cls, candidate: Candidate, case: Case) -> "Transcript":
        try:
            return cls(list(candidate.stream(case)))
        except CandidateError as error:
            candidate.stopped = isinstance(error, CandidateStopped)
            return cls(error=error)

    def __iter__(self) -> Iterator[Floats]:
        if self.error:
            raise self.error
        yield from self.blocks


@dataclass(frozen=True)
class Break:
    """The first sample with over `MARGIN` digits fewer than a stable algorithm keeps."""

    index: int
    cause: str


@dataclass(frozen=True, eq=False)
class Comparison:
    """A name has no measurement if it was stopped earlier, or if the oracle was not confirmed."""

    swept: SweptCase
    names: Sequence[str]
    confirmed: bool
    stable: Digits
    measurements: Mapping[str, Measurement] = field(default_factory=dict)
    breaks: Mapping[str, Break] = field(default_factory=dict)
    asymmetries: Mapping[str, Asymmetry] = field(default_factory=dict)

    @property
    def case(self) -> Case:
        return self.swept.case

    def misses(self, name: str) -> bool:
        """Whether this filter was seen to."""
        return name in self.measurements and not self.measurements[name].held

    def is_shortened(self, name: str) -> bool:
        return name in self.measurements and self.measurements[name].length < len(self.case.y)


def ours(name: str, case: Case, scope: Scope) -> Iterator[Floats]:
    """A formulation's estimates. For fixed point it works in float64, and rounds to counts."""
    if name in RANK_ONE:
        rank_one.expect(len(case.y))
    return map(scope.output, InProcess(FORMULATIONS[name].port_for(case), name).stream(case))


def compare_filters(
    swept: SweptCase, names: Sequence[str], given: Outputs, progress: Progress = no_progress
) -> Comparison:
    """Run our formulations among `names`, and put the outputs that are `given` beside them."""
    case, scope = swept.case, swept.scope
    is_long = len(case.y) > DEFAULT_LENGTH and not swept.sweep.is_recorded
    head = case.head(SHORTENED) if is_long and CANDIDATE in names else case
    has_other_start = case.settings.forgetting < 1 and case.settings.start != "lattice"
    for_lattice = case.with_settings(start="lattice") if has_other_start else case

    # Filters that compute the same thing on the same samples share one run of the oracle.
    runs: dict[Case, dict[str, Iterable[Floats]]] = {case: dict(given)}
    for name in FORMULATIONS.keys() & names - given.keys():
        own = for_lattice if name == LATTICE else head
        runs.setdefault(own, {})[name] = ours(name, own, scope)

    stable: dict[Case, Digits] = {}
    found: dict[str, Measurement] = {}
    breaks: dict[str, Break] = {}
    for own, outputs in runs.items():
        exact = ExactValues(own, outputs, scope, progress)
        progress(f"{swept.title}: reference", 0, 1)
        stable[own], broken = _assess(exact, scope)
        if broken is None:
            return Comparison(swept, names, False, stable[case])
        found, breaks = found | exact.measurements, breaks | broken

    found = {name: found[name] for name in names if name in found}
    breaks = {name: breaks[name] for name in names if name in breaks}
    symmetry = asymmetries(head) if swept.is_steady else {}
    return Comparison(swept, names, True, stable[case], found, breaks, symmetry)


@np.errstate(all="ignore")
def _assess(exact: ExactValues, scope: Scope) -> tuple[Digits, dict[str, Break] | None]:
    """A stable algorithm's digits, and the breaks; or None if the oracle is not confirmed."""
    stable = Digits(np.zeros(1, np.intp), np.full(1, np.nan))
    if not exact.are_finite:
        return stable, None
    # With forgetting, A can be too near to singular for the error bound, and even the reference.
    with suppress(np.linalg.LinAlgError, ArithmeticError):
        stable = exact.stable_digits()
        # The error bound is for floating point, so in counts nothing can be said to break.
        least = -np.inf if scope.is_fixed_point else stable.kept - MARGIN
        firsts = {name: each.digits.first_below(least) for name, each in exact.measurements.items()}
        broken = {name: at for name, at in firsts.items() if at is not None}
        if exact.are_confirmed(broken.values()):
            return stable, {
                name: Break(at, cause(name, exact.measurements[name], at, 10**-least))
                for name, at in broken.items()
            }
    return stable, None
