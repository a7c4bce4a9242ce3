"""Whether a contender kept enough digits on a group of cases."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from firproof.results import Result, Status
from firproof.stability.cases import HUNT
from firproof.stability.digits import MARGIN
from firproof.stability.exhibits import details, tenths
from firproof.stability.measurement import Measurement

# The status of a group is the first of these that any of its cases has.
_PRECEDENCE = (Status.FAILED, Status.INCONCLUSIVE, Status.PASSED, Status.SKIPPED)


def status_of(measured: Measurement, name: str, min_digits: float | None) -> Status:
    """Without `min_digits`, a contender has only to come within `MARGIN` of the digits allowed.

    A hard case excuses fewer than `min_digits`, but not a break. Otherwise raising `min_digits`
    would excuse cases that failed a lower bar.
    """
    if name not in measured.traces:
        return Status.INCONCLUSIVE
    trace, allowed = measured.traces[name], measured.allowed.kept
    if min_digits is None:
        return Status.of(name not in measured.breaks) if allowed > MARGIN else Status.SKIPPED
    if trace.kept >= min_digits:
        return Status.PASSED
    return Status.FAILED if allowed > min_digits or name in measured.breaks else Status.SKIPPED


def verdict(
    id: str, measurements: Sequence[Measurement], name: str, min_digits: float | None
) -> Result:
    """A hunt's case is for its own contender only; the others' are listed but not judged."""

    def room(measured: Measurement) -> float:
        return measured.traces[name].kept - (min_digits or measured.allowed.kept)

    own = [m for m in measurements if name in m.contenders]
    statuses = [status_of(measured, name, min_digits) for measured in own]
    status = min(statuses, key=_PRECEDENCE.index)
    deciding = [m for m, its in zip(own, statuses, strict=True) if its is status]
    if status is Status.INCONCLUSIVE:
        worst = deciding[0]
        why = "it was stopped earlier" if worst.confirmed else "the exact values were not confirmed"
        summary = f"no figure for {worst.case.title}: {why}"
    else:
        worst = min(deciding, key=room)
        summary = _describe(worst, name)
        if hard := statuses.count(Status.SKIPPED):
            summary += f"; {hard} of {len(own)} cases too hard to judge"
    return Result(
        id,
        status,
        summary,
        figures={"judged": name, "cases": [_figures(measured) for measured in measurements]},
        counterexample=_figures(worst) if status is Status.FAILED else None,
        details=details(measurements),
    )


def ungated(id: str, measurements: Sequence[Measurement], name: str) -> Result:
    """The figures of a contender for which no bar was set. Having none at all is not fine."""
    result = verdict(id, measurements, name, None)
    traces = [measured.traces[name] for measured in measurements if name in measured.traces]
    answered = any(not trace.error for trace in traces)
    status = Status.SKIPPED if answered else Status.INCONCLUSIVE
    return replace(result, status=status, counterexample=None)


def _describe(measured: Measurement, name: str) -> str:
    trace = measured.traces[name]
    if trace.error:
        return f"{measured.case.title}: {trace.error}"
    allowed = tenths(measured.allowed.kept)
    return f"{measured.case.title}: keeps {tenths(trace.kept)} digits, {allowed} allowed"


def _figures(measured: Measurement) -> dict[str, object]:
    case = measured.case
    return {
        "case": case.label,
        "precision": case.precision,
        "length": len(case.y),
        "order": case.order,
        "noise_var": case.noise_var,
        "ridge": case.ridge,
        **({"y": case.y.tolist()} if case.sweep == HUNT else {}),
        "allowed": measured.allowed.kept,
        "formulations": {
            name: {
                "digits": trace.kept,
                "worst_index": trace.worst_index,
                "break": asdict(measured.breaks[name]) if name in measured.breaks else None,
            }
            for name, trace in measured.traces.items()
        },
    }
