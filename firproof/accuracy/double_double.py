"""Arrays with twice the digits of float64, each value the unrounded sum of two floats.

The error-free sum is Knuth's and the error-free product Dekker's. `numpy.longdouble` would not do:
on Windows and on Apple processors it is float64.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from firproof.arrays import Floats, Reals

# Multiplying by this cuts a float64 into halves whose products are exact.
_SPLITTER = 2.0**27 + 1


@dataclass(slots=True)
class Doubled:
    """`high` is the value rounded to float64, and `low` what the rounding left out."""

    high: Floats
    low: Floats

    @classmethod
    def of(cls, values: ArrayLike) -> "Doubled":
        high = np.asarray(values, np.float64)
        return cls(high, np.zeros(high.shape))

    def __getitem__(self, index: Any) -> "Doubled":
        return Doubled(self.high[index], self.low[index])

    def __add__(self, other: "Doubled") -> "Doubled":
        total = self.high + other.high
        lost = _lost_in_sum(self.high, other.high, total)
        lost += self.low + other.low
        return _joined(total, lost)

    def __sub__(self, other: "Doubled") -> "Doubled":
        return self + Doubled(-other.high, -other.low)

    def __mul__(self, other: "Doubled") -> "Doubled":
        product = self.high * other.high
        lost = _lost_in_product(self.high, other.high, product)
        lost += self.high * other.low
        lost += self.low * other.high
        return _joined(product, lost)

    def __truediv__(self, other: "Doubled") -> "Doubled":
        quotient = self.high / other.high
        product = quotient * other.high
        rest = self.high - product - _lost_in_product(quotient, other.high, product)
        return _joined(quotient, (rest + self.low - quotient * other.low) / other.high)

    def lesser(self, other: "Doubled") -> "Doubled":
        return self._where((self - other).high < 0, other)

    def greater(self, other: "Doubled") -> "Doubled":
        return self._where((self - other).high > 0, other)

    def _where(self, kept: Reals, other: "Doubled") -> "Doubled":
        return Doubled(np.where(kept, self.high, other.high), np.where(kept, self.low, other.low))

    def powers(self, count: int) -> "Doubled":
        """Of a single value, from the first to the `count`-th."""
        powers = self[None]
        while len(powers.high) < count:
            more = powers * powers[-1]
            powers = Doubled(np.append(powers.high, more.high), np.append(powers.low, more.low))
        return powers[:count]

    def running_sums(self, terms: "Doubled") -> "Doubled":
        """This total before the first term and after each one, along the last axis."""
        high = np.concatenate([self.high[..., None], terms.high], axis=-1).cumsum(axis=-1)
        lost = _lost_in_sum(high[..., :-1], terms.high, high[..., 1:]) + terms.low
        return _joined(high, np.concatenate([self.low[..., None], lost], axis=-1).cumsum(axis=-1))


def _lost_in_sum(a: Floats, b: Floats, total: Floats) -> Floats:
    b_kept = total - a
    return (a - (total - b_kept)) + (b - b_kept)


def _lost_in_product(a: Floats, b: Floats, product: Floats) -> Floats:
    (a_upper, a_lower), (b_upper, b_lower) = _halves(a), _halves(b)
    lost = a_upper * b_upper
    lost -= product
    lost += a_upper * b_lower
    lost += a_lower * b_upper
    lost += a_lower * b_lower
    return lost


def _joined(large: Floats, small: Floats) -> Doubled:
    high = large + small
    return Doubled(high, small - (high - large))


def _halves(value: Floats) -> tuple[Floats, Floats]:
    spread = _SPLITTER * value
    upper = spread - (spread - value)
    return upper, value - upper
