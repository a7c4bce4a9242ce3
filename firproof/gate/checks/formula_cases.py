"""The inputs of the checks of the formula and of behaviour.

The filter is unchanged if y is scaled by √ridge and σ² by the ridge, so sizes are in those units.
Most signals are quiet, because a loud start widens the tolerance for the whole case.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from firproof.accuracy.scope import DEFAULT_LENGTH, Scope
from firproof.arrays import Floats
from firproof.gate.checks.tolerance import make_vector
from firproof.gate.checks.vector import Vector
from firproof.parameters import check_whole
from firproof.results import DEFAULT_SEED
from firproof.signals.families import FAMILIES

Cases = Iterable[Vector | None]
"""None stands for an input that could not fail in this scope."""

DEFAULT_EXAMPLES = 100


class _Run(NamedTuple):
    """The longer a run, the quieter it must be: its energy widens the tolerance."""

    order: int
    length: int
    size: float


_LONG_RUNS = (
    _Run(order=33, length=1100, size=0.25),  # past a buffer of 1,024
    _Run(order=11, length=4200, size=0.13),  # past one of 4,096
    _Run(order=4, length=DEFAULT_LENGTH, size=0.016),
    _Run(order=1, length=13 * 8192, size=1),  # ends with a block of any power of two to 8,192
)
_ORACLE_EFFORT = DEFAULT_LENGTH * 16**2  # Samples × order². `endurance` runs every order in full.
_QUIETEST = {"float32": 3e-15}
_FEWEST_COUNTS = 256


@dataclass(frozen=True)
class Inputs:
    """Of these, only `drawn` depends on `seed` and `examples`."""

    scope: Scope
    seed: int = DEFAULT_SEED
    examples: int = DEFAULT_EXAMPLES

    def __post_init__(self) -> None:
        check_whole("seed", self.seed, 0)
        check_whole("examples", self.examples, 1, 100_000)

    def start_up(self) -> Cases:
        for order in (1, 2, 3):
            yield self._case("whole numbers", [1, 2, -1, 3, 0, 2], order, 0.5)
        for order, level in ((1, 0.7), (2, 0.5), (4, 0.4), (7, 0.3)):
            yield self._named("white", order, 4, level, 0.3)

    def short_inputs(self) -> Cases:
        for order, length in ((1, 0), (3, 0), (1, 1), (3, 1), (3, 2), (3, 3), (8, 5), (16, 15)):
            yield self._case("white", 0.6 * _signal("white", length), order, 0.3)

    def signals(self) -> Cases:
        for place, family in enumerate(FAMILIES):
            yield self._named(family, (2, 3, 4, 5, 8)[place % 5], 96, 0.6, 0.07)
        white = _signal("white", 80)
        shapes = {
            "negative": -np.abs(white),
            "two levels": np.sign(white),
            "held": np.repeat(white[:20], 4),
            "ramp": np.linspace(-1, 1, 80),
            "outlier": np.where(np.arange(80) == 60, 8, white / 8),
        }
        for name, y in shapes.items():
            yield self._case(name, y, 3, 0.07)

    def onsets(self) -> Cases:
        """The gain passes 1, and the prediction passes the peak: what the capped filter holds."""
        for order in (2, 3):
            yield self._case("steep rise", np.array([1, 3, 9, 0, -5, 14, 2]) / 3, order, 1 / 9)
        for order in (1, 3):
            yield self._case("zeros, then loud", [0, 0, 0, 0, 1.3, 0.2, -1.7, 0.5], order, 0.6)
        yield self._case("rise and fall", np.r_[1.3 ** np.arange(24), 1, 1, 1] / 99, 4, 0.4 / 99)

    def orders(self) -> Cases:
        for order in sorted(set(self.scope.orders)):
            yield self._named("noisy-tone", order, 12 + min(order, 8), 1.2 / order, 0.3 / order)

    def noise_levels(self) -> Cases:
        for noise_var in (0, 1e-12, 1e-7, 1e-3, 0.3, 1, 3, 70.1, 1e4 / 3, 1e9 / 7):
            yield self._named("noisy-tone", 3, 40, 0.5, noise_var)
        for noise_var in (0, 2.1):
            yield self._named("white", 1, 40, 0.5, noise_var)
        yield self._named("white", 2, 400, 0.05, 0)  # A floor under σ² adds up.

    def silence(self) -> Cases:
        tone, gap = 0.4 * _signal("noisy-tone", 40), np.zeros(200)
        for noise_var in (0, 0.3):
            yield self._case("zeros", gap[:20], 3, noise_var)
            yield self._case("tone, zeros, tone", np.r_[tone, gap, tone], 3, noise_var)
        yield self._case("two zeros, tone", np.r_[0, 0, tone], 1, 0.3)
        yield self._case("long silence, tone", np.r_[np.zeros(3000), tone], 4, 1e-3)
        for noise_var in (0, 1):
            yield self._case("constant", np.ones(60), 4, noise_var)

    def magnitudes(self) -> Cases:
        for level in (_QUIETEST.get(self.scope.precision, 1e-60), 1e-8, 1e-5, 1e-2):
            yield self._named("white", 3, 24, level, 0.3)
        for level in (4, 20):
            yield self._named("noisy-tone", 2, 40, level, 0.09 * level**2)
        # A gradual rise stays well conditioned up to sizes at which a sudden start would not be.
        top = min(
            self.scope.amplitude / self._unit, 2e7 if self.scope.precision == "float32" else 1e30
        )
        for order, end in ((1, 1e3), (1, top), (3, top), (12, top)):
            yield self._rise(order, 1 / 3, min(end, top))

    def drawn(self) -> Cases:
        from hypothesis import strategies as st  # It is slow to load, and only this needs it.

        from firproof.search import examples_of
        from firproof.signals.observed import observed_signals

        highest = 2 if self.scope.precision == "float64" else 0
        inputs = st.tuples(
            observed_signals(min_size=2, max_size=64, min_exponent=-4, max_exponent=highest),
            st.integers(1, 6) | st.integers(1, 6) | st.integers(1, 30),
            st.floats(1e-3, 1) | st.integers(-8, 4).map(lambda power: 10.0**power) | st.just(0.0),
        )
        for place, drawn in enumerate(examples_of(inputs, examples=self.examples, seed=self.seed)):
            yield self._case(f"example {place}", *drawn)

    def everyday(self) -> Cases:
        """For the checks of behaviour, which compare a candidate with itself."""
        for order, length, noise_var in ((1, 30, 0.21), (3, 40, 0.061), (12, 300, 0.0047)):
            yield self._named("noisy-tone", order, length, 2 / math.sqrt(length), noise_var)

    def streams(self) -> Cases:
        """Long enough for a stream to fill and recycle a buffer of 4,096."""
        return [*self.everyday(), self._named("noisy-tone", 5, 4500, 0.03, 2e-4)]

    def probes(self) -> Cases:
        """What a known mistake must also reproduce before it is named."""
        highest = max(self.scope.orders)
        yield from self.everyday()
        yield from self.onsets()
        yield self._named("white", highest, 8, 1 / highest, 0.013)
        yield self._named("white", 2, 8, 0.5, 2.6)  # Below 1, a truncated σ² looks ignored.

    def long_run(self) -> Cases:
        """Signals that keep changing: on a stationary one, forgetting the past costs nothing."""
        for order, length, size in _LONG_RUNS:
            level = size / math.sqrt(max(order, self.scope.nearest(order)))
            length = min(length, _ORACLE_EFFORT // self.scope.nearest(order) ** 2)
            rng = np.random.default_rng(length)
            stretches = [FAMILIES["noisy-tone"](length // 5 + 1, rng) * k for k in (2, 4, 3, 6, 4)]
            y = np.concatenate(stretches)[:length] * level / 3
            yield self._case("changing tones", y, order, level**2 / 4)

    def _named(
        self, family: str, order: int, extra: int, level: float, noise_var: float
    ) -> Vector | None:
        """`extra` samples after the window has filled."""
        y = level * _signal(family, self.scope.nearest(order) + extra)
        return self._case(f"{family} of size {level:.2g}", y, order, noise_var)

    def _rise(self, order: int, start: float, end: float) -> Vector | None:
        """With a larger σ², the first estimates would dwarf the last and widen their tolerance."""
        start, decades = min(start, end), round(math.log10(max(end / start, 10)))
        order = self.scope.nearest(order)
        y = np.r_[np.geomspace(start, end, 16 + max(14, order) * decades), np.full(16, end)]
        y *= np.sign(_signal("white", len(y))) * np.random.default_rng(0).uniform(0.6, 1, len(y))
        return self._case(f"rise to {end:.3g}", y, order, start * end / order**2)

    def _case(self, name: str, y: ArrayLike, order: int, noise_var: float) -> Vector | None:
        scaled, order = np.multiply(y, self._unit), self.scope.nearest(order)
        return make_vector(name, scaled, order, noise_var * self._unit**2, self.scope)

    @property
    def _unit(self) -> float:
        """√ridge, but a fixed-point port needs enough counts to show anything."""
        root = math.sqrt(self.scope.ridge)
        return (
            min(max(root, _FEWEST_COUNTS), self.scope.amplitude)
            if self.scope.is_fixed_point
            else root
        )


def _signal(family: str, length: int) -> Floats:
    return FAMILIES[family](length, np.random.default_rng(length))
