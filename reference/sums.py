"""The state at chosen times of a long signal, summed with no rounding at all."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from firproof.arrays import Floats, Reals
from firproof.reference.equations import window
from firproof.reference.linear import Matrix, Vector, dot
from firproof.reference.precision import exact

# Samples are cut into limbs, integers below 2²⁰ held in floats. A block's products then sum to
# less than 2⁵³, so a float64 matrix product is exact in whatever order BLAS adds.
_LIMB_BITS = 20
_BLOCK = 2 ** (53 - 2 * _LIMB_BITS)


class WholeState(NamedTuple):
    """A state as whole numbers over one denominator, which are far quicker than fractions."""

    gram: Matrix
    moment: Vector
    denominator: int


def whole_numbers(values: Vector) -> tuple[list[int], int]:
    """Floats or fractions, over their common denominator."""
    ratios = [value.as_integer_ratio() for value in values]
    common = math.lcm(*{denominator for _, denominator in ratios})
    return [n * (common // d) for n, d in ratios], common


def exact_window(y: Reals, t: int, order: int) -> Vector:
    recent = [exact(value) for value in y[max(t - order, 0) : t]] or [Fraction(0)]
    return window(recent, len(recent), order)


def states_at(
    y: Reals, times: Iterable[int], order: int, noise_var: Fraction, ridge: Fraction
) -> Iterator[WholeState]:
    """The state after each of `times` samples, which must not decrease, in one pass over y."""
    lagged = [Fraction(0)] * order  # Σ Y_i 𝐘_i
    done = 0
    for t in times:
        for start in range(done, t, _BLOCK):
            block = _lagged_products(y, start, min(start + _BLOCK, t), order)
            lagged = [total + part for total, part in zip(lagged, block, strict=True)]
        done = t
        Y, unit = whole_numbers(exact_window(y, t, order))
        parts = Fraction(1, unit**2), ridge, noise_var, *lagged
        (scale, prior, noise, energy, *cross), denominator = whole_numbers(parts)
        # Each entry of Σ 𝐘_i 𝐘_iᵀ is its upper left neighbour less the newest product.
        gram = [[energy + prior, *cross]]
        for i in range(1, order):
            newest = scale * Y[i - 1]
            rest = [gram[i - 1][j - 1] - newest * Y[j - 1] for j in range(i, order)]
            gram.append([row[i] for row in gram] + rest)
        yield WholeState(gram, [energy - t * noise, *cross], denominator)


def lagged_spans(y: Reals, start: int, stop: int, order: int) -> tuple[Reals, list[slice]]:
    """The samples that the windows from `start` to `stop` hold, and where each tap's lie."""
    first = start - (order - 1)
    span = np.concatenate([np.zeros(max(-first, 0), y.dtype), y[max(first, 0) : stop]])
    return span, [slice(order - 1 - lag, len(span) - lag) for lag in range(order)]


def peaks_at(y: Reals, times: Iterable[int]) -> Iterator[Fraction]:
    """The largest size among the first t samples, for times that do not decrease."""
    peak = Fraction(0)
    for done, t in pairwise([0, *times]):
        for start in range(done, t, _BLOCK):
            peak = max(peak, exact(np.abs(y[start : min(start + _BLOCK, t)]).max()))
        yield peak


def _lagged_products(y: Reals, start: int, stop: int, order: int) -> Vector:
    """Σ y[i]·y[i − lag] over start ≤ i < stop, for each lag."""
    if stop == start + 1:  # One sample does not repay cutting it into limbs.
        Y = exact_window(y, stop, order)
        return [Y[0] * value for value in Y]
    span, shifts = lagged_spans(y, start, stop, order)
    if y.dtype == object:
        return [dot(list(span[shifts[0]]), list(span[shift])) for shift in shifts]
    limbs, exponents = _limbs(span)
    if not exponents:
        return [0] * order
    places = np.array([1 << (exponent - exponents[-1]) for exponent in exponents], dtype=object)
    sums = np.array([limbs[:, shifts[0]] @ limbs[:, shift].T for shift in shifts])
    unit = Fraction(4) ** exponents[-1]
    return [total * unit for total in sums.astype(np.int64).astype(object) @ places @ places]


def _limbs(values: Floats) -> tuple[Floats, list[int]]:
    """Rows of integers and falling exponents, with values = Σ row·2^exponent exactly."""
    rows, exponents = [], []
    with np.errstate(under="ignore"):
        while largest := np.abs(values).max():
            exponents.append(int(np.frexp(largest)[1]) - _LIMB_BITS)
            rows.append(np.trunc(np.ldexp(values, -exponents[-1])))
            values = values - np.ldexp(rows[-1], exponents[-1])
    return np.array(rows), exponents
