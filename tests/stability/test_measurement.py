import numpy as np
import pytest

from firproof import fast, reference
from firproof.formulations.correct import FORMULATIONS
from firproof.harness.calling import DirectRunner
from firproof.stability import contenders, measurement
from firproof.stability.cases import Case, Sweeps
from firproof.stability.causes import flaw_in
from firproof.stability.contenders import Ours, Theirs
from firproof.stability.measurement import measure
from firproof.stability.scout import scout

OURS = [Ours(name) for name in FORMULATIONS]


def swept(sweep, label, length=100, order=4):
    (case,) = (c for c in Sweeps(order, 1.0, length, 0).cases(sweep) if c.label == label)
    return case


def spoiled(errors):
    """The lattice, but off by the given shares of the signal's peak at the given samples."""

    def estimate(y, order, noise_var):
        estimates = fast.estimate(y, order, noise_var)
        estimates[list(errors)] += np.abs(y).max() * np.array(list(errors.values()))
        return estimates

    return Theirs(DirectRunner(estimate))


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_digits_are_those_of_the_worst_sample_by_the_reference(precision, monkeypatch):
    monkeypatch.setattr(contenders, "BLOCK", 16)
    case = swept("amplitude", "peak 2^7").rounded(precision)
    exact = np.array(reference.estimate(case.y, 4, case.noise_var, digits=20), float)
    size = [max(*abs(case.y[: t + 1]), *abs(exact[max(t - 3, 0) : t + 1])) for t in range(100)]
    for name, trace in measure(case, OURS).traces.items():
        errors = np.abs(FORMULATIONS[name](case.y, 4, case.noise_var) - exact) / size
        assert trace.kept == pytest.approx(-np.log10(errors.max()))
        assert trace.worst_index == errors.argmax()


def test_single_bad_samples_between_checkpoints_are_found():
    case = swept("length", "long noisy run", length=50_000)
    measured = measure(case, [spoiled({23_457: 1e-9, 41_111: 1e-5})])
    assert measured.traces["candidate"].kept == pytest.approx(5, abs=0.1)
    assert measured.traces["candidate"].worst_index == 41_111
    assert measured.breaks["candidate"] == measurement.Break(23_457, "nothing seen")


def test_a_spike_after_silence_does_not_hide_later_errors():
    measured = measure(swept("burst", "burst 2^15"), [spoiled({99: 1e-5})])
    assert measured.traces["candidate"].kept == pytest.approx(5, abs=0.1)


def test_nan_has_no_digits():
    measured = measure(swept("amplitude", "peak 1"), [spoiled({50: np.nan})])
    assert measured.traces["candidate"].kept == 0
    assert measured.breaks["candidate"] == measurement.Break(50, "not finite at sample 50")


def test_a_bad_algorithm_is_told_from_a_hard_problem():
    loud = measure(swept("amplitude", "peak 2^31"), OURS)
    assert loud.allowed.kept > 12
    assert set(loud.breaks) == {"footnote-3", "lemma-2"}
    assert loud.traces["footnote-3"].kept < 1 < 14 < loud.traces["lattice"].kept
    assert "not definite" in loud.breaks["footnote-3"].cause

    hard = measure(swept("length", "long period 3", length=20_000), [Ours("lattice")])
    assert hard.allowed.kept < hard.traces["lattice"].kept < 12.5
    assert not hard.breaks


def test_an_answer_too_large_for_float32_is_nobodys_fault():
    case = Case("", "", np.array([0, 1e15]), 1, 1e30, 1.0).rounded("float32")
    measured = measure(case, OURS)
    assert measured.allowed.kept == measured.traces["lattice"].kept == 0
    assert not measured.breaks


def test_a_scout_that_is_wrong_at_one_sample_yields_no_figures(monkeypatch):
    def mistaken(case):
        estimates = np.concatenate(list(scout(case)))
        estimates[37] += 1e-12
        yield estimates

    monkeypatch.setattr(measurement, "scout", mistaken)
    measured = measure(swept("amplitude", "peak 1"), OURS)
    assert not measured.confirmed
    assert not measured.traces


@pytest.mark.parametrize(
    ("inverse", "flaw"),
    [
        ([[1e-30, 5e-16], [5e-16, 1]], ""),
        ([[1, 0.5], [0.5001, 1]], "asymmetric"),
        ([[1e-30, 2e-15], [2e-15, 1]], "not definite"),
        ([[0, 0], [0, 1]], "not definite"),
        ([[1, np.inf], [0, 1]], "overflowed"),
    ],
)
def test_flaws_are_seen_at_any_scale(inverse, flaw):
    assert flaw_in(np.array(inverse, float), 1e-6) == flaw
