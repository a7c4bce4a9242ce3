from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial

import numpy as np
import pytest

import firproof
from firproof import fast, gate
from firproof.accuracy import oracle
from firproof.formulations.correct import FORMULATIONS
from firproof.formulations.faults import FAULTS, ONLY_IN_FLOAT64
from firproof.formulations.faults.steps import solved
from firproof.gate.checks.catalogue import chosen, select
from firproof.gate.checks.formula_cases import Inputs
from firproof.gate.checks.tolerance import make_vector
from firproof.parallel import process_pool
from firproof.report import to_json

CHECKS = chosen((), has_recording=False)
PRECISIONS = ["float64", "float32"]


def statuses(report):
    return {result.id: result.status for result in report.results}


@pytest.mark.parametrize(
    ("name", "precision"),
    [(n, p) for p in PRECISIONS for n in FAULTS if p == "float64" or n not in ONLY_IN_FLOAT64],
)
def test_every_fault_is_caught(name, precision):
    check = partial(firproof.check, FAULTS[name].implementation, precision=precision)
    results = (check(only=[each.id]).results[0] for each in CHECKS)
    failure = next(result for result in results if result.status == "failed")
    assert "raised" not in failure.summary


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("name", FORMULATIONS)
def test_no_correct_formulation_fails(name, precision):
    """benchmarks/gate_ports.py adds 49 seeds, the range, and the long runs of the slow loops."""
    only = {check.id for check in CHECKS if not check.over_range}
    if name in ("footnote-3", "lemma-2"):
        only.remove("long-run")
    assert firproof.check(FORMULATIONS[name], precision=precision, only=only)


def test_a_port_whose_rounding_grows_in_step_with_time_passes_the_long_run():
    def drifting(y, order, noise_var):
        return fast.estimate(y, order, noise_var) * (1 + 2.0**-55 * np.arange(len(y)))

    assert firproof.check(drifting, only=["long-run"])


def test_an_update_that_rounds_its_triangles_differently_passes():
    def lopsided(y, order, noise_var):
        inverse, moment, window = np.eye(order, dtype=y.dtype), *np.zeros((2, order), y.dtype)
        estimates = []
        for sample in y:
            window = np.r_[sample, window[:-1]]
            gain = inverse @ window
            estimates.append(inverse @ moment @ window)
            inverse = inverse - np.outer(gain / (1 + window @ gain), gain)
            moment = moment + sample * window
            moment[0] -= noise_var
        return estimates

    for precision in PRECISIONS:
        assert firproof.check(lopsided, precision=precision, only=["magnitudes", "drawn"])


def test_samples_too_faint_to_move_a_float32_sum_are_no_reason_to_fail():
    y = 2.3e-4 * np.random.default_rng(0).choice([-1.0, 1.0], 20_000)
    case = make_vector("", y, 1, 0.25, gate.Scope("float32"))
    assert case.ratios(FORMULATIONS["solve"](case.y, 1, 0.25)).max() < 1


def test_a_long_silence_is_no_reason_to_fail_the_recursion_on_the_weights():
    """It takes the same step at every zero, and the roundings do not cancel."""
    case = make_vector("", np.r_[np.zeros(12_000), 1, 1], 1, 0.1, gate.Scope("float32"))
    assert case.ratios(FORMULATIONS["lemma-2"](case.y, 1, case.noise_var)).max() < 0.5


@pytest.mark.parametrize("orders", [None, [8]])
def test_saturation_at_16_bits_is_caught_above_order_1(orders):
    def saturating(y, order, noise_var):
        return fast.estimate(y.clip(-32768, 32767) if order > 1 else y, order, noise_var)

    assert not firproof.check(saturating, orders=orders, max_amplitude=1e5, only=["magnitudes"])


def test_saturation_of_the_older_taps_alone_is_caught():
    def saturated(windows):
        return np.c_[windows[:, 0], windows[:, 1:].clip(-32768, 32767)]

    assert not firproof.check(
        partial(solved, window=saturated), max_amplitude=1e5, orders=[4], only=["range"]
    )


@pytest.mark.parametrize("spoilt", [2, 19, 44, 52, 60, 64])
def test_a_fault_at_any_one_order_is_caught(spoilt):
    def port(y, order, noise_var):
        return fast.estimate(y, order - (order == spoilt), noise_var)

    cases = select(["orders"])[0].cases(Inputs(gate.Scope()))
    assert [c.order for c in cases if not c.accepts(port(c.y, c.order, c.noise_var))] == [spoilt]


@pytest.mark.parametrize("id", [check.id for check in CHECKS if check.judges_estimates])
@pytest.mark.parametrize("trivial", [lambda y, *_: y, lambda y, *_: 0 * y], ids=["echo", "zeros"])
def test_each_check_of_the_estimates_rejects_trivial_output(id, trivial):
    assert statuses(firproof.check(trivial, precision="float32", orders=[1, 4], only=[id])) == {
        id: "failed"
    }


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("removes-mean", "causality"),
        ("keeps-filter", "fresh-state"),
        ("overwrites-input", "input-unchanged"),
        ("resets-on-empty-chunk", "chunks"),
        ("shares-state", "interleaved"),
    ],
)
def test_a_check_of_behaviour_fails_for_its_own_reason_alone(name, id):
    assert statuses(firproof.check(FAULTS[name].implementation, only=[id])) == {id: "failed"}
    assert firproof.check(partial(fast.Filter, ridge=2), only=[id])


