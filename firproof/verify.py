"""The main job: the cross-check, the audit and the regret search as one report."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from firproof.arrays import Floats
from firproof.case import Case
from firproof.crosscheck import denoiser, filters
from firproof.crosscheck.comparison import compare, result_of
from firproof.exhibits import Table
from firproof.fast.cancellation import SteepJump
from firproof.fast.engines import too_little_for_numba
from firproof.fast.validation import as_samples
from firproof.orders import HIGHEST_ORDER
from firproof.parallel import in_order, with_progress
from firproof.parameters import InputError, Settings, check_noise_var, check_whole
from firproof.proofs_check.claims import Audit
from firproof.proofs_check.claims.rendering.findings import answer_on_the_paper
from firproof.proofs_check.regret import verify_tasks
from firproof.results import (
    DEFAULT_SEED,
    Part,
    Progress,
    Reasons,
    Report,
    Result,
    Sentence,
    Status,
    no_progress,
)

SCOPE = (
    "A refuted claim is a finding about the paper, and passes when that verdict is the expected "
    "one. Only results marked proved are proofs; the rest is evidence from the cases that ran."
)

# A user's recording is not ours to choose, so it need only show up a coarser error than our cases.
RECORDING_CONTROL_ERROR = 1e-3
_FEWEST_CHECKPOINTS = 8
_RECORDING_EFFORT = 10**7  # in the units of `exact_solve`: about a second

PARTS = {
    "filters": "the fast filter and its variants, against the arbitrary-precision reference",
    "denoiser": "the denoiser against its own reference",
    "paper": "each claim of the paper, by proof or by counterexample",
    "regret": "a search for signals and noise that break the regret bounds",
}


class VerifyReason(Reasons):
    ALL_AGREE = "The filters agree with their references, and no search broke a regret bound."
    ACCURATE = "The fast filter is as accurate on this recording as rounding allows."
    TO_CLEAN_IT = "To clean the recording, use firproof denoise."
    OUR_FAULT = "{check} failed, which is a fault in firproof: please report it, with --json."
    UNDECIDED = "Nothing failed, but {check} is inconclusive: {summary}."


def verify(
    *, seed: int = DEFAULT_SEED, executor: Executor | None = None, progress: Progress = no_progress
) -> Report:
    """Cross-check the filters, audit the paper and attack its regret bound: `firproof verify`.

    Args:
        seed: Picks the random inputs.
        executor: Where the parts run; by default here, one by one. It never changes the report.
        progress: Called with a label, the steps done and the steps in all.

    Returns:
        A report, which is true only if every check held.
    """
    checks: list[Callable[[], Report]] = [
        *(partial(_one, "filters", check, seed) for check in filters.CHECKS),
        partial(_several, "denoiser", partial(denoiser.cross_check, seed)),
        *(partial(_several, "regret", task) for task in verify_tasks(seed)),
    ]
    audit = Audit((), seed)
    tasks = [*checks, *audit.tasks]  # The audit's shrink, so they keep all workers busy to the end.
    returned = list(with_progress(in_order(tasks, executor), len(tasks), "verifying", progress))
    paper = _at_a_glance(audit.report(returned[len(checks) :]))
    done = [*returned[: len(checks)], paper]
    done.sort(key=lambda report: list(PARTS).index(report.title))
    results = [result for report in done for result in report.results]
    parts = [
        Part(name, subject, [r.id for each in done if each.title == name for r in each.results])
        for name, subject in PARTS.items()
    ]
    answer = _what_went_wrong(results) or [
        VerifyReason.ALL_AGREE.says(),
        *answer_on_the_paper(paper.results),
    ]
    return Report("firproof verify", results, seed, SCOPE, paper.findings, parts=parts).answered(
        answer
    )


def verify_recording(
    name: str,
    channels: Floats,
    order: int,
    noise_var: float,
    *,
    capped: bool = False,
    progress: Progress = no_progress,
) -> Report:
    """The cross-check on each row of `channels`: at every sample, or checkpoints if it is long."""
    check_whole("order", order, 1, HIGHEST_ORDER)
    check_noise_var(noise_var)
    if not as_samples(channels, name).size:
        raise InputError(f"{name} holds no samples")
    exact_solve = order**3 + 30 * order**2 + 600
    checkpoints = max(_RECORDING_EFFORT // (exact_solve * len(channels)), _FEWEST_CHECKPOINTS)
    results = []
    for number, y in enumerate(channels, start=1):
        case = Case(f"channel {number}", y, Settings(order, noise_var, capped=capped))
        found = compare(case, checkpoints, control_error=RECORDING_CONTROL_ERROR, progress=progress)
        if found.refused is not None:
            raise InputError(f"{name}, channel {number}: {SteepJump(found.refused)}")
        judged = "all" if found.judged == len(y) else f"{found.judged:,} checkpoints in"
        results.append(result_of(f"channel-{number}", f"{judged} {len(y):,} samples", [found]))
    scope = (
        f"The fast {'capped ' if capped else ''}filter against the reference on {name}, at order "
        f"{order} with noise variance {noise_var:g}. This is about rounding, not about how well "
        "the filter denoises."
    )
    answer = _what_went_wrong(results) or [
        VerifyReason.ACCURATE.says(),
        VerifyReason.TO_CLEAN_IT.says(),
    ]
    return Report("firproof verify", results, scope=scope).answered(answer)


def _what_went_wrong(results: Sequence[Result]) -> list[Sentence]:
    for result in results:
        if result.status is Status.FAILED:
            return [VerifyReason.OUR_FAULT.says(check=result.id)]
    for result in results:
        if not result.ok:
            return [VerifyReason.UNDECIDED.says(check=result.id, summary=result.summary)]
    return []


@too_little_for_numba()
def _one(part: str, check: Callable[[int], Result], seed: int) -> Report:
    return Report(part, [check(seed)])


@too_little_for_numba()
def _several(part: str, task: Callable[[], Sequence[Result]]) -> Report:
    return Report(part, task())


def _at_a_glance(report: Report) -> Report:
    """The audit as a part of this report. Its tables are left to `firproof audit`."""
    findings = [shown for shown in report.findings if not isinstance(shown, Table)]
    return replace(report, title="paper", findings=findings)
