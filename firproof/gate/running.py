"""Taking a candidate through checks."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field, replace
from itertools import product

from firproof.accuracy.checkpoints import Unconfirmed
from firproof.accuracy.recording import Recording, Signal, recording_of
from firproof.accuracy.scope import SampleType, Scope
from firproof.accuracy.start import with_start
from firproof.candidates import (
    Candidate,
    CandidateStopped,
    Implementation,
    as_candidate,
)
from firproof.gate.checks.catalogue import Check, chosen, select
from firproof.gate.checks.formula_cases import DEFAULT_EXAMPLES, Inputs
from firproof.gate.checks.range_cases import EXAMPLES_PER_SCENE, RangeCases
from firproof.gate.checks.trials import AGREES, Failure, attempt
from firproof.gate.checks.vector import Vector
from firproof.gate.checks.worked_out import LONGEST_HELD, ExactRange, exact_range, vectors_of
from firproof.gate.diagnosis import explanation
from firproof.gate.diagnosis.limits import Ladder
from firproof.gate.diagnosis.mistakes import diagnose_failure
from firproof.gate.diagnosis.shrinking import shrink
from firproof.gate.diagnosis.snippet import snippet
from firproof.gate.range_checks import out_of_reach, over_range
from firproof.gate.summary import report
from firproof.parameters import InputError, Start
from firproof.results import DEFAULT_SEED, Progress, Report, Result, Status, no_progress


def check(
    candidate: Candidate | Implementation,
    *,
    precision: SampleType = "float64",
    denoiser: bool = False,
    ridge: float = 1.0,
    capped: bool = False,
    forgetting: float = 1.0,
    start: Start | None = None,
    orders: Iterable[int] | str | None = None,
    max_length: int | None = None,
    max_amplitude: float | None = None,
    min_digits: float | None = None,
    max_error: float | None = None,
    signal: Signal | None = None,
    noise_var: float | None = None,
    counts: bool = False,
    seed: int = DEFAULT_SEED,
    examples: int = DEFAULT_EXAMPLES,
    only: Iterable[str] = (),
    expected_failures: Mapping[str, str] | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Check that a port is the filter, and that it works over all of its declared range.

    Args:
        candidate: A function `(y, order, noise_var)`, or a class `(order, noise_var)` with a
            method `process(chunk)`. It runs in this process.
        precision: The type of its samples: "float64", "float32", "int16" or "int32".
        denoiser: It is the denoiser, in floating point, and `order` is the denoiser's. The next
            four options describe the paper's filter, and are then refused.
        ridge: The δ built into it. The paper's is 1.
        capped: It is the capped filter.
        forgetting: Its forgetting factor, from 0.9 to 1.
        start: With forgetting, "identity" or "lattice"; by default either, held consistently.
        orders: Those that it takes, as a list or as "1-8,16"; by default 1 to 64.
        max_length: The most samples that it takes, which are run in full; by default 135,000.
        max_amplitude: The largest size of a sample; by default 32,768.
        min_digits: The digits that every estimate must keep over that range; by default 3.
        max_error: Or the error that it may have, in the samples' units; for integers, 1 count.
        signal: A recording to judge it on too: an array, or the path of a file.
        noise_var: The variance of the recording's noise.
        counts: Read an integer audio file as its raw counts. An integer precision implies it.
        seed: Picks the scenes and the inputs that hypothesis draws.
        examples: How many inputs hypothesis draws, and ten times how many scenes.
        only: The ids of the checks to run; by default, all.
        expected_failures: The reason for each check, by its id, that is known to fail.
        executor: Where the cases are worked out, ahead of their turn. The candidate never runs
            there, so it need not be able to run twice at once.
        progress: Called with a label, the steps done and the steps in all.

    Returns:
        A report, which is true only if the port passed. Its `answer` says what to do if not.

    Raises:
        InputError: An option is out of range.

    Example:
        >>> from firproof import fast
        >>> bool(check(fast.Filter, only=["start-up", "chunks"]))
        True
    """
    scope = Scope.declared(
        precision,
        ridge,
        orders,
        max_length,
        max_amplitude,
        min_digits=min_digits,
        max_error=max_error,
        capped=capped,
        forgetting=forgetting,
        start=start,
        denoiser=denoiser,
    )
    inputs = Inputs(scope, seed, examples)
    recording = recording_of(signal, noise_var, counts, scope)
    checks, reasons = chosen(only, recording is not None), checked_reasons(expected_failures)
    with as_candidate(candidate).opened() as opened:
        scope, start_seen = with_start(scope, opened)
        gate = _Gate(opened, replace(inputs, scope=scope), recording, progress)
        if executor is not None:
            gate.prepare(checks, executor)
        results = in_turn(checks, gate.run, opened, reasons, progress)
    return report(opened.name, scope, checks, results, reasons, start=start_seen, seed=seed)


