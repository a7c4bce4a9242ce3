"""From exact inputs to confirmed digits, in private mpmath contexts."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any

import mpmath
from mpmath.libmp import from_man_exp, from_rational

from firproof.reference.linear import Number, Vector

GUARD_DIGITS = 20
MAX_DOUBLINGS = 8

Field = Callable[[Fraction], Number]
"""Turns an exact input into the kind of number that a computation should use."""


def exact(value: Any) -> Fraction:
    """The value of a finite integer, fraction, float of any width, or mpf."""
    if isinstance(value, float):
        return Fraction(value)
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if hasattr(value, "_mpf_"):
        return Fraction(*map(int, mpmath.libmp.to_rational(value._mpf_)))
    return Fraction(*value.as_integer_ratio())


def rounded(value: Fraction, digits: int) -> mpmath.mpf:
    """An ordinary mpf that holds `digits` digits, whatever mpmath's global precision is."""
    return mpmath.fdiv(value.numerator, value.denominator, dps=digits + 1)


def confirmed(
    compute: Callable[[Field], Vector],
    digits: int,
    *,
    lost_digits: int = 0,
    floor: Fraction = Fraction(0),
) -> list[mpmath.mpf]:
    """Raise the working precision until two runs of `compute` agree to `digits` digits.

    Two runs can agree by dropping the same small term, so the first already works with
    `lost_digits` to spare. A value below `floor` only has to be right on the scale of `floor`:
    rounding noise around a true zero never agrees with itself.
    """
    working = digits + lost_digits + GUARD_DIGITS
    coarse = compute(_field(working))
    for doublings in range(MAX_DOUBLINGS):
        working = 2 * working if doublings else working + GUARD_DIGITS
        field = _field(working)
        fine = compute(field)
        tolerance, least = field(Fraction(1, 10 ** (digits + 1))), field(floor)
        pairs = zip(fine, coarse, strict=True)
        if all(abs(a - b) <= tolerance * max(abs(a), least) for a, b in pairs):
            return [mpmath.mpf(value, dps=digits + 1) for value in fine]
        coarse = fine
    raise ArithmeticError(f"could not confirm {digits} digits by working with {working}")


@lru_cache(maxsize=256)
def _field(digits: int) -> Field:
    context = mpmath.MPContext()
    context.dps = digits
    bits = context.prec

    def rounded_to_field(value: Fraction) -> Number:
        top, bottom = value.as_integer_ratio()
        if bottom.bit_count() == 1:  # Sums and products of floats need no division.
            return context.make_mpf(from_man_exp(top, 1 - bottom.bit_length(), bits, "n"))
        return context.make_mpf(from_rational(top, bottom, bits, "n"))

    return rounded_to_field
