"""Five ways to write the filter that agree in exact arithmetic and differ in floating point.

The direct solve and the square-root form loop over matrix rows and treat a block of samples at
once. Each sample still meets the operations that it would meet in a loop over time.
"""

import math

import numpy as np

from firproof.arrays import Reals
from firproof.fast.lattice import Lattice
from firproof.formulations.correct import rank_one
from firproof.formulations.correct.stream import (
    Stream,
    Transversal,
    back_substitute,
    dot_by_entries,
)
from firproof.parameters import InputError, Start


class DirectSolve(Transversal):
    """(4): sum A_t and b_t, and solve A_t w = b_t afresh at every sample.

    Gaussian elimination needs no pivoting on a positive definite matrix.
    """

    def _start(self) -> None:
        super()._start()
        self.gram, self._moment = self._diagonal(self._ridges()), self._zeros(self.order)

    def _learn(self, windows: Reals) -> Reals:
        a = self._sums(self.gram, windows[:, None] * windows)[..., 1:].copy()
        b = self._sums(self._moment, windows[0] * windows - self._c[..., None])[..., 1:]
        self.gram, self._moment = a[..., -1].copy(), b[..., -1].copy()
        for k in range(self.order - 1):
            multipliers = a[k + 1 :, k] / a[k, k]
            a[k + 1 :, k + 1 :] -= multipliers[:, None] * a[k, k + 1 :]
            b[k + 1 :] -= multipliers * b[k]
        return back_substitute(a, b)


class Footnote3(Transversal):
    """w_t = A_t⁻¹b_t, with the inverse kept by the rank-one (Sherman–Morrison) update as printed.

    Written so, the update keeps the inverse symmetric to the bit.
    """

    def _start(self) -> None:
        super()._start()
        self.inverse, self._moment = self._diagonal(1 / self._ridges()), self._zeros(self.order)

    def _learn(self, windows: Reals) -> Reals:
        inverses = np.empty((windows.shape[-1], *self.inverse.shape), self.dtype)
        rank_one.run(rank_one.footnote_3, windows, self.inverse, self.forgetting, inverses)
        b = self._sums(self._moment, windows[0] * windows - self._c[..., None])[..., 1:]
        self.inverse, self._moment = inverses[-1], b[..., -1]
        return dot_by_entries(np.moveaxis(inverses, 0, -1), b[:, None])


class Lemma2(Transversal):
    """Lemma 2(a): w_t = w_{t−1} − A_t⁻¹{(w_{t−1}ᵀY_t − Y_t)Y_t + c}.

    The inverse is updated through a gain vector, as is usual in recursive least squares, so
    rounding can make it asymmetric.
    """

    def _start(self) -> None:
        super()._start()
        self.inverse = self._diagonal(1 / self._ridges())

    def _learn(self, windows: Reals) -> Reals:
        # The copy is contiguous, as the loop's own vectors are.
        state = self.inverse, self.forgetting, self._weights.copy(), self._c
        weights = np.empty((windows.shape[-1], *self._weights.shape), self.dtype)
        self.inverse = rank_one.run(rank_one.lemma_2, windows, *state, weights)
        return np.moveaxis(weights, 0, -1)


class SquareRoot(Transversal):
    """QR: Givens rotations fold each window into R, where A_t = RᵀR, and (11) gives the weights.

    Row k is stored times R_kk, which makes its update a running sum. The newest tap comes last, so
    that A_t⁻¹e₁ in w_t = e₁ − s_t·A_t⁻¹e₁ takes one back-substitution.
    """

    def _start(self) -> None:
        super()._start()
        self._rows = self._diagonal(self._ridges()[::-1])

    def _learn(self, windows: Reals) -> Reals:
        n = windows.shape[-1]
        rows = np.zeros((self.order, *windows.shape), self.dtype)
        x, fade = windows[::-1], np.sqrt(self.forgetting)
        for k in range(self.order):
            sums = self._sums(self._rows[k, k:], x[0] * x)
            diagonal = np.sqrt(sums[0])
            before, after = diagonal[..., :-1], diagonal[..., 1:]
            cosine, sine = fade * before / after, x[0] / after
            x = cosine * x[1:] - fade * sine * (sums[1:, ..., :-1] / before)
            rows[k, k:] = sums[..., 1:]
        self._rows = rows[..., -1]

        right = np.zeros_like(windows)
        right[-1] = -self._shrinkages(n)[1:]
        weights = back_substitute(rows, right)[::-1]
        weights[0] += 1
        return weights


class FastLattice(Stream):
    """The lattice of `firproof.fast`, in the precision asked for and with nothing refused."""

    start: Start = "lattice"

    def _start(self) -> None:
        if self.forgetting < 1 and self.start != "lattice":
            raise InputError("with forgetting, a lattice has the start 'lattice'")
        self._lattice = Lattice(
            self.order,
            self.ridge,
            math.prod(self.batch),
            self.dtype.type,
            capped=self.capped,
            forgetting=self.forgetting,
        )

    @property
    def weights(self) -> Reals:
        return self._lattice.weights(self.noise_var).reshape(*self.batch, self.order)

    def _estimate(self, samples: Reals) -> Reals:
        y = samples.reshape(-1, samples.shape[-1])
        return self._lattice.estimate(y, self.noise_var).reshape(samples.shape)
