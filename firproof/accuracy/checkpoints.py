"""The reference's word that a port is held to the right values."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from firproof.accuracy import denoised, error_bound, oracle
from firproof.accuracy.scope import Scope
from firproof.arrays import Floats, Indices
from firproof.case import Case

# Of order³ in all, which an exact solve costs: a tenth of a second or less.
_EFFORT = 2**16


class Unconfirmed(ArithmeticError):
    """The reference does not give the values that a port was to be held to."""


class Checkpoints(NamedTuple):
    """Some expected values of a case. The last rests on every sum, so it vouches for the rest."""

    case: Case
    at: Indices
    expected: Floats
    tolerance: Floats

    def confirm(self, scope: Scope) -> None:
        """For the denoiser, the reference confirms the start of the case in their place."""
        if scope.denoiser:
            is_confirmed = denoised.is_confirmed(denoised.confirmable(self.case))
        else:
            is_confirmed = self._are_exact(scope)
        if not is_confirmed:
            raise Unconfirmed(f"our expected values are not accurate enough on {self.case.name}")

    def cost(self, scope: Scope) -> float:
        """Of confirming them, as a share of what is quick."""
        if scope.denoiser:
            return denoised.effort(denoised.confirmable(self.case)) / denoised.EFFORT
        return len(self.at) * self.case.order**3 / _EFFORT

    def _are_exact(self, scope: Scope) -> bool:
        """They may use up a quarter of their tolerance."""
        exact = oracle.exact_at(self.case, self.at)
        if scope.is_fixed_point:  # They were rounded, and a tie may have gone either way.
            is_tie = np.abs(exact - self.expected) < 0.5 + 1e-3
            exact = np.where(is_tie, self.expected, scope.output(exact))
        return not np.any(error_bound.ratios(self.expected, exact, self.tolerance) > 1 / 4)


def confirm_some(cases: Iterable[Checkpoints], scope: Scope) -> None:
    """One of the highest order, and as many others as are quick."""
    *others, highest = sorted(cases, key=lambda points: points.case.order)
    highest.confirm(scope)
    cost = 0.0
    for points in others:
        if (cost := cost + points.cost(scope)) <= 1:
            points.confirm(scope)
