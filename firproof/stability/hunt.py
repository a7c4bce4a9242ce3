"""Hypothesis looks for the short input on which a contender loses most, and shrinks it."""

import functools
from dataclasses import dataclass

import hypothesis
import numpy as np
from hypothesis import strategies as st

from firproof.harness.search import find_smallest, maximise
from firproof.parameters import Precision
from firproof.signals.observed import observed_signals
from firproof.stability.cases import HUNT, Case
from firproof.stability.contenders import Contender
from firproof.stability.digits import MARGIN, MOST_DIGITS, Truth
from firproof.stability.scout import scout

MAX_LENGTH, MAX_ORDER, MAX_EXPONENT = 16, 4, 12
# Shrinking may take a case this share of the way to the margin, so it never changes a verdict.
SLACK = 0.1
_SHRINKS = 200


@dataclass(frozen=True)
class _Input:
    y: tuple[float, ...]
    order: int
    noise_var: float


def hunt(
    contender: Contender, precision: Precision, ridge: float, *, examples: int, seed: int
) -> Case:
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

    worst = maximise(_inputs(), lost, examples=examples, seed=seed)
    least = worst.score - SLACK * abs(worst.score - MARGIN)

    def loses_as_much(drawn: _Input) -> bool:
        hypothesis.target(lost(drawn))
        return lost(drawn) >= least

    shrunk = find_smallest(_inputs(), loses_as_much, examples=examples, seed=seed, shrinks=_SHRINKS)
    return case_of(shrunk or worst.case)


def _inputs() -> st.SearchStrategy[_Input]:
    signals = observed_signals(
        min_length=1, max_length=MAX_LENGTH, min_exponent=-MAX_EXPONENT, max_exponent=MAX_EXPONENT
    )
    exponents = st.integers(-2 * MAX_EXPONENT, 2 * MAX_EXPONENT)
    return st.builds(
        _Input,
        # Three figures, so that a case can be read and typed.
        signals.map(lambda y: tuple(float(f"{sample:.3g}") for sample in y)),
        st.integers(1, MAX_ORDER),
        st.just(0.0) | exponents.map(lambda exponent: float(f"1e{exponent}")),
    )