def test_a_run_that_checked_nothing_is_no_pass():
    report = firproof.check(fast.estimate, only=["chunks", "interleaved", "quiet"])
    assert set(statuses(report).values()) == {"skipped"}
    assert not report


def test_a_port_is_called_only_inside_its_declared_scope():
    calls = []

    def port(y, order, noise_var):
        calls.append((y.dtype, order, len(y), float(np.abs(y).max(initial=0))))
        return fast.estimate(y, order, noise_var, ridge=0.01) * (1 + (len(y) > 40))

    declared = {"ridge": 0.01, "orders": "3,5", "max_length": 50, "max_amplitude": 0.1}
    report = firproof.check(port, precision="float32", examples=10, **declared)
    dtypes, orders, lengths, peaks = zip(*calls, strict=True)
    assert (set(dtypes), set(orders), max(lengths)) == ({np.dtype("float32")}, {3, 5}, 50)
    assert 0.099 < max(peaks) <= 0.1
    assert (statuses(report)["start-up"], statuses(report)["long-run"]) == ("passed", "failed")
    assert "float32, ridge 0.01, orders 3,5, up to 50 samples with a peak of 0.1" in report.scope


def test_the_seed_alone_decides_what_is_drawn():
    def drawn(seed):
        return [case.y.tolist() for case in Inputs(gate.Scope(), seed, 15).drawn() if case]

    assert drawn(1) == drawn(1) != drawn(2)


def test_an_expected_failure_is_reported_and_is_an_error_once_it_passes():
    options = {"only": ["start-up", "orders"], "expected_failures": {"orders": "fixed buffer"}}
    known = firproof.check(FAULTS["32-tap-buffer"].implementation, **options)
    assert known.ok
    assert known.results[1].status == "expected-failure"
    assert "fixed buffer" in known.results[1].summary
    mended = firproof.check(fast.estimate, **options)
    assert not mended.ok
    assert "remove the declaration" in mended.results[1].summary


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"precision": "float16"}, "precision"),
        ({"ridge": 0}, "ridge"),
        ({"ridge": 1e-20, "precision": "float32"}, "ridge"),
        ({"orders": []}, "orders"),
        ({"orders": 4}, "orders"),
        ({"orders": "8-2"}, "orders"),
        ({"orders": "1-99999999999"}, "orders"),
        ({"max_length": 1}, "max_length"),
        ({"max_amplitude": np.nan}, "max_amplitude"),
        ({"max_amplitude": 40000, "precision": "int16"}, "max_amplitude"),
        ({"min_digits": 0}, "min_digits"),
        ({"max_error": -1}, "max_error"),
        ({"forgetting": 0.5}, "forgetting"),
        ({"start": "zero"}, "start"),
        ({"signal": [1, 2, 3]}, "noise_var"),
        ({"noise_var": 1}, "signal"),
        ({"signal": [[1, 2]] * 9, "noise_var": 1}, "shape"),
        ({"signal": [1, 2, 3], "noise_var": 1e4}, "units differ"),
        ({"signal": [1, 2, 3], "noise_var": 1, "max_amplitude": 2}, "outside"),
        ({"signal": [1, 2.5], "noise_var": 1, "precision": "int16"}, "int16 counts"),
        ({"examples": 0}, "examples"),
        ({"only": ["order"]}, "no check 'order'"),
        ({"expected_failures": {"order": "why"}}, "no check 'order'"),
        ({"expected_failures": {"orders": ""}}, "needs a reason"),
    ],
)
def test_bad_options_are_refused_by_name(options, named):
    with pytest.raises(firproof.InputError, match=named):
        firproof.check(fast.estimate, **options)


def mutes_at_the_rail(y, order, noise_var):
    """It is the formula, and fails only the range."""
    return np.where(np.abs(y) == 2**15, 0, fast.estimate(y, order, noise_var))


@pytest.mark.parametrize(
    "port", [fast.Filter, FAULTS["stale-weights"].implementation, mutes_at_the_rail]
)
def test_workers_change_no_result(port):
    scope = {"orders": [1, 3], "max_length": 300, "examples": 10}
    with process_pool(2) as executor:
        shared = firproof.check(port, executor=executor, **scope)
    assert to_json(shared) == to_json(firproof.check(port, **scope))


@pytest.mark.parametrize("pool", [nullcontext, ThreadPoolExecutor])
def test_a_range_that_the_reference_does_not_confirm_is_inconclusive(pool, monkeypatch):
    right = oracle.exact_at
    monkeypatch.setattr(oracle, "exact_at", lambda *given: 1.01 * right(*given))
    with pool() as executor:
        report = firproof.check(
            fast.estimate, orders=[2], max_length=300, only=["endurance"], executor=executor
        )
    assert statuses(report) == {"endurance": "inconclusive"}
