"""`firproof regret`: plan the tasks, run them on any executor, and put the report together."""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from firproof.exhibits import Exhibit
from firproof.harness.candidates import Candidate, CandidateError, Implementation, as_candidate
from firproof.harness.parallel import in_order
from firproof.parameters import InputError, Precision, check_positive, check_precision, check_whole
from firproof.proofs_check.regret import charts, growth
from firproof.proofs_check.regret.adversary import REGIONS
from firproof.proofs_check.regret.bound_checks import bound_result, failure, lemma_result
from firproof.proofs_check.regret.case import MAX_LENGTH, Case, as_signal
from firproof.proofs_check.regret.curves import Curves, Experiment
from firproof.proofs_check.regret.hunt import Finding, hunt, replay
from firproof.proofs_check.regret.intervals import CONFIDENCE
from firproof.proofs_check.regret.lemmas import martingale_results
from firproof.proofs_check.regret.subject import PAPER, Subject
from firproof.results import DEFAULT_SEED, Progress, Report, Result, Status, no_progress
from firproof.signals.noise import NoiseLaw

ADVERSARY_ORDERS = 1, 2, 4, 8
MAX_TRIALS = 10**9
# Unless told otherwise, a recording is heard through noise with this share of its power: 10 dB.
NOISE_SHARE = 0.1


def study(
    candidate: Candidate | Implementation | None = None,
    *,
    signal: ArrayLike | None = None,
    noise_var: float | None = None,
    order: int = growth.ORDER,
    samples: int = growth.SAMPLES,
    trials: int = growth.TRIALS,
    precision: Precision = "float64",
    seed: int = DEFAULT_SEED,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Regret curves, the growth test and the adversary, for a candidate or the paper's filter.

    A clean `signal` is cut or repeated to `samples`. The executor never changes the report.
    """
    check_whole("trials", trials, 2, MAX_TRIALS)
    subject = _subject(candidate, precision, seed)
    main = Experiment(subject, _main_case(signal, noise_var, order, samples), trials, seed)
    controls, slopes = _fixed_experiments(seed) if subject is PAPER else ([], [])
    experiments = [main, *controls, *slopes]
    hunts = [
        partial(hunt, subject, d, region, seed) for d in ADVERSARY_ORDERS for region in REGIONS
    ]

    tasks: Iterable[Callable[[], Any]] = chain(
        *(experiment.tasks() for experiment in experiments), hunts
    )
    total = sum(len(experiment.starts) for experiment in experiments) + len(hunts)
    title = f"Regret of {subject.name}"
    with closing(_run(tasks, total, executor, progress)) as outcomes:
        try:
            curves = [Curves(each, islice(outcomes, len(each.starts))) for each in experiments]
        except CandidateError as error:
            return Report(title, [failure("regret-growth", error)], seed)
        findings: list[Finding] = list(outcomes)

    results = [growth.growth_result("regret-growth", curves[0], steady=signal is None)]
    if subject is PAPER and signal is not None:
        summary = f"on a recording this filter sets its own allowance; {results[0].summary}"
        results = [replace(results[0], status=Status.SKIPPED, summary=summary)]
    results += map(growth.control_result, (control.subject for control in controls), curves[1:])
    results += map(growth.slope_result, curves[1 + len(controls) :])
    results += _adversary_results(subject, findings, seed)
    if subject is PAPER:
        results += martingale_results(seed)
    else:
        results.append(Result("regret-martingale", Status.SKIPPED, "it needs the filter's weights"))

    draw = charts.curve_table, charts.curve_plot, charts.bound_plot, charts.concentration_plot
    exhibits: list[Exhibit] = [
        *(chart(curves[0]) for chart in draw),
        charts.findings_table(findings),
    ]
    scope = (
        f"{trials:,} trials of {'the recording' if signal is not None else 'sin 0.3t'} at order "
        f"{order} ({main.case}). Intervals are {CONFIDENCE:.2%}. Growth on one signal and a search "
        "are evidence, not proof. --json saves the worst cases for --replay."
    )
    if subject is not PAPER:
        scope += " A pass trusts the candidate to be causal and to keep to that order."
    return Report(title, results, seed, scope, exhibits)


def replay_cases(
    cases: Sequence[Case],
    candidate: Candidate | Implementation | None = None,
    *,
    precision: Precision = "float64",
    seed: int = DEFAULT_SEED,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Measure the regret of a candidate, or of the paper's filter, on these cases."""
    if not cases:
        raise InputError("cases is empty")
    subject = _subject(candidate, precision, seed)
    tasks = [partial(replay, subject, case, seed) for case in cases]
    findings = list(_run(tasks, len(tasks), executor, progress))
    results = _adversary_results(subject, findings, seed)
    title = f"Regret of {subject.name} on saved cases"
    return Report(title, results, seed, "these cases only.", [charts.findings_table(findings)])


def _subject(
    candidate: Candidate | Implementation | None, precision: Precision, seed: int
) -> Subject:
    check_whole("seed", seed, 0)
    check_precision(precision)
    if candidate is None:
        if precision != "float64":
            raise InputError("precision describes a candidate, and none was given")
        return PAPER
    described = as_candidate(candidate)
    return Subject(described.name, described, precision)


def _main_case(signal: ArrayLike | None, noise_var: float | None, order: int, samples: int) -> Case:
    check_whole("samples", samples, 1, MAX_LENGTH)
    if signal is None:
        if noise_var is not None:
            raise InputError("noise_var goes with a signal: the built-in one has its own noise")
        return growth.tone(order, samples)
    x = np.resize(as_signal(signal), samples)
    if noise_var is None:
        if not x.any():
            raise InputError("the signal is silent, so noise_var must be given")
        noise_var = NOISE_SHARE * float(np.mean(x**2))
    check_positive("noise_var", noise_var)
    return Case(order, x, NoiseLaw("uniform", math.sqrt(3 * noise_var)))


def _fixed_experiments(seed: int) -> tuple[list[Experiment], list[Experiment]]:
    tone = growth.tone()
    return (
        [Experiment(control, tone, growth.TRIALS, seed) for control in growth.CONTROLS],
        [Experiment(PAPER, case, trials, seed) for case, trials in growth.slope_cases().items()],
    )


def _adversary_results(subject: Subject, findings: Sequence[Finding], seed: int) -> list[Result]:
    results = [
        bound_result(f"regret-bound-d{d}", subject, [f for f in findings if f.case.order == d])
        for d in sorted({finding.case.order for finding in findings})
    ]
    if subject is PAPER:
        return [*results, lemma_result("regret-lemma-2b", findings, seed)]
    failures = sum(finding.error is not None for finding in findings)
    summary = f"{failures or 'none'} of the adversary's runs ended in a crash or a divergence"
    return [*results, Result("regret-finite", Status.of(not failures), summary)]


def _run(
    tasks: Iterable[Callable[[], Any]], total: int, executor: Executor | None, progress: Progress
) -> Generator[Any, None, None]:
    progress("regret trials and searches", 0, total)
    for done, outcome in enumerate(in_order(tasks, executor), 1):
        progress("regret trials and searches", done, total)
        yield outcome
