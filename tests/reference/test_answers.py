import decimal
import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from firproof import InputError, reference
from firproof.reference import certified, equations
from firproof.reference.precision import confirmed, exact, rounded
from firproof.reference.sums import states_at

HUGE = Fraction(2**600)

wild_floats = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-2, 2).map(float)
numbers = wild_floats | st.integers() | st.fractions(max_denominator=9)


def assert_digits(got, truth, digits=50):
    for value, true in zip(got, truth, strict=True):
        assert isinstance(value, mpmath.mpf)
        assert abs(exact(value) - true) * 10**digits <= abs(true)


@given(
    st.lists(numbers, max_size=6),
    st.integers(1, 3),
    numbers.map(abs),
    st.sampled_from([1, 1e-30, Fraction(7, 3)]),
    st.sampled_from([1, 50, 120]),
)
# With too few digits to start from, two runs agree on a wrong answer to each of these.
@example([0, -1, HUGE], 3, HUGE, HUGE**-2, 5)
@example([-1, HUGE + HUGE**-2, 1, HUGE**-2], 3, HUGE**-2, HUGE, 5)
@example([-1, -HUGE, 2, 2 * HUGE**2], 3, 1 / HUGE, 1 / HUGE, 5)
@example([0, 1, 0, 1], 2, HUGE, 1 / HUGE, 5)
@example([1, -HUGE, -1], 3, 0, HUGE**-2, 5)
@example([0, 1 / HUGE + HUGE**-2, 2, 1 / HUGE], 3, 0, HUGE**-2, 5)
# An estimate that is too small for any rounded run.
@example([HUGE**-2, 1], 3, 0, 3 * HUGE**2, 120)
def test_every_digit_asked_for_is_right(y, order, noise_var, ridge, digits):
    problem = [exact(v) for v in y], order, exact(noise_var), exact(ridge)
    truth, options = equations.by_solving(*problem), {"ridge": ridge, "digits": digits}
    for route in "solve", "recursion":
        assert_digits(
            reference.estimate(y, order, noise_var, route=route, **options), truth, digits
        )
    assert_digits(
        reference.estimate_at(y, range(len(y)), order, noise_var, **options), truth, digits
    )
    *_, last = equations.states(*problem)
    assert_digits(reference.weights(y, order, noise_var, **options), last.weights, digits)


@given(
    st.lists(numbers, min_size=1, max_size=6),
    st.integers(1, 3),
    numbers.map(abs),
    st.sampled_from([1, 1e-30, Fraction(7, 3), 10**9]),
    st.integers(1, 30),
)
def test_the_enclosure_holds_the_weights_however_few_its_digits(y, order, noise_var, ridge, digits):
    y, problem = [exact(v) for v in y], (order, exact(noise_var), exact(ridge))
    (state,) = states_at(np.array(y, object), [len(y)], *problem)
    numerators, radius, denominator = certified.enclose_weights(state, exact(ridge), digits)
    *_, last = equations.states(y, *problem)
    for numerator, weight in zip(numerators, last.weights, strict=True):
        assert abs(numerator - weight * denominator) <= radius


@pytest.mark.parametrize("capped", [False, True])
@pytest.mark.parametrize("tap", range(2))
def test_a_wrong_guess_at_the_weights_never_reaches_the_answer(monkeypatch, tap, capped):
    guess = certified._guess

    def wrong(state, digits):
        numerators, denominator = guess(state, digits)
        numerators[tap] += denominator // 10**48
        return numerators, denominator

    monkeypatch.setattr(certified, "_guess", wrong)
    y = [Fraction(v) for v in (1, 2, -1, 3, 0, 2)]
    truth = equations.by_solving(y, 2, Fraction(1, 2), capped=capped)
    assert_digits(reference.estimate_at(y, range(6), 2, 0.5, capped=capped), truth)


def test_the_callers_decimal_context_is_neither_read_nor_changed():
    with decimal.localcontext(prec=2, Emax=3, traps=[decimal.Inexact], flags=[]) as context:
        got = reference.estimate_at([1, 2, -1, 3], [3], 2, 0.5)
        assert not any(context.flags.values())
    assert_digits(got, [Fraction(27, 14)])