@dataclass
class _Gate:
    """One run. It `advises` until a check shows that the port is not the formula."""

    candidate: Candidate
    inputs: Inputs
    recording: Recording | None
    progress: Progress
    advises: bool = True
    vectors: dict[str, Future[Sequence[Vector]]] = field(default_factory=dict)
    ranges: dict[str, Future[ExactRange]] = field(default_factory=dict)

    @property
    def range_cases(self) -> RangeCases:
        drawn = math.ceil(self.inputs.examples / EXAMPLES_PER_SCENE)
        return RangeCases(self.inputs.scope, self.inputs.seed, self.recording, drawn)

    def prepare(self, checks: Sequence[Check], executor: Executor) -> None:
        scope, scenes = self.inputs.scope, replace(self.range_cases, recording=None)
        # The cases of every order take longest, and the port would be left waiting for them.
        for check in sorted(checks, key=lambda check: check.id != "orders"):
            if (kind := check.over_range) is None:
                if not check.skip_reason(self.candidate):
                    self.vectors[check.id] = executor.submit(vectors_of, check.id, self.inputs)
                continue
            is_long = kind.is_recording or (kind.is_full_length and scope.length > LONGEST_HELD)
            if not (is_long or out_of_reach(kind, self.candidate, scope)):
                self.ranges[check.id] = executor.submit(exact_range, check.id, scenes)

    def run(self, check: Check) -> Result:
        scope = self.inputs.scope
        if check.over_range:
            ladder = Ladder(self.candidate, self.range_cases, self.progress, self._passes_under)
            # A port that is not the formula is run only to its first miss, which is no wait.
            is_awaited = self.advises and check.id in self.ranges
            exact = self.ranges.pop(check.id).result() if is_awaited else {}
            return over_range(check, ladder, exact, advise=self.advises)
        result = try_vectors(check, self._vectors(check), self.candidate, scope, shrinks=True)
        # In fixed point, an error that no mistake explains may be one of range even here.
        is_excused = scope.is_fixed_point and not result.figures.get("mistake")
        self.advises &= result.ok or is_excused or not check.judges_estimates
        return result

    def _vectors(self, check: Check) -> Sequence[Vector]:
        if check.id in self.vectors:
            return self.vectors[check.id].result()
        return () if check.skip_reason(self.candidate) else check.cases(self.inputs)

    def _passes_under(self, scope: Scope) -> bool:
        """Every check, whichever were asked for."""
        inputs = replace(self.inputs, scope=scope)
        limited = replace(self, inputs=inputs, advises=False, vectors={}, ranges={})
        try:
            return all(limited.run(check).ok for check in chosen((), self.recording is not None))
        except Unconfirmed:
            return False


def checked_reasons(expected_failures: Mapping[str, str] | None) -> Mapping[str, str]:
    if not isinstance(reasons := expected_failures or {}, Mapping):
        raise InputError("expected_failures must map the id of each check to a reason")
    select(reasons)
    for name, reason in reasons.items():
        if not isinstance(reason, str) or not reason.strip():
            raise InputError(f"the expected failure of {name} needs a reason")
    return reasons


def in_turn(
    checks: Sequence[Check],
    run: Callable[[Check], Result],
    candidate: Candidate,
    reasons: Mapping[str, str],
    progress: Progress,
) -> list[Result]:
    """Once the candidate has hung, the rest are inconclusive, unless that was expected."""
    results, stopped_in = [], None
    for done, check in enumerate(checks):
        progress(check.id, done, len(checks))
        if stopped_in:
            summary = f"not run: the candidate was stopped in {stopped_in}"
            results.append(Result(check.id, Status.INCONCLUSIVE, summary))
            continue
        try:
            results.append(run(check))
        except Unconfirmed as error:
            results.append(Result(check.id, Status.INCONCLUSIVE, str(error)))
        if candidate.stopped and check.id not in reasons:
            stopped_in = check.id
        candidate.stopped = False
    return results


def try_vectors(
    check: Check, vectors: Sequence[Vector], candidate: Candidate, scope: Scope, *, shrinks: bool
) -> Result:
    if reason := check.skip_reason(candidate):
        return Result(check.id, Status.SKIPPED, reason)
    if not vectors:
        return Result(check.id, Status.SKIPPED, "no case in this scope could fail")
    worst = 0.0
    for vector, trial in product(vectors, check.trials):
        if isinstance(outcome := attempt(trial, candidate, vector), Failure):
            candidate.stopped = isinstance(outcome.outcome, CandidateStopped)
            mistake = diagnose_failure(outcome, candidate, scope) if trial is AGREES else None
            if shrinks:  # Stored vectors are the user's word, and stay as they are.
                outcome = shrink(outcome, candidate, scope)
                if trial is AGREES and outcome.index is not None:
                    outcome.case.checkpoints(outcome.index).confirm(scope)
            return explanation.failed(
                check, outcome, mistake, snippet(outcome, check.id, candidate)
            )
        worst = max(worst, outcome)
    return explanation.passed(check, vectors, worst)
