"""One table's way through the lattice, for numba: the same stage functions and order of sums.

Samples go through in tables of RUN rows and at most WIDTH columns, one run a column, which fit
the first-level cache. The loops along a row are the ones that vectorise. There is no fast-math, so
the bits are numpy's.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
from numba.extending import register_jitable

from firproof.fast.stage import denoised, increments, next_errors, shrinkage
from firproof.fast.state import BASE_AT, DELAYED_AT, PARTIAL_AT, RUN, RUN_AT, Array, layout

WIDTH = 64

_Function = TypeVar("_Function", bound=Callable[..., object])


def _inlined(function: _Function) -> _Function:
    register_jitable(error_model="numpy", forceinline=True, _nrt=False)(function)
    return function


for _shared in (denoised, increments, next_errors, shrinkage, layout):
    _inlined(_shared)


class Table(NamedTuple):
    channels: int
    length: int
    rows: int
    columns: int  # for each channel
    lead: int


class Work(NamedTuple):
    """Flat tables, allocated one by one so that the compiler sees that they do not overlap."""

    y: Array
    f: Array
    b: Array  # a spare row for each stage: starting one row higher is the one-sample delay
    gamma: Array
    energy: Array
    runs: Array  # a row each for F, B and Δ
    starts: Array


@_inlined
def _at(row: int, column: int) -> np.uint64:
    """Unsigned, so that numba does not test for a negative index, which stops vectorisation."""
    return np.uint64(row * WIDTH + column)


@_inlined
def spread(values: Array, table: Table, cells: Array) -> None:
    for channel in range(table.channels):
        for column in range(table.columns):
            first, j = column * table.rows - table.lead, channel * table.columns + column
            if 0 <= first <= table.length - RUN:
                for row in range(RUN):
                    cells[_at(row, j)] = values[channel, np.uint64(first + row)]
            else:
                for row in range(table.rows):
                    inside = 0 <= first + row < table.length
                    cells[_at(row, j)] = values[channel, first + row] if inside else 0.0


@_inlined
def gather(cells: Array, table: Table, values: Array) -> None:
    for channel in range(table.channels):
        for column in range(table.columns):
            first, j = column * table.rows - table.lead, channel * table.columns + column
            if 0 <= first <= table.length - RUN:
                for row in range(RUN):
                    values[channel, np.uint64(first + row)] = cells[_at(row, j)]
            else:
                for row in range(max(-first, 0), min(table.rows, table.length - first)):
                    values[channel, first + row] = cells[_at(row, j)]


@_inlined
def _delay(state: Array, table: Table, work: Work, b: int) -> None:
    """Make the table that starts at `b` the one that starts a row lower, one sample late."""
    last_row = (table.lead + table.length - 1) % RUN
    for j in range(table.channels * table.columns - 1):
        work.b[_at(b, j + 1)] = work.b[_at(b + table.rows, j)]
    for channel in range(table.channels):
        first = channel * table.columns
        newest = work.b[_at(b + last_row + 1, first + table.columns - 1)]
        work.b[_at(b, first)] = 0.0
        work.b[_at(b + table.lead, first)] = state[channel, DELAYED_AT]
        state[channel, DELAYED_AT] = newest


@_inlined
def _open_runs(state: Array, table: Table, work: Work) -> None:
    for j in range(3 * WIDTH):
        work.runs[j] = 0.0
    for channel in range(table.channels):
        for k in range(3):
            work.runs[_at(k, channel * table.columns)] = state[channel, RUN_AT + k]


@_inlined
def _keep_last_runs(state: Array, table: Table, work: Work) -> None:
    for channel in range(table.channels):
        for k in range(3):
            state[channel, RUN_AT + k] = work.runs[_at(k, (channel + 1) * table.columns - 1)]


@_inlined
def _add_to_runs(work: Work, j: int, f: float, b: float, gamma: float) -> None:
    forward, backward, cross = increments(f, b, gamma)
    work.runs[_at(0, j)] += forward
    work.runs[_at(1, j)] += backward
    work.runs[_at(2, j)] += cross


@_inlined
def _total_row(work: Work, b: int, row: int, width: int) -> None:
    for j in range(width):
        work.energy[_at(row, j)] = work.runs[_at(0, j)]
        f, gamma = work.f[_at(row, j)], work.gamma[_at(row, j)]
        _add_to_runs(work, j, f, work.b[_at(b + row, j)], gamma)


@_inlined
def _total_full_columns(work: Work, b: int, width: int) -> None:
    """`_total_row` for all RUN rows. The compiler unrolls them and keeps the sums in registers."""
    for j in range(width):
        forward, backward, cross = work.runs[_at(0, j)], work.runs[_at(1, j)], work.runs[_at(2, j)]
        for row in range(RUN):
            at = _at(row, j)
            terms = increments(work.f[at], work.b[_at(b + row, j)], work.gamma[at])
            forward, backward, cross = forward + terms[0], backward + terms[1], cross + terms[2]
        work.runs[_at(0, j)], work.runs[_at(1, j)], work.runs[_at(2, j)] = forward, backward, cross


@_inlined
def _find_starts(state: Array, table: Table, work: Work) -> None:
    """Each run's base + partial, from the totals of the runs before it."""
    for channel in range(table.channels):
        sums = state[channel]
        bases = sums[BASE_AT], sums[BASE_AT + 1], sums[BASE_AT + 2]
        forward, backward, cross = sums[PARTIAL_AT], sums[PARTIAL_AT + 1], sums[PARTIAL_AT + 2]
        for column in range(table.columns):
            j = channel * table.columns + column
            if column:
                forward += work.runs[_at(0, j - 1)]
                backward += work.runs[_at(1, j - 1)]
                cross += work.runs[_at(2, j - 1)]
            work.starts[_at(0, j)] = bases[0] + forward
            work.starts[_at(1, j)] = bases[1] + backward
            work.starts[_at(2, j)] = bases[2] + cross
        sums[PARTIAL_AT], sums[PARTIAL_AT + 1], sums[PARTIAL_AT + 2] = forward, backward, cross


