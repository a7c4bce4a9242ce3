"""Hypothesis looks for the short input on which a contender loses most, and shrinks it."""

import functools
import math
from dataclasses import dataclass

import hypothesis
import numpy as np
from hypothesis import strategies as st

from firproof.harness.search import find_smallest, maximise
from firproof.parameters import Precision
from firproof.stability.cases import HUNT, Case
from firproof.stability.contenders import Contender
from firproof.stability.digits import MARGIN, MOST_DIGITS, Truth
from firproof.stability.measurement import Measurement, measure
from firproof.stability.scout import scout

MAX_LENGTH, MAX_ORDER, MAX_EXPONENT = 8, 4, 12
# Shrinking may take a case this share of the way to the margin, so it never changes a verdict.
SLACK = 0.1


@dataclass(frozen=True)
class _Input:
    y: tuple[float, ...]
    order: int
    noise_var: float


def hunt(
    contender: Contender, precision: Precision, ridge: float, *, examples: int, seed: int
) -> Measurement:
    """The score is the digits lost beyond those allowed: a hard problem earns nothing."""

    def case_of(drawn: _Input) -> Case:
        case = Case(HUNT, "hunted input", np.array(drawn.y), drawn.order, drawn.noise_var, ridge)
        return case.rounded(precision)

    @functools.cache  # The shrinking run retraces the steps of the first.
    def lost(drawn: _Input) -> float:
        if contender.stopped:
            return -MOST_DIGITS
        case = case_of(drawn)
        truth = Truth(case, scout(case))
        kept = truth.trace(contender.run(case)).kept
        # An exact answer to a trivial input would outscore the real errors of a stable algorithm.
        return truth.allowed([]).kept - kept if kept < MOST_DIGITS else -MOST_DIGITS

    every_digit = -math.log10(np.finfo(precision).eps) - MARGIN
    worst = maximise(_inputs(), lost, examples=examples, seed=seed, enough=every_digit)
    slack = SLACK * abs(worst.score - MARGIN)
    least = every_digit if worst.score >= every_digit else worst.score - slack

    def loses_as_much(drawn: _Input) -> bool:
        hypothesis.target(lost(drawn))
        return lost(drawn) >= least

    shrunk = find_smallest(_inputs(), loses_as_much, examples=examples, seed=seed, shrinks=examples)
    return measure(case_of(shrunk or worst.case), [contender])


def _inputs() -> st.SearchStrategy[_Input]:
    """Each number is a digit times a power of ten: few choices to climb, and easy to read."""

    def numbers(least_digit: int, exponent: int) -> st.SearchStrategy[float]:
        parts = st.tuples(st.integers(least_digit, 9), st.integers(-exponent, exponent))
        return parts.map(lambda part: float(f"{part[0]}e{part[1]}"))

    return st.builds(
        _Input,
        st.lists(numbers(-9, MAX_EXPONENT), min_size=2, max_size=MAX_LENGTH).map(tuple),
        st.integers(1, MAX_ORDER),
        numbers(0, 2 * MAX_EXPONENT),
    )
