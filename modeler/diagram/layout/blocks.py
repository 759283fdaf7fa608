"""Lays out blocks from left to right, in lanes if there are any."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from modeler.diagram.geometry import Box, between, on_grid, union
from modeler.diagram.layout.ranking import Node, columns_of
from modeler.diagram.layout.rows import ROW, stack, uncross
from modeler.diagram.rendering.captions import flow_label
from modeler.diagram.rendering.renderer import FLOW_LABEL_WIDTH
from modeler.diagram.rendering.shapes import CAPTION_SIZE, footprint
from modeler.diagram.rendering.text_metrics import width_of
from modeler.diagram.zone_regions import zone_members
from modeler.model.elements.blocks import Block, ExitZone
from modeler.model.elements.flows import Flow
from modeler.model.fields import Point
from modeler.model.model import Model
from modeler.model.reachability import reached

_GAP, _FORK_GAP = 40, 64
_LONGEST_ROW = 4200
_FOLD_GAP = 230
_ASPECT = 1.6


class Arrangement(NamedTuple):
    """Where automatic layout puts blocks and lanes."""

    centres: dict[str, Point]
    """The centre of each block, by its name."""
    lane_spans: list[tuple[float, float]]
    """The top and bottom of each lane."""


def arrange(model: Model, blocks: Sequence[Block], lanes: Mapping[str, int], lane_count: int) -> Arrangement:
    """Lays out the blocks. `lanes` gives each block's lane as a number, if `lane_count` is not 0."""
    by_name = {block.name: block for block in blocks}
    if not lane_count:
        enclosed = set[str]().union(*zone_members(model).values())
        parts = [_folded(model, _columns(model, part, {}), enclosed) for part in _parts(model, by_name)]
        return Arrangement(_packed(parts), [])
    columns = _columns(model, by_name, lanes)
    heights = [ROW + 20.0] * lane_count
    for node in (node for column in columns for node in column):
        heights[node.lane] = max(heights[node.lane], node.y + ROW + 20)
    tops = [0, *accumulate(heights)]
    centres = {
        node.block.name: on_grid((x, tops[node.lane] + 70 + node.y))
        for column, x in zip(columns, _xs(model, columns), strict=True)
        for node in column
        if node.block
    }
    return Arrangement(centres, list(pairwise(tops)))


def neighbours(model: Model, name: str) -> list[str]:
    return [flow.from_ for flow in model.flows_to[name]] + [flow.to for flow in model.flows_from[name]]


def _parts(model: Model, blocks: Mapping[str, Block]) -> Iterator[dict[str, Block]]:
    """The connected components of the blocks, each in file order."""
    left = {name: place for place, name in enumerate(blocks)}
    for name in blocks:
        if name in left:
            part = reached([name], lambda name: filter(blocks.__contains__, neighbours(model, name)))
            yield {member: blocks[member] for member in sorted(part, key=left.pop)}


def _columns(model: Model, blocks: Mapping[str, Block], lanes: Mapping[str, int]) -> list[list[Node]]:
    flows: list[Flow] = [flow for name in blocks for flow in model.flows_from[name] if flow.to in blocks]
    columns = columns_of(list(blocks.values()), flows, lanes)
    uncross(columns)
    stack(columns)
    return columns


def _xs(model: Model, columns: list[list[Node]]) -> list[float]:
    xs, edge = [], 0.0
    for column in columns:
        blocks = [node.block for node in column if node.block]
        width = max((footprint(block).width for block in blocks), default=0)
        xs.append(math.ceil((edge + width / 2) / 10) * 10.0)
        turns = any(other.y != node.y or other.lane != node.lane for node in column for other in node.after)
        labels = (_room_for_labels(model, block) for block in blocks)
        edge = xs[-1] + width / 2 + max(_FORK_GAP if turns else _GAP, *labels, 0)
    return xs


def _room_for_labels(model: Model, block: Block) -> float:
    flows = model.flows_from[block.name][:20]
    labels = [flow_label(flow, block, flows, model) for flow in flows if flow.outlet == "out"]
    return max((min(width_of(label, CAPTION_SIZE), FLOW_LABEL_WIDTH - 20) + 24 for label in labels), default=0)


def _cost_of_break(node: Node, enclosed: set[str]) -> int:
    is_within_zone = node.block and node.block.name in enclosed and not isinstance(node.block, ExitZone)
    return len(node.after) + bool(is_within_zone)


def _folded(model: Model, columns: list[list[Node]], enclosed: set[str]) -> dict[str, Point]:
    """Returns each block's centre. A very long process continues on the next row, at a place that few flows pass."""
    xs = _xs(model, columns)
    mean_height = sum(max(node.y for node in column) for column in columns) / len(columns) + _FOLD_GAP
    width = xs[-1] if xs[-1] <= _LONGEST_ROW else max(_LONGEST_ROW / 1.5, math.sqrt(xs[-1] * mean_height * _ASPECT))
    centres: dict[str, Point] = {}
    first, top = 0, 0.0
    while first < len(columns):
        last = first
        while last + 1 < len(columns) and xs[last + 1] - xs[first] <= width:
            last += 1
        if last + 1 < len(columns):
            near_end = range(last, (first + 2 * last) // 3 - 1, -1)
            last = min(near_end, key=lambda rank: sum(_cost_of_break(node, enclosed) for node in columns[rank]))
        ys = [node.y for column in columns[first : last + 1] for node in column]
        shift = top - min(ys)
        for rank in range(first, last + 1):
            centres |= {n.block.name: (xs[rank] - xs[first], n.y + shift) for n in columns[rank] if n.block}
        first, top = last + 1, max(ys) + shift + _FOLD_GAP
    return centres


def _packed(parts: list[dict[str, Point]]) -> dict[str, Point]:
    """Places the components one below the other, or side by side too if there are many."""
    boxes: list[Box] = [union(between(centre, centre) for centre in part.values()) for part in parts]
    area = sum((box.width + 200) * (box.height + 170) for box in boxes)
    width = math.sqrt(area * _ASPECT) if len(parts) > 8 else 0
    centres: dict[str, Point] = {}
    left = top = bottom = 0.0
    for part, box in zip(parts, boxes, strict=True):
        if left and left + box.width > width:
            left, top = 0, bottom + 170
        centres |= {name: on_grid((x - box.left + left, y - box.top + top)) for name, (x, y) in part.items()}
        left, bottom = left + box.width + 200, max(bottom, top + box.height)
    return centres
