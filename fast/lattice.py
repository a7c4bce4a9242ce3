"""The lattice's state, and the driver that takes samples through it block by block."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from firproof.fast import stage

Array = NDArray[Any]
BLOCK = 4096


class Prediction(NamedTuple):
    """f(t), F(t−1) and γ(t), each [order, channel, time]."""

    error: Array
    energy: Array
    conversion: Array


class Lattice:
    def __init__(
        self, order: int, ridge: float, channels: int = 1, dtype: DTypeLike = np.float64
    ) -> None:
        self.order, self.count = order, 0
        self.base = np.zeros((order, 3, channels, 1), dtype)
        self.ridge = self.base.dtype.type(ridge)
        self.base[:, :2] = ridge
        self.partial = np.zeros_like(self.base)
        self.delayed = np.zeros((order, channels, 1), dtype)

    def estimate(self, samples: Array, noise_var: float) -> Array:
        out = np.empty(samples.shape, self.base.dtype)
        for part in self._blocks(samples.shape[1]):
            y = samples[:, part].astype(out.dtype)
            counts = np.arange(self.count, self.count + y.shape[1]).astype(out.dtype)
            for f, energy, _ in self._stages(y, 1):
                pass
            out[:, part] = stage.denoised(
                y, f, energy, stage.shrinkage(counts, out.dtype.type(noise_var), self.ridge)
            )
        return out

    def predict(
        self, samples: Array, orders: Sequence[int], emphasis: Array | None = None
    ) -> Prediction:
        out = np.empty((3, len(orders), *samples.shape), self.base.dtype)
        for part in self._blocks(samples.shape[1]):
            gamma = 1 if emphasis is None else emphasis[part].astype(out.dtype)
            for m, values in enumerate(self._stages(samples[:, part].astype(out.dtype), gamma), 1):
                if m in orders:
                    for target, value in zip(
                        out[:, list(orders).index(m), :, part], values, strict=True
                    ):
                        target[...] = value
        return Prediction(*out)

    def rescale(self, factor: float) -> None:
        self.base *= factor
        self.partial *= factor

    def weights(self, noise_var: float) -> Array:
        sums = self.base + self.partial
        a, c, gain = np.zeros((3, sums.shape[2], self.order), sums.dtype)
        a[:, 0] = c[:, 0] = 1
        gamma = 1
        for (forward, backward, cross), b in zip(sums[:-1], self.delayed[:-1], strict=True):
            earlier = c + b * gain
            backward_now = backward + gamma * b * b
            gain = gain + gamma * b / backward_now * c
            a, c, gamma = stage.next_errors(
                a, np.roll(earlier, 1, axis=1), gamma, forward, backward, cross, backward_now
            )
        shrink = stage.shrinkage(self.count, noise_var, self.ridge)
        weights: Array = stage.denoised(
            np.eye(1, self.order, dtype=sums.dtype), a, sums[-1, 0], shrink
        )
        return weights

    def _blocks(self, length: int) -> Iterator[slice]:
        start = 0
        while start < length:
            size = min(length - start, BLOCK - self.count % BLOCK)
            yield slice(start, start + size)
            start, self.count = start + size, self.count + size
            if self.count % BLOCK == 0:
                total = self.base + self.partial
                absorbed = total - self.base
                self.partial = (self.base - (total - absorbed)) + (self.partial - absorbed)
                self.base = total

    def _stages(self, y: Array, gamma: Any) -> Iterator[tuple[Array, Array, Array]]:
        f = b = y
        for base, partial, delayed in zip(self.base, self.partial, self.delayed, strict=True):
            shifted = np.concatenate([delayed, b], axis=1)
            b, delayed[...] = shifted[:, :-1], shifted[:, -1:]
            sums = np.concatenate([partial, stage.increments(f, b, gamma)], axis=2).cumsum(axis=2)
            partial[...] = sums[:, :, -1:]
            sums += base
            yield f, sums[0, :, :-1], gamma
            f, b, gamma = stage.next_errors(f, b, gamma, *sums[:, :, :-1], sums[1, :, 1:])
