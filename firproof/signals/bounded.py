"""The strategy for clean signals: bounded, and fixed before any noise is drawn, as in the paper."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from hypothesis import strategies as st

from firproof.arrays import Floats, Indices
from firproof.parameters import check_positive, check_whole
from firproof.signals.noise import NoiseLaw, log_spaced

MAX_STRETCHES = 4
QUIETEST = 1e-3

Shape = Callable[[Indices], Floats]
"""A part of a signal, as a function of the time since it began."""
_Plan = tuple[float, Shape | int, list[tuple[int, Shape | int]]]
"""A length, the first stretch, and others by the percent of the way at which each starts. A stretch
that is a number is the place of a steady level in a list."""


def bounded_signals(
    peak: float = 100.0, *, min_size: int = 1, max_size: int = 2000, noise: NoiseLaw | None = None
) -> st.SearchStrategy[Floats]:
    """A strategy for clean signals that switch between silence, steps, tones, signs and bursts.

    Args:
        peak: No sample is larger than this in size.
        min_size: The fewest samples.
        max_size: The most samples.
        noise: If given, a stretch may also be minus one of its values, so that the filter sees
            nothing for as long as the noise takes that value.

    Returns:
        A strategy for float64 arrays, which shrink toward a short silence.

    Raises:
        InputError: The peak is not positive, or the sizes are out of order.
    """
    check_positive("peak", peak)
    check_whole("min_size", min_size, 1)
    check_whole("max_size", max_size, min_size)
    cancelling = [-value for value in (noise.atoms if noise else ()) if abs(value) <= peak]
    levels = [0.0, *cancelling]
    return _plans(peak, min_size, max_size, len(levels)).map(partial(_joined, levels))


@lru_cache(typed=True)
def _plans(peak: float, min_size: int, max_size: int, levels: int) -> st.SearchStrategy[_Plan]:
    """Kept, because hypothesis takes longer to build a strategy than to draw from it."""
    stretches = st.sampled_from(range(levels)) | _sounds(peak)
    switches = st.lists(st.tuples(st.integers(0, 99), stretches), max_size=MAX_STRETCHES - 1)
    return st.tuples(log_spaced(min_size, max_size), stretches, switches)


def _joined(levels: list[float], plan: _Plan) -> Floats:
    length, first, switches = plan
    t = np.arange(round(length))
    signal = np.empty(len(t))
    for percent, stretch in sorted([(0, first), *switches], key=lambda switch: switch[0]):
        start = len(t) * percent // 100
        shape = _steady(levels[stretch]) if isinstance(stretch, int) else stretch
        signal[start:] = shape(t[: len(t) - start])
    return signal


def _steady(level: float) -> Shape:
    return lambda t: np.full(len(t), level)


def _pattern(signs: list[float]) -> Shape:
    return lambda t: np.array(signs)[t % len(signs)]


def _tone(percent: int) -> Shape:
    return lambda t: np.cos(np.pi * percent / 100 * t)


def _burst(pattern: Shape, on: int, off: int) -> Shape:
    return lambda t: pattern(t) * (t % (on + off) < on)


def _scaled(level: float, stretch: Shape) -> Shape:
    return lambda t: level * stretch(t)


def _sounds(peak: float) -> st.SearchStrategy[Shape]:
    signs = st.sampled_from([1.0, -1.0])
    patterns = st.lists(signs, min_size=2, max_size=16).map(_pattern)
    bursts = st.builds(_burst, patterns, st.integers(1, 20), st.integers(1, 200))
    shapes = st.one_of(signs.map(_steady), patterns, st.integers(1, 100).map(_tone), bursts)
    return st.builds(_scaled, log_spaced(QUIETEST * peak, peak), shapes)
