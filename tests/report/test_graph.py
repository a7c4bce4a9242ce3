import re
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from firproof.report.graph import BOX_HEIGHT, lay_out

NAMES = ["a", "lemma-2", "a-rather-long-name", "d", "e", "f", "g"]


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(list(combinations(NAMES, 2))), min_size=1, unique=True))
def test_arrows_lead_down_to_their_targets_and_nothing_overlaps(edges):
    drawing = lay_out(edges)
    boxes = {box.name: box for box in drawing.boxes}
    for box in drawing.boxes:
        assert -1 < box.centre - box.width / 2 < box.centre + box.width / 2 <= drawing.width
    for a, b in combinations(drawing.boxes, 2):
        assert a.top != b.top or abs(a.centre - b.centre) > (a.width + b.width) / 2
    assert [(arrow.source, arrow.target) for arrow in drawing.arrows] == edges
    for arrow in drawing.arrows:
        source, target = boxes[arrow.source], boxes[arrow.target]
        points = [(float(x), float(y)) for x, y in re.findall(r"([\d.]+),([\d.]+)", arrow.path)]
        assert points[0] == (source.centre, source.top + BOX_HEIGHT)
        assert points[-1][0] == target.centre
        assert source.top < points[-1][1] < target.top
        for x, y in points[1:]:
            passed = [box for box in drawing.boxes if 0 <= y - box.top <= BOX_HEIGHT]
            assert all(abs(x - box.centre) > box.width / 2 for box in passed)


def test_a_crossing_that_can_be_undone_is():
    edges = [("a", "x"), ("b", "y"), ("c", "x")]
    centre = {box.name: box.centre for box in lay_out(edges).boxes}
    assert not min(centre["a"], centre["c"]) < centre["b"] < max(centre["a"], centre["c"])
