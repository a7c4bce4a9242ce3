"""The scenes that a seed gives. They know of no filter.

A pause lacks the noise that a filter is told of. After a long one with little before it, the exact
filter's gain is in the thousands and magnifies any rounding. So no pause here is long beside
the noisy samples before it, except for one opening silence.
"""

from collections.abc import Iterator
from itertools import cycle, permutations

import numpy as np
from numpy.random import Generator

from firproof.signals.scenes import SHORTEST_PASSAGE, Passage, Scene, SceneState

NOISE_LEVELS = 2.0**-15, 2.0**-10, 0.01, 0.1, 0.52
"""From one count of 16 bits to just over half the scale."""

LONG_NOISE = 0.2
"""Late in a long run, a fault in the sums shows only in proportion to the noise."""

PAIRS = tuple(permutations(SceneState, 2))

PAUSE_PER_NOISY_SAMPLE = 8
_DURATIONS = 2, 9, 40, 150, 400, 1100
# Past 2¹², and past a tenth of a second at 48 kHz.
_HOLD = 5000
_STEADY_SOUNDS = "tone", "speech", "hiss"
_CLIPPED, _SQUARED_OFF = 1.5, 100.0


def pairs(seed: int) -> Iterator[Scene]:
    """Without end, each ordered pair of states in turn, and then a quiet and a clipped tone.

    Those two show what the pair has done to a filter, and reach both rails.
    """
    rng = np.random.default_rng([seed, 0])
    shuffled = [PAIRS[place] for place in rng.permutation(len(PAIRS))]
    for number, (pair, noise) in enumerate(zip(cycle(shuffled), cycle(NOISE_LEVELS))):
        passages = [passage_of(state, rng.choice(_DURATIONS), rng) for state in pair]
        passages += [passage_of(SceneState.QUIET, 150, rng), _tone(_CLIPPED, 250, rng)]
        yield well_posed(Scene(tuple(passages), noise, in_counts=number % 2 == 1))


def onsets(seed: int) -> Iterator[Scene]:
    """Each loud sound from the first sample on, an offset, and a tone after an opening silence."""
    rng = np.random.default_rng([seed, 1])
    for sound in _STEADY_SOUNDS:
        yield Scene((Passage(SceneState.LOUD, 0.9, 1000, sound, _seed(rng)),), 0.01)
    yield Scene((_tone(_CLIPPED, 1000, rng),), 0.1, in_counts=True)
    yield Scene((passage_of(SceneState.OFFSET, 1000, rng),), 0.01)
    yield Scene((Passage(SceneState.SILENCE, 0, 300), _tone(0.9, 700, rng)), 0.1)


def glimpses(seed: int) -> Iterator[Scene]:
    """For a small device: every state in a few hundred samples, in faint and in strong noise."""
    rng = np.random.default_rng([seed, 2])
    stories = (
        (
            SceneState.LOUD,
            SceneState.SILENCE,
            SceneState.QUIET,
            SceneState.CLICK,
            SceneState.NOISE,
            SceneState.FADE_IN,
        ),
        (
            SceneState.QUIET,
            SceneState.OFFSET,
            SceneState.LOW_RAIL,
            SceneState.HIGH_RAIL,
            SceneState.FADE_OUT,
        ),
    )
    for noise in NOISE_LEVELS[0], NOISE_LEVELS[-2], NOISE_LEVELS[-1]:
        for states in stories:
            passages = [passage_of(state, 30, rng) for state in states]
            yield Scene((*passages, _tone(_CLIPPED, 30, rng)), noise, noise != NOISE_LEVELS[-1])


def tour(seed: int) -> Scene:
    """Every ordered pair of states in one run."""
    rng = np.random.default_rng([seed, 3])
    passages = [_tone(0.9, _HOLD, rng)]
    for state in _every_pair_once(
        [list(SceneState)[place] for place in rng.permutation(len(SceneState))]
    ):
        passages.append(passage_of(state, rng.choice([*_DURATIONS, _HOLD]), rng))
    return Scene((*passages, _tone(_CLIPPED, _HOLD, rng)), LONG_NOISE)


def most_energy(seed: int, noise: float) -> Scene:
    """Hiss that is clipped until nearly every sample is at a rail."""
    rng = np.random.default_rng([seed, 4])
    return Scene((Passage(SceneState.LOUD, _SQUARED_OFF, _HOLD, "hiss", _seed(rng)),), noise)


def holds(seed: int, quiet: tuple[int, int], loud_sound: str) -> Scene:
    """In the faintest noise: so many `quiet` samples before and after a loud sound; then more."""
    rng = np.random.default_rng([seed, 5])
    before, after = (passage_of(SceneState.QUIET, duration, rng, "tone") for duration in quiet)
    passages = [before, Passage(SceneState.LOUD, 1, 2000, loud_sound, _seed(rng)), after]
    for state in SceneState.OFFSET, SceneState.LOUD, SceneState.NOISE, SceneState.SILENCE:
        passages.append(passage_of(state, _HOLD // 2, rng, "tone"))
    passages.append(passage_of(SceneState.QUIET, 400, rng, "tone"))
    return Scene(tuple(passages), NOISE_LEVELS[0], in_counts=True)


def pause(seed: int, state: SceneState, before: int, duration: int, after: int) -> Scene:
    """One long pause, between two loud tones."""
    rng = np.random.default_rng([seed, 6, list(SceneState).index(state)])
    passages = _tone(0.9, before, rng), Passage(state, 1, duration), _tone(0.9, after, rng)
    return Scene(passages, 0.1, in_counts=True)


def well_posed(scene: Scene) -> Scene:
    """With noise put first, if its pauses need more noisy samples before them."""
    paused = noisy = lacking = 0
    for passage in scene.passages:
        if passage.state.is_pause:
            paused += passage.duration
            lacking = max(lacking, -(-paused // PAUSE_PER_NOISY_SAMPLE) - noisy)
        else:
            noisy += passage.duration
    first, *others = scene.passages
    if first.state is SceneState.NOISE:
        return scene.with_passages([first.lasting(first.duration + lacking), *others])
    opening = Passage(SceneState.NOISE, 0, lacking, seed=scene.passages[-1].seed + 1)
    return scene.with_passages([opening, first, *others])


def passage_of(state: SceneState, duration: int, rng: Generator, sound: str = "") -> Passage:
    """At a level that suits the state."""
    level = rng.uniform(0.5, 1)
    if state is SceneState.QUIET:
        level = rng.uniform(3, 6)
    elif state in (SceneState.OFFSET, SceneState.CLICK):
        level *= rng.choice([-0.95, 0.95])
    sound = sound or rng.choice(["tone", "tone", *_STEADY_SOUNDS]).item()
    duration = SHORTEST_PASSAGE if state is SceneState.CLICK else int(duration)
    return Passage(state, float(level), duration, sound, _seed(rng))


def _tone(level: float, duration: int, rng: Generator) -> Passage:
    return Passage(SceneState.LOUD, level, duration, "tone", _seed(rng))


def _seed(rng: Generator) -> int:
    return int(rng.integers(2**32))


def _every_pair_once(states: list[SceneState]) -> Iterator[SceneState]:
    """A de Bruijn sequence of order 2, less the repeats of a state."""
    for place, first in enumerate(states):
        for second in states[place + 1 :]:
            yield from (first, second)
    yield states[0]
