"""The filter's input, as every checker holds it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from firproof.arrays import Floats, Reals
from firproof.parameters import Precision, Settings

# Samples between two reports of progress: a quarter of a second for a loop in Python.
BLOCK = 2**14


@dataclass(frozen=True, eq=False)
class Case:
    """Samples, in the precision under test, and the settings to filter them with.

    A long case may hold `Generated` samples. Code that takes those uses only `len` and slices.
    """

    name: str
    y: Reals
    settings: Settings

    @property
    def order(self) -> int:
        return self.settings.order

    @property
    def noise_var(self) -> float:
        return self.settings.noise_var

    @property
    def precision(self) -> Precision:
        return "float32" if self.y.dtype == np.float32 else "float64"

    @property
    def arguments(self) -> tuple[int, float]:
        """The order and the variance as a candidate gets them: whole if the samples are."""
        number = int if self.y.dtype.kind == "i" else float
        return int(self.order), number(self.noise_var)

    def blocks(self) -> Iterator[Reals]:
        return (self.y[start : start + BLOCK] for start in range(0, len(self.y), BLOCK))

    def peaks(self, indices: Iterable[int]) -> Floats:
        """The largest size among the samples up to each of these increasing indices."""
        at = np.fromiter(indices, np.intp)
        peaks, peak, length = np.empty(len(at)), 0.0, int(at.max(initial=-1)) + 1
        for start in range(0, length, BLOCK):
            stop = min(start + BLOCK, length)
            sizes = np.abs(self.y[start:stop], dtype=float)
            so_far = np.maximum(np.maximum.accumulate(sizes), peak)
            inside = slice(*np.searchsorted(at, [start, stop]))
            peaks[inside], peak = so_far[at[inside] - start], so_far[-1]
        return peaks

    def windows(self, start: int, stop: int) -> Floats:
        """𝐘 for each of these indices, as [index, tap] with the newest tap first."""
        first = start - (self.order - 1)
        span = np.concatenate([np.zeros(max(-first, 0)), self.y[max(first, 0) : stop]])
        # The view that `sliding_window_view` would give, in a tenth of its time.
        shape, step = (len(span) - self.order + 1, self.order), span.itemsize
        return np.ndarray(shape, span.dtype, span, strides=(step, step))[:, ::-1]

    def head(self, length: int) -> Self:
        """The filter is causal, so the start of a case is a case."""
        return replace(self, y=self.y[:length])

    def with_settings(self, **changes: Any) -> "Case":
        return Case(self.name, self.y, replace(self.settings, **changes))
