"""The numpy engine: a loop over stages, vectorised over time and channels."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from threading import get_ident

import numpy as np

from firproof.fast import stage
from firproof.fast.state import BASE, BLOCK, DELAYED_AT, OPEN_RUN, PARTIAL, RUN, Array, layout

# Under this many columns, one strided accumulate beats a vector addition for each row.
_FEW_COLUMNS = 128

# glibc hands freed memory back to the kernel, to be faulted in again at the next stage, until it
# has seen one allocation larger than the working set go by. The pages are never touched.
np.empty(15 * BLOCK)


@np.errstate(all="ignore")
def estimate(
    state: Array,
    count: int,
    samples: Array,
    noise_var: float,
    ridge: float,
    limit: float,
    out: Array,
) -> bool:
    real = state.dtype.type
    for group, table in _tables(samples, count):
        y = table.spread(samples[group])
        for f, forward, _ in table.stages(state[group], y, real(1)):  # noqa: B007
            pass
        times = (table.times + count).astype(real, copy=False)
        shrink = stage.shrinkage(times, real(noise_var), real(ridge))
        out[group] = table.gather(stage.denoised(y, f, forward, shrink))
    return float(np.abs(samples).max()) <= limit and bool(np.isfinite(out).all())


@np.errstate(all="ignore")
def predict(
    state: Array, count: int, samples: Array, emphasis: Array, slots: Array, out: Array
) -> None:
    for group, table in _tables(samples, count):
        stages = table.stages(
            state[group], table.spread(samples[group]), table.spread(emphasis[None])
        )
        for slot, values in zip(slots, stages, strict=True):
            if slot >= 0:
                for target, value in zip(out[:, slot], values, strict=True):
                    target[group] = table.gather(value)


class _Table:
    """Working space for a stretch of time, set out as [row, channel, column], one run a column.

    Empty cells hold zeros. Those before the first sample add nothing to any sum, and those after
    the last are never read.
    """

    def __init__(self, phase: int, length: int, channels: int, dtype: np.dtype[np.generic]) -> None:
        self.rows, columns, lead = layout(phase, length)
        last = columns - 1
        # An even number of columns lets `_column_adder` take them in pairs.
        self.columns = columns + columns % 2 if 1 < columns < _FEW_COLUMNS // channels else columns
        self.filled, last_row = slice(lead, lead + length), (lead + length - 1) % RUN
        self.times = self.spread(np.arange(length, dtype=np.float64)[None])
        b = np.zeros((self.rows + 1, channels, self.columns), dtype)
        sums = np.empty((3, *b.shape), dtype)  # row r holds F, B and Δ before row r's sample
        starts = np.empty((3, 1, channels, self.columns), dtype)  # and these, before each run
        self.add_down = _column_adder(sums)
        # A view costs half as much as a short operation, so those of the stage loop are kept.
        self.b = b[1:], b[:-1], b[0, :, 1:], b[-1, :, :-1], b[lead, :, 0], b[last_row + 1, :, last]
        self.sums = sums, sums[:, 0], tuple(sums[:, 1:]), (*sums[:, :-1], sums[1, 1:])
        self.runs = sums[:, :1, :, 0], sums[:, -1:, :, :-1], sums[:, last_row + 1, None, :, last]
        self.starts = starts, starts[..., 0], starts[..., 1:], starts[..., last], starts.copy()

    def spread(self, values: Array) -> Array:
        if values.shape[1] < self.rows * self.columns:
            padded = np.zeros((len(values), self.rows * self.columns), values.dtype)
            padded[:, self.filled] = values
            values = padded
        return values.reshape(-1, self.columns, self.rows).transpose(2, 0, 1).copy()

    def gather(self, cells: Array) -> Array:
        return cells.transpose(1, 2, 0).reshape(cells.shape[1], -1)[:, self.filled]

    def stages(
        self, state: Array, y: Array, gamma: stage.Operand
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Each stage's f(t), F(t−1) and γ(t). The next stage overwrites that F."""
        b_now, b_late, column_tops, column_ends, oldest, newest = self.b
        sums, top, (add_f, add_b, add_cross), reading = self.sums
        first_run, whole_runs, last_run = self.runs
        starts, first_start, later_starts, last_start, bases = self.starts
        if bases.size >= 3 * _FEW_COLUMNS:
            np.setbufsize(_FEW_COLUMNS)  # or numpy copies shorter rows; errstate restores it

        f = b = y
        fields = state.transpose(1, 2, 0)[:, :, None]
        by_stage = fields[:, BASE, ..., None], fields[:, PARTIAL], fields[:, OPEN_RUN]
        carried = zip(*by_stage, fields[:, DELAYED_AT, 0], strict=True)
        for m, (base, finished, run, delayed) in enumerate(carried):
            if m:
                f, b, gamma = stage.next_errors(f, b_late, gamma, *reading)
            b_now[...] = b
            column_tops[...], oldest[...] = column_ends, delayed
            delayed[...] = newest

            top.fill(0)
            first_run[...] = run
            add_f[...], add_b[...], add_cross[...] = stage.increments(f, b_late, gamma)
            self.add_down()
            first_start[...], later_starts[...] = finished, whole_runs
            np.add.accumulate(starts, 3, None, starts)
            run[...], finished[...], bases[...] = last_run, last_start, base
            sums += bases + starts
            yield f, reading[0], gamma


def _tables(samples: Array, count: int) -> Iterator[tuple[slice, _Table]]:
    """Channels in groups large enough to hide numpy's cost a call, and still fit the cache."""
    channels, length = samples.shape
    rows, columns, _ = layout(count, length)
    size = BLOCK // (rows * columns)
    for first in range(0, channels, size):
        shape = count % RUN, length, min(size, channels - first), samples.dtype
        yield slice(first, first + size), _table_for(get_ident(), *shape)


@lru_cache(maxsize=RUN + 2)  # a stream of equal chunks needs at most one for each phase
def _table_for(
    thread: int, phase: int, length: int, channels: int, dtype: np.dtype[np.generic]
) -> _Table:
    return _Table(phase, length, channels, dtype)


def _column_adder(sums: Array) -> Callable[[], object]:
    """The quickest way to turn each column of `sums` into its running sum, in place."""
    if sums[0, 0].size >= _FEW_COLUMNS:
        pairs = list(pairwise(sums.swapaxes(0, 1)))
        return lambda: [np.add(above, row, row) for above, row in pairs]
    if sums.shape[-1] % 2 == 0:  # as complex numbers, two columns cost the same as one
        sums = sums.view(np.result_type(sums, 1j))
    return partial(np.add.accumulate, sums, 1, None, sums)
