"""The weights of an exactly known state, with a proved bound on their error.

A guess w leaves the residual r = b − Aw, which whole numbers give exactly. A − ridge·I is positive
semidefinite, so no weight is off by more than ‖r‖/ridge. Nothing rests on how the guess was made.
"""

import decimal
from fractions import Fraction
from typing import NamedTuple

from firproof.reference.linear import Vector, dot, solve
from firproof.reference.sums import WholeState


class Enclosure(NamedTuple):
    """Each true weight is within radius/denominator of its numerator/denominator."""

    numerators: Vector
    radius: Fraction
    denominator: int


def enclose_weights(state: WholeState, ridge: Fraction, digits: int) -> Enclosure:
    """Working with `digits` digits, of which the conditioning costs some."""
    numerators, denominator = _guess(state, digits)
    pairs = zip(state.gram, state.moment, strict=True)
    residual = sum(abs(b * denominator - dot(row, numerators)) for row, b in pairs)
    return Enclosure(numerators, residual / (ridge * state.denominator), denominator)


def _guess(state: WholeState, digits: int) -> tuple[list[int], int]:
    """In `decimal`, which is written in C and so is several times quicker than mpmath."""
    context = decimal.Context(
        digits, decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX, clamp=0, traps=[]
    )
    with decimal.localcontext(context):
        number = context.create_decimal
        lower = [list(map(number, row[: i + 1])) for i, row in enumerate(state.gram)]
        weights = solve(lower, list(map(number, state.moment)))
        places = max(digits - max(map(abs, weights)).adjusted(), 0)
        return [int(weight.scaleb(places)) for weight in weights], 10**places
