"""The numpy engine: a loop over stages, vectorised over time and channels."""

from collections.abc import Callable, Iterator
from functools import partial as bind
from itertools import pairwise

import numpy as np

from firproof.fast import stage
from firproof.fast.state import BLOCK, DELAYED_AT, Array, layout, parts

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
    table = _Table(count, samples.shape[1])
    times = table.spread(np.arange(count, count + samples.shape[1], dtype=np.float64)[None])
    shrink = stage.shrinkage(times.astype(real, copy=False), real(noise_var), real(ridge))
    for group in table.groups(len(state)):
        y = table.spread(samples[group])
        for f, forward, _ in table.stages(state[group], y, real(1)):  # noqa: B007
            pass
        out[group] = table.gather(stage.denoised(y, f, forward, shrink))
    return max(-float(samples.min()), float(samples.max())) <= limit and bool(
        np.isfinite(out).all()
    )


@np.errstate(all="ignore")
def predict(
    state: Array, count: int, samples: Array, emphasis: Array, slots: Array, out: Array
) -> None:
    table = _Table(count, samples.shape[1])
    gamma = table.spread(emphasis[None])
    for group in table.groups(len(state)):
        stages = table.stages(state[group], table.spread(samples[group]), gamma)
        for slot, values in zip(slots, stages, strict=True):
            if slot >= 0:
                for target, value in zip(out[:, slot], values, strict=True):
                    target[group] = table.gather(value)


class _Table:
    """A stretch of time set out as [row, channel, column], one run a column.

    Empty cells hold zeros. Those before the first sample add nothing to any sum, and those after
    the last are never read.
    """

    def __init__(self, count: int, length: int) -> None:
        self.rows, self.columns, lead = layout(count, length)
        self.filled = slice(lead, lead + length)

    def groups(self, channels: int) -> Iterator[slice]:
        """Channels in groups large enough to hide numpy's cost a call, and still fit the cache."""
        size = BLOCK // (self.rows * self.columns)
        return (slice(first, first + size) for first in range(0, channels, size))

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
        last_row = (self.filled.stop - 1) % self.rows
        late = np.zeros(y.shape, y.dtype)  # b, one sample ago
        sums = np.empty((3, self.rows + 1, *y.shape[1:]), y.dtype)  # row r: before row r's sample
        starts = np.empty((3, 1, *y.shape[1:]), y.dtype)  # before each run
        # A view costs half as much as a short operation, so those of the loop are made once.
        late_rest, late_top, late_first = late[1:], late[0, :, 1:], late[self.filled.start, :, 0]
        top, first_run, last_run = sums[:, 0], sums[:, :1, :, 0], sums[:, last_row + 1, None, :, -1]
        add_f, add_b, add_cross, whole_runs = *sums[:, 1:], sums[:, -1:, :, :-1]
        first_start, later_starts, last_start = starts[..., 0], starts[..., 1:], starts[..., -1]
        reading = (*sums[:, :-1], add_b)
        add_down = _column_adder(sums)

        f = b = y
        bases, partials, runs = (part.transpose(1, 2, 0)[:, :, None] for part in parts(state))
        stages = zip(bases[..., None], partials, runs, state[..., DELAYED_AT].T, strict=True)
        for m, (base, partial, run, delayed) in enumerate(stages):
            if m:
                f, b, gamma = stage.next_errors(f, late, gamma, *reading)
            late_rest[...], late_top[...], late_first[...] = b[:-1], b[-1, :, :-1], delayed
            delayed[...] = b[last_row, :, -1]

            top.fill(0)
            first_run[...] = run
            add_f[...], add_b[...], add_cross[...] = stage.increments(f, late, gamma)
            add_down()
            first_start[...], later_starts[...] = partial, whole_runs
            np.add.accumulate(starts, 3, None, starts)
            run[...], partial[...] = last_run, last_start
            starts += base
            sums += starts
            yield f, reading[0], gamma


def _column_adder(sums: Array) -> Callable[[], object]:
    """The quickest way to turn each column of `sums` into its running sum, in place."""
    if sums[0, 0].size < 128:
        if sums.shape[-1] % 2 == 0:  # as complex numbers, two columns cost the same as one
            sums = sums.view(np.result_type(sums, 1j))
        return bind(np.add.accumulate, sums, 1, None, sums)
    # numpy would copy rows through its buffer if they were shorter than it; errstate restores it.
    np.setbufsize(128)
    pairs = list(pairwise(sums.swapaxes(0, 1)))
    return lambda: [np.add(above, row, row) for above, row in pairs]
