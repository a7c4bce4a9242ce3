"""Which engine runs a block. All three give the same bits, so the choice is only about time."""

import os
from importlib import import_module
from typing import Literal, Protocol, cast, get_args

from firproof.fast import on_arrays, on_floats
from firproof.fast.state import Array
from firproof.parameters import InputError

JitMode = Literal["auto", "on", "off"]

# Rough costs in nanoseconds. Only their ratios matter.
_LOADING_NUMBA = 1e9
_FLOAT_STAGE, _ARRAY_STAGE, _ARRAY_CALLS = 800, 9, 20_000
_FEW_SAMPLES = _ARRAY_CALLS // _FLOAT_STAGE


class Estimator(Protocol):
    def __call__(
        self,
        state: Array,
        count: int,
        samples: Array,
        noise_var: float,
        ridge: float,
        limit: float,
        out: Array,
    ) -> bool:
        """Filter `samples`, [channel, time], into `out`, and advance `state` past them.

        `count` samples came before, and no multiple of BLOCK falls inside. The last run is left
        open. True if every sample is within `limit` and every estimate is finite.
        """


class Predictor(Protocol):
    def __call__(
        self, state: Array, count: int, samples: Array, emphasis: Array, slots: Array, out: Array
    ) -> None:
        """The same, but store stage m's f, F and γ in `out[:, slots[m]]` unless that is -1."""


class _Compiled(Protocol):
    estimate: Estimator
    predict: Predictor


_mode = os.environ.get("FIRPROOF_JIT", "").lower() or "auto"
_compiled: _Compiled | None = None
_spent = 0.0


def set_jit(mode: JitMode) -> None:
    """Use numba always, never, or ("auto") when it is installed and would repay its loading.

    The environment variable FIRPROOF_JIT sets the mode that a process starts with.
    """
    global _mode, _compiled
    _check_mode("mode", mode)
    _mode, _compiled = mode, _load_numba() if mode == "on" else None


def estimator(state: Array, length: int) -> Estimator:
    """The engine for a job of `length` samples a channel."""
    if state.itemsize != 8:
        return on_arrays.estimate
    if _compiled:
        return _compiled.estimate
    few = length < _FEW_SAMPLES and len(state) == 1
    if _mode != "off" and (compiled := _load_if_worthwhile(state, length, few)):
        return compiled.estimate
    return on_floats.estimate if few else on_arrays.estimate


def predictor(state: Array, length: int) -> Predictor:
    if state.itemsize == 8 and (compiled := _compiled or _load_if_worthwhile(state, length, False)):
        return compiled.predict
    return on_arrays.predict


def _load_if_worthwhile(state: Array, length: int, few: bool) -> _Compiled | None:
    """Load numba once this job and those before it cost as much as that does.

    Whatever comes later, the time is then within about twice the best choice in hindsight.
    """
    global _spent, _compiled, _mode
    if _mode == "auto":
        channels, order, _ = state.shape
        stage = length * _FLOAT_STAGE if few else _ARRAY_CALLS + channels * length * _ARRAY_STAGE
        _spent += order * stage
        if _spent >= _LOADING_NUMBA:
            try:
                _compiled = _load_numba()
            except InputError:
                _mode = "off"
    elif _mode != "off":
        _check_mode("FIRPROOF_JIT", _mode)
        _compiled = _load_numba()
    return _compiled


def _check_mode(name: str, mode: str) -> None:
    if mode not in get_args(JitMode):
        raise InputError(f"{name} must be 'auto', 'on' or 'off', not {mode!r}")


def _load_numba() -> _Compiled:
    try:
        return cast(_Compiled, import_module("firproof.fast.compiled"))
    except (ImportError, RuntimeError) as error:  # RuntimeError: no folder for numba's cache
        raise InputError(f"the JIT is on, but needs the [jit] extra to work: {error}") from error
