"""Where the boxes and arrows of a dependency graph go: in layers, a box below all it uses."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import combinations, pairwise
from statistics import fmean

BOX_HEIGHT = 34
_LAYER_PITCH = 80
_GAP = 28
_SWEEPS = 24

# A box's name, or (source, layer): the lane in which that source's long arrows pass the layer.
_Node = str | tuple[str, int]


@dataclass(frozen=True)
class Box:
    name: str
    centre: float
    top: float
    width: float


@dataclass(frozen=True)
class Arrow:
    source: str
    target: str
    path: str


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    boxes: list[Box]
    arrows: list[Arrow]


def lay_out(edges: Sequence[tuple[str, str]]) -> Drawing:
    depth = _depths(edges)
    routes: list[list[_Node]] = [
        [source, *((source, layer) for layer in range(depth[source] + 1, depth[target])), target]
        for source, target in edges
    ]
    layer_of = {
        node: depth[node] if isinstance(node, str) else node[1]
        for route in routes
        for node in route
    }
    layers = [[n for n in layer_of if layer_of[n] == i] for i in range(max(depth.values()) + 1)]
    links = list(dict.fromkeys(link for route in routes for link in pairwise(route)))
    x = _centres(_untangled(layers, links), links)

    def path(route: list[_Node]) -> str:
        steps = []
        for upper, lower in pairwise(route):
            start, end = layer_of[upper] * _LAYER_PITCH + BOX_HEIGHT, layer_of[lower] * _LAYER_PITCH
            a, b, middle = x[upper], x[lower], (start + end) / 2
            steps.append(f"{a},{start} C{a},{middle} {b},{middle - 6} {b},{end - 6}")
        return "M" + " L".join(steps)

    return Drawing(
        width=max(x[node] + _width(node) / 2 for node in x),
        height=(len(layers) - 1) * _LAYER_PITCH + BOX_HEIGHT,
        boxes=[Box(name, x[name], depth[name] * _LAYER_PITCH, _width(name)) for name in depth],
        arrows=[Arrow(*edge, path(route)) for edge, route in zip(edges, routes, strict=True)],
    )


def _width(node: _Node) -> float:
    """Room for the name in a 12-pixel monospaced font, and for a verdict under it."""
    return max(7.3 * len(node) + 14, 70) if isinstance(node, str) else 8


def _depths(edges: Sequence[tuple[str, str]]) -> dict[str, int]:
    uses = defaultdict(list)
    for source, target in edges:
        uses[target].append(source)
    order = list(TopologicalSorter(uses).static_order())
    depth: dict[str, int] = {}
    for name in order:
        depth[name] = max((depth[source] + 1 for source in uses[name]), default=0)
    # Each box then sinks to just above its first user, which shortens the arrows.
    for name in reversed(order):
        depth[name] = min((depth[b] - 1 for a, b in edges if a == name), default=depth[name])
    return depth


def _untangled(layers: list[list[_Node]], links: list[tuple[_Node, _Node]]) -> list[list[_Node]]:
    """Sugiyama's heuristic: sort each layer by its neighbours, and keep the fewest crossings."""
    rank = {node: float(index) for layer in layers for index, node in enumerate(layer)}
    layer_of = {node: index for index, layer in enumerate(layers) for node in layer}
    attempts = []
    for sweep in range(_SWEEPS):
        facing = [link[::-1] for link in links] if sweep % 2 else links
        for layer in layers[:: -1 if sweep % 2 else 1]:
            layer.sort(key=lambda n: fmean([rank[a] for a, b in facing if b == n] or [rank[n]]))
            rank |= {node: (index + 0.5) / len(layer) for index, node in enumerate(layer)}
        crossings = sum(
            layer_of[a] == layer_of[c] and (rank[a] - rank[c]) * (rank[b] - rank[d]) < 0
            for (a, b), (c, d) in combinations(links, 2)
        )
        attempts.append((crossings, [list(layer) for layer in layers]))
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _centres(layers: list[list[_Node]], links: list[tuple[_Node, _Node]]) -> dict[_Node, float]:
    """Draw each node towards its neighbours, within the width that the fullest layer needs."""
    page = max(sum(_width(node) + _GAP for node in layer) - _GAP for layer in layers)
    x = {node: page / 2 for layer in layers for node in layer}
    both_ways = links + [link[::-1] for link in links]
    for layer in layers * _SWEEPS:
        # Measured from its place in a tight row, no node may have moved less than the one before.
        tight = [_width(layer[0]) / 2]
        for left, right in pairwise(layer):
            tight.append(tight[-1] + (_width(left) + _width(right)) / 2 + _GAP)
        slack = page - tight[-1] - _width(layer[-1]) / 2
        wanted = [fmean(x[a] for a, b in both_ways if b == node) for node in layer]
        moves = [goal - place for goal, place in zip(wanted, tight, strict=True)]
        for index, node in enumerate(layer):
            move = (max(moves[: index + 1]) + min(moves[index:])) / 2
            x[node] = round(tight[index] + min(max(move, 0), slack), 1)
    return x
