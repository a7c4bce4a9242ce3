"""One grid's way through the lattice, for numpy.

On a short chunk the time goes to the number of numpy calls, and even a view costs a third as much
as an operation. So a grid keeps its views, and the list of calls that takes them through a stage.
"""

import math
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import cycle, pairwise
from threading import get_ident
from typing import Any, NamedTuple

import numpy as np

from firproof.arrays import Indices, Reals
from firproof.fast import stage
from firproof.fast.backends.tape import Call, Tape
from firproof.fast.state import BASE, FIELDS, OF_F, RUN, layout

# From this many columns on, a vector operation for each row beats one strided accumulate.
_MANY_COLUMNS = 96
# From this many values a row, one pass fewer repays the slow start of a broadcast.
_LONG_ROW = 1024
_CACHE_LINE = 64  # bytes
_CACHE_WAY = 512  # values

_INCREMENTS, _NEXT_ERRORS = Tape(stage.increments), Tape(stage.next_errors)
_INCREMENT_OF_F = Tape(lambda f, b, gamma: stage.increments(f, b, gamma)[:1])
_NEXT_F_AND_GAMMA = Tape(
    lambda f, b, gamma, F, B, cross, now: stage.next_errors(f, b, gamma, F, B, cross, now)[::2]
)


class _Space(NamedTuple):
    """A grid's arrays. Each ends in the axes [channel, column]; a 3 stands for F, B and Δ.

    Those with rows have one more than the grid, on top, for what came before each column.
    """

    inputs: Reals  # [2, (f, b, γ), row]: a stage reads one set, and writes the other for the next
    runs: Reals  # [3, row]: the terms, and then their running sums within each run
    sums: Reals  # [3, row]: the whole sums, after each row's sample; in long rows, `runs` again
    base: Reals  # [3], in the first column only
    partials: Reals  # [3]: before each run
    starts: Reals  # [3]: base + partial

    @staticmethod
    def lines(rows: int) -> int:
        """How many lines of [channel, column] they take: four triples with rows, three without."""
        return 4 * 3 * (rows + 1) + 3 * 3

    @classmethod
    def of(cls, lines: Reals) -> "_Space":
        without_rows = lines[: 3 * 3].reshape(3, 3, *lines.shape[1:])
        with_rows = lines[3 * 3 :].reshape(4, 3, -1, *lines.shape[1:])
        return cls(with_rows[:2], *with_rows[2:], *without_rows)


class _Stage(NamedTuple):
    """The work of every second stage: load the state, add up, store it, make the sums whole, and
    pass the errors on."""

    places_before: Indices
    add_up: list[Call]
    places_after: Indices
    make_whole: list[Call]
    values: tuple[Reals, Reals, Reals]
    pass_on: list[Call]
    pass_on_to_the_last: list[Call]  # It has no use for b.


class Grid:
    """A stretch of time, set out as [row, channel, column] with one run a column.

    Empty cells hold zeros. Those before the first sample add nothing to any sum, and those after
    the last are never read. A grid belongs to the thread that made it.
    """

    def __init__(self, lead: int, length: int, channels: int, dtype: np.dtype[Any]) -> None:
        self._rows, columns, _ = layout(lead, length)
        last_row, last_column = (lead + length - 1) % RUN + 1, columns - 1
        if 1 < columns < _MANY_COLUMNS // channels:
            columns += columns % 2  # so that `_running_sums` can take them in pairs
        elif columns % _CACHE_WAY == 0:
            columns += _CACHE_LINE // dtype.itemsize  # or a column would crowd into one cache set
        self._columns, self._filled = columns, slice(lead, lead + length)
        self.times = self.spread(np.arange(length, dtype=np.float64)[None])

        shape = _Space.lines(self._rows), channels, columns
        self._memory = _memory_for(get_ident(), dtype, math.prod(shape).bit_length())
        space = _Space.of(self._memory[: math.prod(shape)].reshape(shape))
        if channels * columns >= _LONG_ROW:
            space = space._replace(sums=space.runs)  # A quarter less to hold in the cache.
        f, b, gamma = space.inputs[0]
        self._f, self._b, self._gamma = f[1:], b[1:], gamma[1:]
        self._top_rows = space.runs[:, 0], space.inputs[:, 1, 0]
        summing, whole = _summing(space), _made_whole(space)
        of_f = _Space(*(part[:1] for part in space))
        summing_f, whole_f = _summing(of_f), _made_whole(of_f)
        self._stages, self._last_stages = [], []
        for side in 0, 1:
            (f, b, gamma), results = space.inputs[side], space.inputs[1 - side, :, 1:]
            inputs, sums = (f[1:], b[:-1], gamma[1:]), space.sums[:, :-1]
            # b is read a row higher than it was written, which delays it by one sample.
            delay = [_copy(b[0, :, 1:], b[-1, :, :-1])] if columns > 1 else []
            before = _places(shape, side, 0, lead, 0)
            after = _places(shape, side, last_row, last_row, last_column)
            values = f[1:], sums[0], gamma[1:]
            add_up = delay + _INCREMENTS.calls(inputs, space.runs[:, 1:]) + summing
            operands = *inputs, *sums, space.sums[1, 1:]
            onward = (
                _NEXT_ERRORS.calls(operands, results),
                _NEXT_F_AND_GAMMA.calls(operands, results[::2]),
            )
            work = _Stage(before.ravel(), add_up, after.ravel(), whole, values, *onward)
            self._stages.append(work)
            add_up = _INCREMENT_OF_F.calls(inputs, space.runs[:1, 1:]) + summing_f
            last = _Stage(before[:, OF_F], add_up, after[:, OF_F], whole_f, values, [], [])
            self._last_stages.append(last)

    def spread(self, values: Reals) -> Reals:
        if values.shape[1] < self._rows * self._columns:
            padded = np.zeros((len(values), self._rows * self._columns), values.dtype)
            padded[:, self._filled] = values
            values = padded
        return values.reshape(-1, self._columns, self._rows).transpose(2, 0, 1).copy()

    def gather(self, cells: Reals) -> Reals:
        return cells.transpose(1, 2, 0).reshape(cells.shape[1], -1)[:, self._filled]

    def stages(
        self, state: Reals, y: Reals, gamma: stage.Operand
    ) -> Iterator[tuple[Reals, Reals, Reals]]:
        """Each stage's f(t), F(t−1) and γ(t), which the next stage overwrites."""
        self._f[...], self._b[...], self._gamma[...] = y, y, gamma
        for row in self._top_rows:
            row.fill(0)
        memory, by_stage = self._memory, state.swapaxes(0, 1)
        flat = by_stage.reshape(len(by_stage), -1)
        for left, fields, work in zip(range(len(flat) - 1, 0, -1), flat, cycle(self._stages)):
            places_before, add_up, places_after, make_whole, values, pass_on, to_the_last = work
            memory[places_before] = fields
            for call in add_up:
                call()
            memory.take(places_after, None, fields, "clip")  # the default mode buffers its output
            for call in make_whole:
                call()
            yield values
            for call in pass_on if left > 1 else to_the_last:
                call()
        by_stage[...] = flat.reshape(-1, len(state), FIELDS)
        last = self._last_stages[(len(flat) - 1) % 2]
        memory[last.places_before] = state[:, -1, OF_F]
        for call in last.add_up:
            call()
        state[:, -1, OF_F] = memory[last.places_after]
        for call in last.make_whole:
            call()
        yield last.values

    def peaks_before(self, y: Reals, peaks: Reals) -> Reals:
        """The largest size before each cell. `peaks`, one a channel, is advanced past them all."""
        sizes = np.empty((len(y) + 1, *y.shape[1:]), y.dtype)
        of_columns = np.maximum.reduce(np.abs(y, sizes[1:]))
        if not np.count_nonzero(of_columns > peaks[:, None]):  # as is usual, after a stream's start
            return peaks[:, None]
        running = np.maximum.accumulate(np.concatenate([peaks[:, None], of_columns], 1), 1)
        sizes[0], peaks[...] = running[:, :-1], running[:, -1]
        if of_columns.size < _MANY_COLUMNS:
            return np.maximum.accumulate(sizes[:-1])
        for above, row in pairwise(sizes[:-1]):
            np.maximum(above, row, out=row)
        return sizes[:-1]


