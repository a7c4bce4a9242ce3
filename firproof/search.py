"""Hypothesis as a search engine: seeded, silent, and deaf to the caller's own settings."""

import math
import pickle
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from unittest.mock import patch

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.strategies import SearchStrategy

Example = TypeVar("Example")

# A seeded run changes global state, and an executor's workers may be threads.
_ONE_AT_A_TIME = threading.RLock()
# It writes files. Older releases of hypothesis do not have the setting.
_UNOBSERVED: dict[str, Any] = (
    {"observability": False} if hasattr(hypothesis.settings, "observability") else {}
)


@dataclass(frozen=True)
class Best(Generic[Example]):
    case: Example
    score: float
    tried: int


class _Found(Exception):
    """Tells hypothesis to stop generating and start shrinking."""


class _Enough(BaseException):
    """Ends a run at once: hypothesis lets what is not an Exception through."""


def maximise(
    cases: SearchStrategy[Example],
    score: Callable[[Example], float],
    *,
    examples: int,
    seed: int,
    enough: float = math.inf,
    steer: bool = True,
) -> Best[Example]:
    """The highest-scoring of about `examples` cases, stopping early at a score of `enough`.

    A score of NaN counts as infinite, so a case that broke the measurement is never passed over.
    Without `steer` the cases are drawn blindly.
    """
    leaders: list[tuple[Example, float]] = []
    tried = 0

    def attempt(case: Example) -> None:
        nonlocal tried
        tried += 1
        value = float(score(case))
        value = math.inf if math.isnan(value) else value
        if not leaders or value > leaders[0][1]:
            leaders[:] = [(case, value)]
        if value >= enough:
            raise _Enough
        _steer(value)

    _run(cases, attempt, examples, seed, [Phase.generate, Phase.target][: 2 if steer else 1])
    return Best(*leaders[0], tried)


def find_smallest(
    cases: SearchStrategy[Example],
    is_wanted: Callable[[Example], bool],
    *,
    examples: int,
    seed: int,
    shrinks: int = 500,
) -> Example | None:
    """A wanted case, shrunk with at most `shrinks` more calls; None if `examples` hold none.

    `is_wanted` may call `hypothesis.target` to steer. It need not be repeatable: whatever is
    returned was seen to be wanted.
    """
    wanted: list[Example] = []
    shrinks_left = shrinks

    def attempt(case: Example) -> None:
        nonlocal shrinks_left
        if wanted:
            if shrinks_left == 0:
                raise _Enough
            shrinks_left -= 1
        if is_wanted(case):
            wanted[:] = [case]
            raise _Found

    with suppress(_Found, hypothesis.errors.FlakyFailure):
        _run(cases, attempt, examples, seed, [Phase.generate, Phase.target, Phase.shrink])
    return wanted[0] if wanted else None


def examples_of(cases: SearchStrategy[Example], *, examples: int, seed: int) -> list[Example]:
    """At most `examples` cases, drawn blindly."""
    drawn: list[Example] = []
    _run(cases, drawn.append, examples, seed, [Phase.generate])
    return drawn


def find_worst(
    cases: SearchStrategy[Example],
    score: Callable[[Example], float],
    *,
    examples: int,
    seed: int,
    enough: float,
    least: Callable[[float], float],
) -> Example:
    """Maximise, and then shrink the winner for as long as it scores `least(its score)` or more."""
    scores: dict[bytes, float] = {}  # The shrinking run retraces the steps of the first.

    def remembered(case: Example) -> float:
        if (key := pickle.dumps(case)) not in scores:
            scores[key] = score(case)
        return scores[key]

    worst = maximise(cases, remembered, examples=examples, seed=seed, enough=enough)
    if worst.score < (wanted := least(worst.score)):
        return worst.case

    def is_as_bad(case: Example) -> bool:
        _steer(min(remembered(case), enough))
        return remembered(case) >= wanted

    shrunk = find_smallest(cases, is_as_bad, examples=examples, seed=seed, shrinks=examples)
    return worst.case if shrunk is None else shrunk


def _steer(score: float) -> None:
    if math.isfinite(score):  # Hypothesis refuses any other.
        hypothesis.target(score)


def _run(
    cases: SearchStrategy[Example],
    attempt: Callable[[Example], None],
    examples: int,
    seed: int,
    phases: list[Phase],
) -> None:
    errors: list[Exception] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        phases=phases,
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        **_UNOBSERVED,
    )
    @hypothesis.given(cases)
    def test(case: Example) -> None:
        try:
            attempt(case)
        except (_Found, hypothesis.errors.HypothesisException):
            raise
        except Exception as error:
            # Hypothesis would shrink this error, and might lose it among the wanted cases.
            errors.append(error)
            raise _Enough from None

    with _ONE_AT_A_TIME, without_local_constants(), warnings.catch_warnings(), suppress(_Enough):
        # Another thread, such as Dask's, may use `random`, and hypothesis would blame the strategy.
        warnings.filterwarnings("ignore", "Do not use the `random` module")
        test()
    if errors:
        raise errors[0]


@contextmanager
def without_local_constants() -> Iterator[None]:
    """Stop hypothesis from mining imported source files for numbers to draw.

    Mining makes a seeded run depend on what the caller has imported, and writes a `.hypothesis`
    folder beside their work. There is no public switch.
    """
    with ExitStack() as patches:
        try:
            from hypothesis.internal.conjecture import providers
            from hypothesis.internal.constants_ast import Constants

            unmined = patch.multiple(providers, _get_local_constants=Constants, CONSTANTS_CACHE={})
            patches.enter_context(unmined)
        except (ImportError, AttributeError):
            message = "with this hypothesis, a seed may not repeat a run, and it may write files"
            warnings.warn(message, RuntimeWarning, stacklevel=1)
        yield
