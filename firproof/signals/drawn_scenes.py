"""The strategy for scenes beyond the repertoire."""

import numpy as np
from hypothesis import strategies as st

from firproof.signals.repertoire import NOISE_LEVELS, passage_of, well_posed
from firproof.signals.scenes import SHORTEST_PASSAGE, Scene, SceneState

_LONGEST_PASSAGE = 3000


@st.composite
def scenes(draw: st.DrawFn) -> Scene:
    """Scenes of two to six passages."""
    noise = 2.0 ** draw(st.floats(np.log2(NOISE_LEVELS[0]), -1))
    durations = st.floats(np.log(SHORTEST_PASSAGE), np.log(_LONGEST_PASSAGE)).map(np.exp)
    drawn = st.tuples(st.sampled_from(SceneState), durations, st.integers(0, 2**32))
    passages = [
        passage_of(state, round(duration), np.random.default_rng(seed))
        for state, duration, seed in draw(st.lists(drawn, min_size=2, max_size=6))
    ]
    return well_posed(Scene(tuple(passages), noise, draw(st.booleans())))
