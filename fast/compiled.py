"""The numba engine. Importing it compiles the kernel, or loads it from numba's cache."""

import zlib
from collections.abc import Callable
from pathlib import Path

import numba
import numpy as np

from firproof.fast.compiled_table import WIDTH, Table, Work, denoise, gather, run_stages, spread
from firproof.fast.state import PARTIAL_AT, RUN, RUN_AT, Array, layout


def _compile(sources: int) -> Callable[..., bool]:
    """numba's cache watches this file only, but is keyed on closures: hence `sources`."""
    floats = numba.float64
    given = numba.types.Array(floats, 2, "A", readonly=True)
    signature = numba.boolean(
        *(floats[:, :, ::1], numba.int64, given, floats, floats, floats, floats[:, :]),
        *(given, numba.int64[::1], floats[:, :, :, :]),
    )

    def kernel(
        state: Array,
        count: int,
        samples: Array,
        noise_var: float,
        ridge: float,
        limit: float,
        out: Array,
        emphasis: Array,
        slots: Array,
        record: Array,
    ) -> bool:
        cells, three = RUN * WIDTH, 3 * WIDTH
        work = Work(
            np.empty(cells),
            np.empty(cells),
            np.empty(cells + state.shape[1] * WIDTH),
            np.empty(cells),
            np.empty(cells),
            np.empty(three),
            np.empty(three),
        )
        sound, length = sources >= 0, samples.shape[1]
        group = max(WIDTH // layout(count, length)[1], 1)
        for first in range(0, len(state), group):
            channels, start = slice(first, first + group), 0
            sums = state[channels]
            while start < length:
                stop = min(length, start + RUN * WIDTH - (count + start) % RUN)
                rows, columns, lead = layout(count + start, stop - start)
                table = Table(len(sums), stop - start, rows, columns, lead)
                spread(samples[channels, start:stop], table, work.y)
                if len(slots):
                    spread(emphasis[channels, start:stop], table, work.gamma)
                else:
                    for j in range(rows * WIDTH):
                        work.gamma[j] = 1.0
                run_stages(sums, table, work, slots, record[:, :, channels, start:stop])
                if not len(slots):
                    sound &= denoise(table, work, count + start, noise_var, ridge, limit)
                    gather(work.y, table, out[channels, start:stop])
                if stop < length:  # then the group is one channel, and its last run is full
                    for m in range(sums.shape[1]):
                        for k in range(3):
                            sums[0, m, PARTIAL_AT + k] += sums[0, m, RUN_AT + k]
                            sums[0, m, RUN_AT + k] = 0.0
                start = stop
        return sound

    compiled: Callable[..., bool] = numba.njit(
        signature, cache=True, nogil=True, error_model="numpy"
    )(kernel)
    return compiled


_kernel = _compile(
    zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))
)
_NO_ROWS, _NO_SLOTS, _NO_RECORD = np.empty((0, 0)), np.empty(0, np.int64), np.empty((0, 0, 0, 0))


def estimate(
    state: Array,
    count: int,
    samples: Array,
    noise_var: float,
    ridge: float,
    limit: float,
    out: Array,
) -> bool:
    return _kernel(
        state, count, samples, noise_var, ridge, limit, out, _NO_ROWS, _NO_SLOTS, _NO_RECORD
    )


def predict(
    state: Array, count: int, samples: Array, emphasis: Array, slots: Array, out: Array
) -> None:
    emphasis = np.broadcast_to(emphasis, samples.shape)
    _kernel(state, count, samples, 0.0, 0.0, 0.0, _NO_ROWS, emphasis, slots, out)
