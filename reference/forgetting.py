"""The state at chosen times of a long signal, with forgetting.

An exact sum would gain a power of λ with every sample, so here the weights are rounded.
"""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import accumulate

import numpy as np

from firproof.arrays import Reals
from firproof.parameters import Start
from firproof.reference.equations import State, first_gram
from firproof.reference.linear import Vector, plus
from firproof.reference.precision import Field, exact
from firproof.reference.sums import exact_window, lagged_spans, whole_numbers

_LONGEST_BLOCK = 2048


def fading_states_at(
    y: Reals,
    times: Iterable[int],
    order: int,
    noise_var: Fraction,
    ridge: Fraction,
    forgetting: Fraction,
    start: Start,
    field: Field,
) -> Iterator[State]:
    """The state after each of `times` samples, which must not decrease, in the field's numbers."""
    factor, done = field(forgetting), 0
    lagged: Vector = [field(Fraction(0))] * order
    # Whole numbers multiply far more quickly than mpmath's do. The least still has every digit.
    block = min(_LONGEST_BLOCK, max(len(y), 1))
    bits = factor.context.prec + math.ceil(-block * factor.context.log(factor, 2))
    bits += block.bit_length()  # Each weight is cut to a whole number, and passes that loss on.
    top, bottom = exact(factor).as_integer_ratio()
    powers = accumulate(range(block - 1), lambda last, _: last * top // bottom, initial=1 << bits)
    weights = np.array(list(powers), object)
    prior = first_gram(order, field(ridge), factor, start)
    shape = np.random.default_rng(bits).uniform(2**10, 2**11, order).tolist()
    for t in times:
        for first in range(done, t, block):
            count = min(block, t - first)
            span, shifts = lagged_spans(y, first, first + count, order)
            numerators, denominator = whole_numbers(span.tolist())
            whole = np.array(numerators, object)
            weighted = whole[shifts[0]] * weights[:count][::-1]
            sums = [field(Fraction(weighted @ whole[s], denominator**2 << bits)) for s in shifts]
            lagged = plus(sums, factor**count, lagged)
        done = t
        # An entry of the sum is its upper left neighbour as it was one sample ago.
        Y, rows = list(map(field, exact_window(y, t, order))), [list(lagged)]
        for i in range(1, order):
            rest = ((rows[i - 1][j - 1] - Y[i - 1] * Y[j - 1]) / factor for j in range(i, order))
            rows.append([*(row[i] for row in rows), *rest])
        # Two runs could agree by both rounding away a faded ridge that the answer depends on. A
        # jitter that is shaped by the precision makes them differ then, so that it is raised.
        faded, jitter = factor**t, factor.context.eps * lagged[0]
        for i, row in enumerate(rows):
            row[i] = row[i] + faded * prior[i][i] + shape[i] * jitter
        noise = field(noise_var) * (1 - faded) / field(1 - forgetting)
        yield State(rows, [lagged[0] - noise, *lagged[1:]])
