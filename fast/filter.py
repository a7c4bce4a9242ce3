"""The paper's filter for whole arrays and for streams."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from firproof.fast.lattice import Lattice
from firproof.fast.samples import as_samples
from firproof.parameters import check_filter


class Filter:
    def __init__(self, order: int, noise_var: float, ridge: float = 1.0, *, axis: int = -1) -> None:
        check_filter(order, noise_var, ridge)
        self.order, self.noise_var, self.ridge, self.axis = (
            int(order),
            float(noise_var),
            float(ridge),
            axis,
        )
        self._lattice: Any = None
        self._shape: tuple[int, ...] = ()

    def process(self, chunk: ArrayLike) -> NDArray[np.float64]:
        y = np.moveaxis(as_samples(chunk), self.axis, -1)
        if self._lattice is None:
            self._shape = y.shape[:-1]
            self._lattice = Lattice(self.order, self.ridge, int(np.prod(self._shape)))
        out = self._lattice.estimate(
            y.reshape(int(np.prod(self._shape)), y.shape[-1]), self.noise_var
        )
        return np.moveaxis(out.reshape(y.shape), -1, self.axis)

    @property
    def weights(self) -> NDArray[np.float64]:
        if self._lattice is None:
            return np.zeros(self.order)
        return np.reshape(self._lattice.weights(self.noise_var), (*self._shape, self.order))


def estimate(
    y: ArrayLike, order: int, noise_var: float, *, ridge: float = 1.0, axis: int = -1
) -> NDArray[np.float64]:
    return Filter(order, noise_var, ridge, axis=axis).process(y)
