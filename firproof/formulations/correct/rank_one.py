"""The two loops over time that cannot treat a block at once: those of the rank-one updates.

numpy spends ten microseconds a sample on their calls, so in long work numba compiles the same
code. The bits are the same either way. `windows` is `[n, order, *batch]`.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from firproof.arrays import Reals
from firproof.fast.engines import jit_mode
from firproof.formulations.correct.stream import dot, row_times

# numpy takes about a second over these: more than numba takes to load, and less than to compile.
_SAMPLES_THAT_REPAY_NUMBA = 100_000
_samples_so_far = 0


def footnote_3(windows: Reals, inverse: Reals, forgetting: Any, inverses: Reals) -> None:
    """Put A_t⁻¹ after each window in `inverses`."""
    for t in range(len(windows)):
        window = windows[t]
        k = row_times(window, inverse)
        change = k[:, None] * k / (forgetting + dot(window, k))
        inverse = np.subtract(inverse, change, inverses[t])
        if forgetting < 1:
            inverse /= forgetting


def lemma_2(
    windows: Reals, inverse: Reals, forgetting: Any, w: Reals, c: Reals, weights: Reals
) -> Reals:
    """Put w_t after each window in `weights`, and give the last A_t⁻¹."""
    for t in range(len(windows)):
        window = windows[t]
        k = row_times(window, inverse)
        gain = k / (forgetting + dot(window, k))
        inverse = inverse - k[:, None] * gain
        if forgetting < 1:
            inverse = inverse / forgetting
        gradient = (dot(w, window) - window[0]) * window + c
        w = np.subtract(w, row_times(gradient, inverse), weights[t])
    return inverse


def expect(samples: int) -> None:
    """Work that will repay numba by itself need not start on numpy."""
    global _samples_so_far
    _samples_so_far = max(_samples_so_far, samples)


def run(loop: Callable[..., Any], windows: Reals, *state: Any) -> Any:
    """One of the loops, on windows as a stream holds them: `[order, *batch, n]`.

    As in `fast`, numba is loaded once the work so far would have repaid that. A batch shares
    numpy's calls, and stays there.
    """
    global _samples_so_far
    windows, mode = np.ascontiguousarray(np.moveaxis(windows, -1, 0)), jit_mode()
    if windows.ndim == 2 and mode != "off":
        _samples_so_far += len(windows)
        is_repaid = mode == "on" or _samples_so_far >= _SAMPLES_THAT_REPAY_NUMBA
        if is_repaid and (compiled := _on_numba()):
            return compiled.run(loop, windows, *state)
    return loop(windows, *state)


@cache
def _on_numba() -> ModuleType | None:
    try:
        return import_module("firproof.formulations.correct.compiled")
    except Exception:  # However numba is broken, numpy gives the same bits.
        return None