@pytest.mark.parametrize("nudge", [0, Fraction(1, 10**300)])
def test_an_answer_that_cancels_to_nothing_or_nearly(nudge):
    y = [Fraction(1, 3), Fraction(1, 7), Fraction(2, 7)]
    w = list(equations.states(y, 2, Fraction(1, 11)))[-1].weights
    y.append(-w[1] * y[-1] / w[0] + nudge)
    assert_digits(reference.estimate(y, 2, Fraction(1, 11))[-1:], [w[0] * nudge])
    assert_digits(reference.estimate_at(y, [3], 2, Fraction(1, 11)), [w[0] * nudge])


@pytest.mark.parametrize(
    "y",
    [
        [2**53 + 1, 0.5, 3],
        [-(2**53) - 1, 0.5, 3],
        np.array([2**63 - 1, -(2**63), 3]),
        np.array([-(2**53) - 1, 1, 3]),
        np.array([2**64 - 1, 1, 3], np.uint64),
        np.array([-32768, 32767, 3], np.int16),
        np.array([0.1, 0.2, 3], np.float32),
        np.array([1, 2, 9], np.longdouble) / 3,
        [mpmath.mpf("-0.1", dps=80), 2, 3],
    ],
)
def test_samples_are_taken_exactly(y):
    truth = equations.by_solving([exact(v) for v in y], 2, Fraction(1))
    assert_digits(reference.estimate(y, 2, 1), truth)
    assert_digits(reference.estimate_at(y, [2, 1, 2], 2, 1), [truth[2], truth[1], truth[2]])


def test_an_empty_array_of_integers_has_no_estimates():
    assert reference.estimate(np.empty(0, int), 2, 1) == []


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int64, np.uint64])
def test_numpy_integers_do_not_wrap_around(kind):
    y = [1, 2, -1, 3] * 70
    for call in (
        lambda order, digits: reference.estimate(y[:5], order, 1, digits=digits),
        lambda order, digits: reference.estimate_at(y, [0, 270], order, 1, digits=digits),
        lambda order, digits: reference.weights(y, order, 1, digits=digits),
        lambda order, digits: reference.best_in_hindsight(y, order, 1, digits=digits),
        lambda _, digits: reference.cumulative_loss([0.1], y, 1, digits=digits),
    ):
        assert call(kind(2), kind(127)) == call(2, 127)


def test_the_default_ridge_is_the_paper_s():
    y, half = [1, 2, -1, 3, 0, 2], Fraction(1, 2)
    assert_digits(reference.weights(y, 3, half), [Fraction(w, 1529) for w in (1035, -30, 334)])
    assert reference.cumulative_loss([2], [], 0) == equations.cumulative_loss([2], [], 0) == 4


def test_sums_are_exact_whatever_the_gap_between_two_samples():
    for gap in range(90):
        with np.errstate(all="raise"):
            (state,) = states_at(np.array([2.0**gap, 1, 3.0**-670]), [3], 1, 0, 0)
            (pair,) = states_at(np.array([2.0**gap, 1]), [2], 1, 0, 0)
        two, three = (Fraction(each.moment[0], each.denominator) for each in (pair, state))
        assert two == 4**gap + 1 == three - exact(3.0**-670) ** 2


def test_sums_over_many_blocks_are_exact_even_with_every_bit_set():
    rng = np.random.default_rng(0)
    y = np.r_[
        np.full(17_000, 1 - 2.0**-53), rng.normal(size=500) * 2.0 ** rng.integers(-99, 99, 500)
    ]
    whole = [int(exact(value) * 2**200) for value in y]
    for t, state in zip([17_000, 17_500], states_at(y, [17_000, 17_500], 2, 3, 5), strict=True):
        now, late = whole[:t], [0, *whole[: t - 1]]
        sums = [
            [Fraction(sum(map(int.__mul__, u, v)), 4**200) for v in (now, late)]
            for u in (now, late)
        ]
        *gram, moment = (
            [Fraction(entry, state.denominator) for entry in row]
            for row in (*state.gram, state.moment)
        )
        assert gram == [[sums[0][0] + 5, sums[0][1]], [sums[1][0], sums[1][1] + 5]]
        assert moment == [sums[0][0] - 3 * t, sums[0][1]]