@_inlined
def _read_sum(work: Work, k: int, j: int) -> float:
    total: float = work.starts[_at(k, j)] + work.runs[_at(k, j)]
    return total


@_inlined
def _advance_row(work: Work, b: int, row: int, width: int) -> None:
    for j in range(width):
        at, at_b = _at(row, j), _at(b + row, j)
        f, late, gamma = work.f[at], work.b[at_b], work.gamma[at]
        forward, backward, cross = (
            _read_sum(work, 0, j),
            _read_sum(work, 1, j),
            _read_sum(work, 2, j),
        )
        _add_to_runs(work, j, f, late, gamma)
        work.f[at], work.b[at_b], work.gamma[at] = next_errors(
            f, late, gamma, forward, backward, cross, _read_sum(work, 1, j)
        )


@_inlined
def run_stages(state: Array, table: Table, work: Work, slots: Array, record: Array) -> None:
    """Take the table from Y and γ to the last stage's f and F, recording on the way."""
    order, width = state.shape[1], min(table.channels * table.columns, WIDTH)
    last_row = (table.lead + table.length - 1) % RUN
    for row in range(table.rows):
        for j in range(width):
            work.f[_at(row, j)] = work.b[_at(order + row, j)] = work.y[_at(row, j)]
    for m in range(order):
        sums, b, last = state[:, m], order - 1 - m, m == order - 1
        slot = slots[m] if len(slots) else -1
        _delay(sums, table, work, b)
        _open_runs(sums, table, work)
        if last or slot >= 0:
            for row in range(table.rows):
                _total_row(work, b, row, width)
                if last and row == last_row:
                    _keep_last_runs(sums, table, work)
        elif table.columns > 1:
            _total_full_columns(work, b, width)
        _find_starts(sums, table, work)
        if last or slot >= 0:
            for row in range(table.rows):
                for j in range(width):
                    work.energy[_at(row, j)] += work.starts[_at(0, j)]
        if slot >= 0:
            for k, cells in enumerate((work.f, work.energy, work.gamma)):
                gather(cells, table, record[k, slot])
        if not last:
            _open_runs(sums, table, work)
            for row in range(table.rows):
                _advance_row(work, b, row, width)
                if row == last_row:
                    _keep_last_runs(sums, table, work)


@_inlined
def denoise(
    table: Table, work: Work, count: int, noise_var: float, ridge: float, limit: float
) -> bool:
    """Replace Y by its estimates, and say whether all of both are in range."""
    width, sound = min(table.channels * table.columns, WIDTH), True
    for channel in range(table.channels):
        for column in range(table.columns):
            work.runs[_at(0, channel * table.columns + column)] = count - table.lead + column * RUN
    for row in range(table.rows):
        for j in range(width):
            y, time = work.y[_at(row, j)], work.runs[_at(0, j)] + row
            f, forward = work.f[_at(row, j)], work.energy[_at(row, j)]
            work.y[_at(row, j)] = x = denoised(y, f, forward, shrinkage(time, noise_var, ridge))
            filled = (time >= count) & (time < count + table.length)
            sound &= (abs(y) <= limit) & ((abs(x) < np.inf) | (not filled))
    return sound
