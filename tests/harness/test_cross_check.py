import numpy as np
import pytest

from firproof import fast, reference
from firproof.harness import cross_check
from firproof.harness.comparison import Case, compare, verdict
from firproof.harness.yardstick import MAX_RATIO
from firproof.results import Status
from firproof.signals.families import FAMILIES

AGAINST_THE_REFERENCE = [
    cross_check.families,
    cross_check.drawn,
    cross_check.long_runs,
    cross_check.recordings,
]


@pytest.mark.parametrize("check", [*AGAINST_THE_REFERENCE, cross_check.chunking])
def test_a_filter_that_is_wrong_in_the_ninth_digit_fails(check, monkeypatch):
    right = fast.estimate
    monkeypatch.setattr(fast, "estimate", lambda *a, **k: right(*a, **k) * (1 + 1e-9))
    assert check(0).status is Status.FAILED


def test_a_drawn_failure_is_shrunk(monkeypatch):
    right = fast.estimate
    monkeypatch.setattr(fast, "estimate", lambda y, d, v, ridge: right(y, d, v, ridge=1.0001))
    assert len(cross_check.drawn(0).counterexample["y"]) <= 3


def test_a_reference_route_that_is_wrong_in_the_fortieth_digit_fails(monkeypatch):
    right = reference.estimate_at
    monkeypatch.setattr(reference, "estimate_at", lambda *a: right(*a, digits=40))
    assert cross_check.reference_routes(0).status is Status.FAILED


def test_a_comparison_that_accepts_anything_is_inconclusive(monkeypatch):
    monkeypatch.setattr(cross_check, "_agree", lambda *_: True)
    assert cross_check.reference_routes(0).status is Status.INCONCLUSIVE


def test_the_control_is_rejected_at_every_magnitude():
    cases = [case for case in cross_check.family_cases(0) if case.order <= 3]
    telling = {c.name.split()[-1] for c in cases if compare(c, 40).rejects_control}
    assert telling == {f"{size:g}" for size in cross_check.MAGNITUDES}


def test_silence_shows_nothing():
    result = verdict("id", "silence", [compare(Case("zeros", np.zeros(9), 2, 1.0), 9)])
    assert result.status is Status.INCONCLUSIVE


@pytest.mark.parametrize("family", ["constant", "tone", "periodic"])
def test_the_tail_of_ten_million_samples(family):
    y = FAMILIES[family](10**7, np.random.default_rng(0))
    found = compare(Case(family, y, 3, 0.01), 4)
    assert found.ratio <= MAX_RATIO
    assert found.rejects_control
