"""The equations' answers for real inputs, each correct to the digits asked for."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from mpmath import mpf

from firproof.parameters import (
    InputError,
    Start,
    check_choice,
    check_filter,
    check_variant,
    check_whole,
)
from firproof.reference import equations
from firproof.reference.certified import Enclosure, enclose_weights
from firproof.reference.equations import State
from firproof.reference.exact_input import exact_samples
from firproof.reference.forgetting import fading_states_at
from firproof.reference.linear import Number, Vector, diagonal, dot, plus, solve
from firproof.reference.precision import GUARD_DIGITS, Field, confirmed, exact, rounded
from firproof.reference.sums import WholeState, exact_window, peaks_at, states_at, whole_numbers
from firproof.results import Progress, no_progress

MAX_DIGITS = 100_000

Route = Literal["solve", "recursion"]
_ROUTES = {"solve": equations.by_solving, "recursion": equations.by_recursion}


def estimate(
    y: Any,
    order: int,
    noise_var: Number,
    *,
    ridge: Number = 1,
    capped: bool = False,
    forgetting: Number = 1,
    start: Start = "identity",
    digits: int = 50,
    route: Route = "solve",
) -> list[mpf]:
    """Denoise `y` with the paper's filter, in arbitrary precision at O(order³) a sample.

    Args:
        y: One row of floats, integers, fractions or `mpf` values, taken exactly.
        order: The number of taps.
        noise_var: The noise's variance σ², taken exactly.
        ridge: The δ in A₀ = δI. The paper's is 1.
        capped: Cap the gain at 1, and clip the prediction to the largest sample so far.
        forgetting: A factor λ ≤ 1 by which the sums shrink at each sample. The paper's is 1.
        start: With forgetting, "identity" is A₀ = δI, and "lattice" δ·diag(1, λ⁻¹, λ⁻², …).
        digits: The correct digits of each answer, however ill-conditioned the input.
        route: "solve" for equation (4), or "recursion" for Lemma 2(a).

    Returns:
        One estimate for each sample.

    Raises:
        InputError: An argument is out of range, or a sample is not a finite real number.

    Example:
        >>> [float(x) for x in estimate([1, 2, -1], 2, 0.5)]
        [0.0, 0.5, 0.5]
    """
    order, variance, delta, digits = _exact_parameters(order, noise_var, ridge, digits)
    check_variant(capped, forgetting, start)
    check_choice("route", route, Route)
    array = exact_samples(y)
    samples = [exact(value) for value in array]
    if not any(samples):
        return [mpf(0)] * len(samples)

    factor = exact(forgetting)
    variant: dict[str, Any] = {"capped": capped, "start": start}

    def compute(field: Field) -> Vector:
        given = list(map(field, samples)), order, field(variance), field(delta)
        return _ROUTES[route](*given, forgetting=field(factor), **variant)

    floor, span = _resolution(samples)
    condition = 1 + order * dot(samples, samples) / delta
    lost = _digits_of(span * condition * (1 + len(samples) * variance / delta) * len(samples))
    lost += _digits_faded(factor, len(samples) + order)
    estimates = confirmed(compute, digits, lost_digits=lost, floor=floor)
    tiny = [index for index, value in enumerate(estimates) if abs(exact(value)) < floor]
    again = estimate_at(
        array, tiny, order, variance, ridge=delta, forgetting=factor, digits=digits, **variant
    )
    for index, value in zip(tiny, again, strict=True):
        estimates[index] = value
    return estimates


def estimate_at(
    y: Any,
    indices: Iterable[int],
    order: int,
    noise_var: Number,
    *,
    ridge: Number = 1,
    capped: bool = False,
    forgetting: Number = 1,
    start: Start = "identity",
    digits: int = 50,
    progress: Progress = no_progress,
) -> list[mpf]:
    """A few estimates of a long signal: one exact pass over `y`, and one solve for each.

    Args:
        y: The samples, as for `estimate`.
        indices: The samples to estimate, counted from 0, in any order.
        order: The number of taps.
        noise_var: The noise's variance σ², taken exactly.
        ridge: The δ in A₀ = δI. The paper's is 1.
        capped, forgetting, start: As for `estimate`.
        digits: The correct digits of each answer, however ill-conditioned the input.
        progress: Called with a label, the solves done and the solves in all.

    Returns:
        One estimate for each of `indices`.

    Raises:
        InputError: An argument is out of range, or a sample is not a finite real number.
    """
    order, variance, delta, digits = _exact_parameters(order, noise_var, ridge, digits)
    check_variant(capped, forgetting, start)
    if not np.iterable(indices):
        raise InputError(f"indices must be a list such as [0, 9], not {indices!r}")
    samples, wanted = exact_samples(y), list(indices)
    for index in wanted:
        check_whole(f"each of the indices into {len(samples)} samples", index, 0, len(samples) - 1)
    times = sorted(set(map(int, wanted)))
    peaks = peaks_at(samples, times) if capped else [None] * len(times)
    uses = [_Use(exact_window(samples, t + 1, order), m) for t, m in zip(times, peaks, strict=True)]
    estimates: list[mpf] = []
    if forgetting == 1:
        for use, state in zip(uses, states_at(samples, times, order, variance, delta), strict=True):
            estimates += _apply_weights(state, [use], delta, digits)
            progress("exact estimates", len(estimates), len(times))
    else:
        history = partial(
            fading_states_at, samples, times, order, variance, delta, exact(forgetting), start
        )
        estimates = _apply_fading_weights(history, uses, delta, digits)
    by_time = dict(zip(times, estimates, strict=True))
    return [by_time[index] for index in wanted]


def weights(
    y: Any, order: int, noise_var: Number, *, ridge: Number = 1, digits: int = 50
) -> list[mpf]:
    """The filter's weights after all of `y`.

    Args:
        y: The samples, as for `estimate`.
        order: The number of taps.
        noise_var: The noise's variance σ², taken exactly.
        ridge: The δ in A₀ = δI. The paper's is 1.
        digits: The correct digits of each answer, however ill-conditioned the input.

    Returns:
        w_n of equation (4), newest tap first.

    Raises:
        InputError: An argument is out of range, or a sample is not a finite real number.
    """
    order, variance, delta, digits = _exact_parameters(order, noise_var, ridge, digits)
    samples = exact_samples(y)
    (state,) = states_at(samples, [len(samples)], order, variance, delta)
    taps = [_Use([Fraction(i == j) for j in range(order)]) for i in range(order)]
    return _apply_weights(state, taps, delta, digits)


def cumulative_loss(
    u: Any, y: Any, noise_var: Number, *, ridge: Number = 1, digits: int = 50
) -> mpf:
    """The paper's observable loss of one fixed filter.

    Args:
        u: The filter's taps, newest first.
        y: The samples, as for `estimate`.
        noise_var: The noise's variance σ², taken exactly.
        ridge: The δ in A₀ = δI. The paper's is 1.
        digits: The correct digits of each answer, however ill-conditioned the input.

    Returns:
        L_n(u) of Definition 1.

    Raises:
        InputError: An argument is out of range, or a sample is not a finite real number.
    """
    taps = [exact(value) for value in exact_samples(u, "u")]
    check_whole("the length of u", len(taps), 1)
    order, variance, delta, digits = _exact_parameters(len(taps), noise_var, ridge, digits)
    samples = exact_samples(y)
    (state,) = states_at(samples, [len(samples)], order, variance, delta)
    # The paper's expansion before (8): uᵀA_n u − 2uᵀΣ(Y_i 𝐘_i − c) + ΣY_i².
    quadratic = dot(taps, [dot(row, taps) for row in state.gram])
    total = quadratic - 2 * dot(taps, state.moment) + state.gram[0][0]
    return rounded(total / state.denominator - delta, digits)


def best_in_hindsight(x: Any, order: int, noise_var: Number, *, digits: int = 50) -> list[mpf]:
    """The fixed filter with the least expected error on a clean signal.

    Args:
        x: The clean signal, taken exactly.
        order: The number of taps.
        noise_var: The variance of the noise that would be added.
        digits: The correct digits of each tap.

    Returns:
        The û of equation (2), newest tap first, with no noise on the zero padding.

    Raises:
        InputError: An argument is out of range, or a sample is not a finite real number.
    """
    order, variance, _, digits = _exact_parameters(order, noise_var, 1, digits)
    clean = exact_samples(x, "x")
    (sums,) = states_at(clean, [len(clean)], order, Fraction(0), Fraction(0))
    noise = diagonal(equations.noise_energy(len(clean), order, variance))
    gram = [plus(row, sums.denominator, add) for row, add in zip(sums.gram, noise, strict=True)]
    return [rounded(tap, digits) for tap in solve(gram, sums.moment)]


class _Use(NamedTuple):
    """What weights are applied to: a window and, for the capped filter, the peak before it."""

    window: Vector
    peak: Fraction | None = None

    def of(self, w: Vector, field: Field) -> Number:
        Y = list(map(field, self.window))
        return dot(w, Y) if self.peak is None else equations.capped_estimate(w, Y, field(self.peak))

    def enclosed(self, weights: Enclosure) -> tuple[Fraction, Fraction]:
        """The value, and a bound on its error.

        Its slope in a weight is at most the size of that tap's sample. Through the capped filter's
        gain, the first weight adds at most the peak.
        """
        Y, unit = whole_numbers(self.window)
        slope = Fraction(sum(map(abs, Y)), unit)
        if self.peak is None:
            value = Fraction(dot(weights.numerators, Y), weights.denominator * unit)
        else:
            value = self.of([Fraction(n, weights.denominator) for n in weights.numerators], exact)
            slope += self.peak
        return value, slope * weights.radius / weights.denominator


def _apply_weights(
    state: WholeState, uses: Sequence[_Use], ridge: Fraction, digits: int
) -> list[mpf]:
    """For an exact state. The digits are proved, where `confirmed` only compares two runs."""
    if not any(entry for use in uses for entry in use.window):
        return [mpf(0)] * len(uses)
    for lost in _digits_at_risk(state, uses, ridge):
        enclosure = enclose_weights(state, ridge, digits + lost + GUARD_DIGITS)
        found = [use.enclosed(enclosure) for use in uses]
        if all(error * 10 ** (digits + 1) <= abs(value) for value, error in found):
            return [rounded(value, digits) for value, _ in found]
    # No rounded solve can tell zero from nearly zero.
    w = solve([list(map(Fraction, row)) for row in state.gram], state.moment)
    return [rounded(use.of(w, exact), digits) for use in uses]


def _digits_at_risk(state: WholeState, uses: Sequence[_Use], ridge: Fraction) -> Iterator[int]:
    """What the conditioning can cost, and then what a small answer from large weights can."""
    least = ridge * state.denominator
    condition = sum(row[i] for i, row in enumerate(state.gram)) / least
    yield _digits_of(condition)
    _, span = _resolution([entry for use in uses for entry in use.window])
    yield _digits_of(span * condition * (1 + max(map(abs, state.moment)) / least))


def _apply_fading_weights(
    history: Callable[[Field], Iterable[State]], uses: Sequence[_Use], ridge: Fraction, digits: int
) -> list[mpf]:
    """The sums are rounded too, so each run redoes them. Nothing is solved exactly: an answer that
    cancels to under the floor has its digits on the floor's scale."""
    entries = [entry for use in uses for entry in use.window if entry]
    if not entries:
        return [mpf(0)] * len(uses)
    floor, span = _resolution(entries)
    lost = _digits_of(span * (1 + max(map(abs, entries)) ** 2 / ridge))

    def compute(field: Field) -> Vector:
        return [use.of(s.weights, field) for use, s in zip(uses, history(field), strict=True)]

    return confirmed(compute, digits, lost_digits=lost, floor=floor)


def _exact_parameters(
    order: int, noise_var: Number, ridge: Number, digits: int
) -> tuple[int, Fraction, Fraction, int]:
    """Checked, and as Python's own numbers: numpy's integers would wrap around."""
    check_filter(order, noise_var, ridge)
    check_whole("digits", digits, 1, MAX_DIGITS)
    return int(order), exact(noise_var), exact(ridge), int(digits)


def _resolution(samples: Vector) -> tuple[Fraction, Fraction]:
    """The smallest answer that rounded runs are to resolve, and the samples' size above it."""
    sizes = [abs(sample) for sample in samples if sample]
    floor = min(sizes) / 10 ** (2 * GUARD_DIGITS)
    return floor, max(sizes) / floor


def _digits_of(factor: Fraction) -> int:
    """The digits that an error loses when it grows by `factor`, in round tens."""
    return 10 * math.ceil(math.log10(math.ceil(factor)) / 10)


def _digits_faded(forgetting: Fraction, length: int) -> int:
    """The digits by which the ridge fades, in round tens."""
    return 10 * math.ceil(
        length * (math.log10(forgetting.denominator) - math.log10(forgetting.numerator)) / 10
    )