def test_the_precision_rises_until_two_runs_agree():
    def cancelling(field):
        third = field(Fraction(1, 3))
        return [(third + 10**70) - 10**70 + (third * 10**300 - field(Fraction(10**300 - 1, 3)))]

    assert_digits(confirmed(cancelling, 50, lost_digits=10), [Fraction(2, 3)])
    with pytest.raises(ArithmeticError, match="could not confirm"):
        confirmed(lambda field: [field(Fraction(1)).context.eps], 5)


@pytest.mark.parametrize("lost", range(0, 70, 3))
def test_every_value_must_agree_and_to_every_digit(lost):
    def cancelling(field):
        third = field(Fraction(1, 3))
        return [third, 10**lost - (third + 10**lost)]

    assert_digits(confirmed(cancelling, 40), [Fraction(1, 3), Fraction(-1, 3)], 40)


def test_answers_keep_a_digit_to_spare():
    """Without one, a value just above a power of two could be off by more than is promised."""
    value = 1 + Fraction(1, 3 * 10**3)
    for digits in range(1, 60):
        got = [rounded(value, digits), *confirmed(lambda field: [field(value)], digits)]
        assert_digits(got, [value, value], digits + 1)


def test_the_global_precision_is_neither_read_nor_changed():
    with mpmath.workdps(3):
        got = reference.estimate([1, 2, -1, 3], 2, 0.5)
        assert mpmath.mp.dps == 3
    assert_digits(got[-1:], [Fraction(27, 14)])


def test_an_answer_can_be_pickled():
    pickled = pickle.dumps(reference.estimate([1, 2, -1, 3], 2, 0.5))
    with mpmath.workdps(60):  # From 1.4, mpmath rounds what it unpickles to its global precision.
        assert_digits(pickle.loads(pickled)[-1:], [Fraction(27, 14)])


def test_the_best_filter_and_the_loss():
    assert_digits(reference.best_in_hindsight([1, 1], 3, 1), [Fraction(3, 7), Fraction(2, 7), 0])
    # ‖u‖²·3 + (1 − 1/2)² + (2 − 1 − 2)² + 2·(2·(1/2)·(1/3))
    loss = reference.cumulative_loss([0.5, 2], [1, 2], Fraction(1, 3), ridge=3)
    assert_digits([loss], [Fraction(51, 4) + Fraction(5, 4) + Fraction(2, 3)])


@given(
    st.lists(st.integers(-3, 3), max_size=6),
    st.lists(st.integers(-3, 3), min_size=1, max_size=4),
    st.integers(0, 2),
)
def test_the_summed_routes_equal_the_definitions(y, u, noise_var):
    field = list(map(Fraction, y))
    best = equations.best_in_hindsight(field, len(u), Fraction(noise_var))
    assert_digits(reference.best_in_hindsight(y, len(u), noise_var), best)
    loss = equations.cumulative_loss(u, field, noise_var, 3)
    assert_digits([reference.cumulative_loss(u, y, noise_var, ridge=3)], [loss])


def test_progress_counts_the_checkpoints():
    calls = []
    reference.estimate_at([1, 2, 3], [2, 0], 1, 1, progress=lambda *call: calls.append(call[1:]))
    assert calls == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"y": [1, np.nan]}, r"y\[1\] .* is nan"),
        ({"y": np.array([1, 2, -np.inf])}, r"y\[2\] .* is -inf"),
        ({"y": [1, 2j]}, r"y\[1\] must be a real"),
        ({"y": np.ones(2, complex)}, "complex"),
        ({"y": np.ma.masked_equal([1, 2], 2)}, "masked"),
        ({"y": [[1, 2]]}, "one-dimensional"),
        ({"y": [[1, 2], np.ones((2, 2))]}, "one-dimensional"),
        ({"order": 0}, "order"),
        ({"noise_var": -1}, "noise_var"),
        ({"ridge": 0}, "ridge"),
        ({"digits": 0}, "digits"),
        ({"route": "guess"}, "route"),
        ({"route": ["solve"]}, "route"),
    ],
)
def test_bad_input_is_named(change, cause):
    with pytest.raises(InputError, match=cause):
        reference.estimate(**{"y": [1, 2], "order": 2, "noise_var": 1, **change})


@pytest.mark.parametrize("indices", [[-1], [2], [0.5], 1])
def test_indices_outside_the_signal_or_a_list_are_refused(indices):
    with pytest.raises(InputError, match="indices"):
        reference.estimate_at([1, 2], indices, 2, 1)
