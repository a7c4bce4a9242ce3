"""Scenes as cases: at the declared orders, amplitude and length, and in the port's type."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle, islice, product
from typing import cast

import numpy as np

from firproof.accuracy.pauses import memories_to_recover, memory
from firproof.accuracy.recording import Recording
from firproof.accuracy.scope import DEFAULT_LENGTH, Scope
from firproof.accuracy.thresholds import cleared
from firproof.arrays import Generated, Reals
from firproof.case import Case
from firproof.signals import repertoire
from firproof.signals.scenes import Scene, SceneState

SHORT = 1000
COMPACT_LENGTH, LONGEST_COMPACT = 160, 2**12
"""In a vector file for a small device: a case, and the longest declared length stored in full."""
EXAMPLES_PER_SCENE = 10
"""A scene costs about as much as so many of the examples that hypothesis draws for the formula."""

# The samples before, in and after a pause. The silence lasts over a second at 48 kHz, and the
# tone is back before sample 2¹⁶.
_SILENCE, _STUCK = (15_000, 50_000, 1000), (1000, 5000, 1000)
# In memories. The sums fade by 5e8, and ports that have no guard can still come back from that.
_WIND_UP = 20
_QUIET = 2000, 20_000


@dataclass(frozen=True, eq=False)
class SceneCase(Case):
    """If the case is longer than its scene, the scene runs in laps."""

    scene: Scene


@dataclass(frozen=True, eq=False)
class RangeCases:
    scope: Scope
    seed: int
    recording: Recording | None = None
    drawn: int = 0

    @property
    def corners(self) -> list[int]:
        """The lowest, a middle and the highest order."""
        low, high = min(self.scope.orders), max(self.scope.orders)
        return sorted({low, self.scope.nearest((low + high) // 2 | 1), high})

    def short_cases(self) -> Iterator[Case]:
        """The onsets at each corner, every pair of states and every order, and drawn scenes."""
        for order, scene in product(self.corners, repertoire.onsets(self.seed)):
            yield self._short(scene, order)
        others = [order for order in self.scope.orders if order not in self.corners]
        count = max(len(repertoire.PAIRS), len(others))
        orders = [*others, *islice(cycle(self.corners), count - len(others))]
        yield from map(self._short, repertoire.pairs(self.seed), orders)
        yield from map(self._short, self._drawn_scenes(), cycle(self.corners[::-1]))

    def loudest_cases(self) -> Iterator[Case]:
        """A few that reach the amplitude with every sound."""
        ends = sorted({self.corners[0], self.corners[-1]})
        for order, scene in product(ends, repertoire.onsets(self.seed)):
            yield self._short(scene.within(SHORT // 2), order)

    def long_cases(self) -> Iterator[Case]:
        """Two of the full length, at the lowest and the highest order; then holds and pauses."""
        # The most noise may overflow an integer sum. In floating point it only magnifies drift.
        noise = repertoire.NOISE_LEVELS[-1] if self.scope.is_fixed_point else repertoire.LONG_NOISE
        yield self._full_length(repertoire.most_energy(self.seed, noise), self.corners[0])
        yield self._full_length(repertoire.tour(self.seed), self.corners[-1])
        middle = self.corners[len(self.corners) // 2]
        yield self._short(self._holds(), middle)
        yield self.case(self._long_pause(SceneState.SILENCE), middle, self.scope.length // 2 + 1)
        yield self.case(self._long_pause(SceneState.LOW_RAIL), middle)
        yield self.case(self._long_pause(SceneState.HIGH_RAIL), middle)

    def compact_short_cases(self) -> Iterator[Case]:
        scenes = [*repertoire.onsets(self.seed), *repertoire.glimpses(self.seed)]
        for scene, order in zip(scenes, cycle(self.corners[::-1])):
            yield self._short(scene.within(COMPACT_LENGTH), order)

    def compact_long_cases(self) -> Iterator[Case]:
        if self.scope.length <= LONGEST_COMPACT:
            yield from islice(self.long_cases(), 3)

    def recorded_cases(self) -> Iterator[Case]:
        if self.recording is not None:
            for order, (number, y) in product(self.corners, enumerate(self.recording.channels, 1)):
                settings = self.scope.settings(order, self.recording.noise_var)
                yield cleared(Case(f"channel {number}", y, settings), self.scope)

    def case(self, scene: Scene, order: int, length: int = 0) -> SceneCase:
        """The scene once, or in laps to this length."""
        scope = self.scope
        if scope.is_fixed_point:
            scene = replace(scene, noise=max(scene.noise, 1 / scope.amplitude))

        @lru_cache(maxsize=2)  # The port is fed a little ahead of the sample that is judged.
        def lap(number: int) -> Reals:
            return scope.samples(scene.samples(scope.amplitude, number))

        y = lap(0)
        if length > scene.duration:
            y = cast(Reals, Generated(lap, scene.duration, length, np.dtype(scope.precision)))
        settings = scope.settings(order, (scene.noise * scope.amplitude) ** 2)
        return cleared(SceneCase(scene.title, y, settings, scene), scope)

    def _short(self, scene: Scene, order: int) -> Case:
        return self.case(self._without_wind_up(scene).within(self.scope.length), order)

    def _full_length(self, scene: Scene, order: int) -> Case:
        lap = min(self.scope.length, DEFAULT_LENGTH)
        scene = self._without_wind_up(scene.lasting(lap))
        *passages, last = scene.passages
        last = last.lasting(last.duration + lap - scene.duration)
        return self.case(scene.with_passages([*passages, last]), order, self.scope.length)

    def _without_wind_up(self, scene: Scene) -> Scene:
        """A longer pause would excuse a port with forgetting from most of the scene."""
        longest = memory(self.scope) / 2
        return scene.with_passages(
            each.lasting(int(min(each.duration, longest))) if each.state.is_pause else each
            for each in scene.passages
        )

    def _holds(self) -> Scene:
        """A sudden loud tone leaves so large an error that the exact filter passes a quiet one
        unchanged, as a port that has stopped would. So it swells, or has the time to be forgotten.
        """
        if self.scope.forgetting == 1:
            return repertoire.holds(self.seed, _QUIET, "swelling tone")
        quiet = int(min(_WIND_UP * memory(self.scope), DEFAULT_LENGTH / 2))
        return repertoire.holds(self.seed, (quiet, quiet), "tone")

    def _long_pause(self, state: SceneState) -> Scene:
        """With forgetting it winds the filter up, if that leaves the time to see it recover."""
        scope = self.scope
        recovery = (memories_to_recover(scope) + 1) * memory(scope) + 2 * self.corners[-1]
        room = min(scope.length, 2 * DEFAULT_LENGTH) - recovery - memory(scope)
        if room > memory(scope):
            lengths = memory(scope), min(_WIND_UP * memory(scope), room), recovery
            return repertoire.pause(self.seed, state, *map(int, lengths))
        scene = repertoire.pause(
            self.seed, state, *(_SILENCE if state is SceneState.SILENCE else _STUCK)
        )
        return self._without_wind_up(scene).within(scope.length)

    def _drawn_scenes(self) -> list[Scene]:
        if not self.drawn:
            return []
        from firproof.search import examples_of  # Only now is hypothesis worth loading.
        from firproof.signals.drawn_scenes import scenes

        return examples_of(scenes(), examples=self.drawn, seed=self.seed)
