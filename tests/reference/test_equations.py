from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firproof.reference import equations
from firproof.reference.linear import dot, plus, solve

Y = [Fraction(value) for value in (1, 2, -1, 3, 0, 2)]
HALF = Fraction(1, 2)

rationals = st.fractions(-5, 5, max_denominator=4)
signals = st.lists(rationals, min_size=1, max_size=7)


@pytest.mark.parametrize("route", [equations.by_solving, equations.by_recursion])
def test_known_estimates(route):
    assert route(Y, 2, HALF) == list(map(Fraction, "0 1/2 1/2 27/14 -27/103 382/247".split()))  # noqa: SIM905


def test_known_weights():
    *_, last = equations.states(Y, 3, HALF)
    assert [1529 * tap for tap in last.weights] == [1035, -30, 334]


@given(signals, st.integers(1, 4), rationals.map(abs), st.integers(1, 3))
def test_the_two_routes_are_equal(y, order, noise_var, ridge):
    arguments = y, order, noise_var, ridge
    assert equations.by_solving(*arguments) == equations.by_recursion(*arguments)


@given(signals, st.lists(rationals, min_size=1, max_size=3), st.integers(1, 3))
def test_the_loss_rises_from_the_weights_by_the_quadratic_form(y, step, ridge):
    *_, last = equations.states(y, len(step), HALF, ridge)
    least, moved = (
        equations.cumulative_loss(u, y, HALF, ridge)
        for u in (last.weights, plus(last.weights, 1, step))
    )
    assert moved - least == dot(step, [dot(row, step) for row in last.gram])


@given(st.lists(rationals, min_size=1, max_size=4), st.lists(rationals, min_size=1, max_size=5))
def test_the_expected_loss_is_the_mean_over_every_noise_path(x, u):
    total = 0
    for noise in product((-2, 2), repeat=len(x)):
        y = plus(x, 1, noise)
        total += sum(
            (x[t] - dot(u, equations.window(y, t + 1, len(u)))) ** 2 for t in range(len(x))
        )
    assert equations.expected_loss(u, x, Fraction(4)) == total / 2 ** len(x)


@given(signals, st.lists(rationals, min_size=1, max_size=4), rationals.map(abs))
def test_the_best_filter_in_hindsight_is_a_stationary_point(x, step, noise_var):
    best = equations.best_in_hindsight(x, len(step), noise_var)
    up, down = (equations.expected_loss(plus(best, sign, step), x, noise_var) for sign in (1, -1))
    assert up == down >= equations.expected_loss(best, x, noise_var)


def test_a_tiny_matrix_is_not_mistaken_for_a_singular_one():
    tiny = Fraction(1, 10**400)
    assert solve([[2 * tiny, tiny], [tiny, 2 * tiny]], [4 * tiny, 5 * tiny]) == [1, 2]