def _summing(space: _Space) -> list[Call]:
    """From the terms to the three parts of the sums, in the order that state.py fixes."""
    _, runs, sums, base, partials, starts = space
    calls = _running_sums(runs)
    if np.may_share_memory(runs, sums):
        calls.insert(0, partial(runs[:, 0, :, 1:].fill, 0))
    if runs.shape[-1] > 1:
        calls.append(_copy(partials[..., 1:], runs[:, -1, :, :-1]))
        lanes = partials.reshape(-1, runs.shape[-1])
        calls += [partial(np.add.accumulate, lanes, 1, None, lanes), _copy(starts, base[..., :1])]
        base = starts
    return [*calls, partial(np.add, base, partials, starts)]


def _made_whole(space: _Space) -> list[Call]:
    """numpy is slow to start an operation that broadcasts, and quick to copy with broadcasting."""
    runs, sums, starts = space.runs, space.sums, space.starts[:, None]
    if np.may_share_memory(runs, sums):
        return [partial(np.add, starts, runs, sums)]
    return [_copy(sums, starts), partial(np.add, sums, runs, sums)]


def _running_sums(runs: Reals) -> list[Call]:
    """The quickest way to turn each column of `runs` into its running sum, in place."""
    runs = runs.reshape(*runs.shape[:2], -1)
    if runs.shape[-1] >= _MANY_COLUMNS:
        return [partial(np.add, above, row, row) for one in runs for above, row in pairwise(one)]
    if runs.shape[-1] % 2 == 0:  # as complex numbers, two columns cost the same as one
        runs = runs.view(np.result_type(runs, 1j))
    runs = runs.squeeze(2) if runs.shape[2] == 1 else runs
    return [partial(np.add.accumulate, runs, 1, None, runs)]


def _copy(target: Reals, source: Reals) -> Call:
    """On a long row that is shifted, a ufunc can be several times quicker than memmove."""
    if source.shape[-1] >= _LONG_ROW:
        return partial(np.positive, source, target)
    return partial(target.__setitem__, ..., source)


def _places(
    shape: tuple[int, int, int], side: int, run_row: int, b_row: int, column: int
) -> Indices:
    """Where in memory one column has a stage's state, as [channel, field]."""
    lines, channels, columns = shape
    fields = _lines_of_fields(lines, side, run_row, b_row) * (channels * columns) + column
    fields[BASE] -= column
    places: Indices = np.add.outer(np.arange(0, channels * columns, columns), fields)
    return places


@lru_cache
def _lines_of_fields(lines: int, side: int, run_row: int, b_row: int) -> Indices:
    at = _Space.of(np.arange(lines))
    return np.array([*at.base, *at.partials, *at.runs[:, run_row], at.inputs[side, 1, b_row]])


@lru_cache(maxsize=16)
def _memory_for(thread: int, dtype: np.dtype[Any], size_bits: int) -> Reals:
    """Grids of about the same size share their memory, which starts on a cache line."""
    memory = np.empty(2**size_bits + _CACHE_LINE, dtype)
    return memory[-memory.ctypes.data % _CACHE_LINE // dtype.itemsize :]
