from itertools import islice, pairwise

import numpy as np
import pytest

from firproof.search import find_smallest
from firproof.signals import drawn_scenes, repertoire
from firproof.signals.scenes import Passage, Scene, SceneState

MUTED = Scene((Passage(SceneState.SILENCE, 0, 4100), Passage(SceneState.LOUD, 0.9, 7)), 0.1)


def pairs_in(scenes):
    return {(a.state, b.state) for scene in scenes for a, b in pairwise(scene.passages)}


@pytest.mark.parametrize("seed", range(5))
def test_every_seed_covers_every_pair_of_states_and_the_ends_of_each_range(seed):
    scenes = list(islice(repertoire.pairs(seed), len(repertoire.PAIRS)))
    assert pairs_in(scenes) >= set(repertoire.PAIRS) <= pairs_in([repertoire.tour(seed)])
    durations = [passage.duration for scene in scenes for passage in scene.passages]
    assert (min(durations) <= 2, max(durations) > 1000) == (True, True)
    noises = [32768 * scene.noise for scene in scenes]
    assert (min(noises), max(noises) > 16384) == (1, True)
    assert np.mean(repertoire.most_energy(seed, 0.5).samples(1) ** 2) > 0.98


def test_a_scene_tells_its_story():
    assert MUTED.story == "after 4,100 samples of silence, 7 samples of a loud tone"
    assert MUTED.head(9).story == "9 samples of silence"
    assert MUTED.title == "silence, a loud tone"


def test_a_passage_is_the_same_without_the_others_and_differs_in_another_lap():
    alone = MUTED.with_passages(MUTED.passages[1:])
    assert MUTED.samples(1)[4100:].tolist() == alone.samples(1).tolist()
    assert alone.samples(1, lap=1).tolist() != alone.samples(1).tolist()


@pytest.mark.parametrize(("in_counts", "top"), [(False, 32768), (True, 32767)])
def test_the_rails_are_held(in_counts, top):
    rails = Passage(SceneState.LOW_RAIL, 1, 2), Passage(SceneState.HIGH_RAIL, 1, 2)
    assert Scene(rails, 0.1, in_counts).samples(32768).tolist() == [-32768, -32768, top, top]


@pytest.mark.parametrize("length", [1, 2, 183, 4096, 135_000])
def test_a_scene_fits_any_length_exactly(length):
    assert len(repertoire.tour(0).lasting(length).samples(1)) == length


def test_a_long_pause_gets_noise_before_it():
    posed = repertoire.well_posed(MUTED)
    assert [passage.duration for passage in posed.passages] == [513, 4100, 7]
    assert repertoire.well_posed(posed) == posed


def test_drawn_scenes_stay_within_full_scale():
    def is_bad(scene):
        return not np.abs(scene.samples(5)).max() <= 5

    assert find_smallest(drawn_scenes.scenes(), is_bad, examples=20, seed=0) is None
