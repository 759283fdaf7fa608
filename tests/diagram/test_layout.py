from itertools import combinations, pairwise

import pytest

from modeler.diagram.geometry import between
from modeler.diagram.layout import lay_out, tidy
from modeler.diagram.page import Page
from modeler.diagram.rendering.shapes import box_of, footprint
from modeler.model.edits.elements import added
from modeler.model.elements.resources import Resource
from tests.diagram import large_models
from tests.diagram.samples import block, line, model_of, way

MODELS = {
    **{f"nested {seed}": lambda seed=seed: large_models.nested(40, seed) for seed in range(6)},
    **{f"lanes {seed}": lambda seed=seed: large_models.nested(30, seed, lanes=3) for seed in range(3)},
    "chain": lambda: large_models.chain(120),
    "fan": lambda: large_models.fan(60),
    "tangle": lambda: large_models.tangle(60),
}


def segments(route):
    return [between(*pair) for pair in pairwise(route)]


def crossings(page):
    lines = [segment for route in page.routes.values() for segment in segments(route)]
    level, upright = [s for s in lines if not s.height], [s for s in lines if not s.width]
    return len(
        {(u.left, h.top) for h in level for u in upright if h.left < u.left < h.right and u.top < h.top < u.bottom}
    )


@pytest.mark.parametrize("name", MODELS)
def test_nothing_overlaps_and_flows_go_round_shapes_at_right_angles(name):
    model = lay_out(MODELS[name]())
    page = Page(model)
    shapes = [*model.blocks, *model.zones, *model.resources]
    assert not [(a.name, b.name) for a, b in combinations(shapes, 2) if footprint(a).meets(footprint(b))]
    for flow in model.flows:
        for segment in segments(page.routes[flow.id]):
            assert segment.width == 0 or segment.height == 0
            assert not [shape.name for shape in shapes if box_of(shape).grown(-1).meets(segment)], flow.label


@pytest.mark.parametrize("seed", range(6))
def test_a_structured_process_has_hardly_a_crossing(seed):
    page = Page(lay_out(large_models.nested(40, seed)))
    assert crossings(page) <= len(page.flows) // 20


def test_the_main_line_runs_straight_from_left_to_right_and_the_loop_goes_round():
    kinds = {"Out": "sink", "Redo": "activity", "Good?": "decide", "Make": "activity", "In": "source"}
    flows = way("Good?", "Redo", "Make") + way("In", "Make", "Good?", "Out")
    model = model_of([block(kind, name) for name, kind in kinds.items()], flows)
    xs, ys = zip(*(model.by_name[name].position for name in ("In", "Make", "Good?", "Out")), strict=True)
    assert list(xs) == sorted(set(xs)) and len(set(ys)) == 1
    assert model.by_name["Redo"].position[1] > ys[0]
    assert crossings(Page(model)) == 0


def test_flows_that_would_cross_in_file_order_are_uncrossed():
    blocks = [block("activity", name) for name in "ABCXY"]
    assert crossings(Page(model_of(blocks, way("A", "X") + way("B", "Y") + way("C", "X") + way("A", "Y")))) == 0


@pytest.mark.parametrize("seed", range(3))
def test_blocks_lie_in_their_lanes_also_when_laid_out_again(seed):
    first = lay_out(large_models.nested(30, seed, lanes=3))
    for model in (first, tidy(first, None)):
        lanes = {lane.name: box_of(lane) for lane in model.lanes}
        assert all(lanes[one.lane].encloses(box_of(one)) for one in model.blocks if getattr(one, "lane", None))
        assert all(any(lane.encloses(box_of(one)) for lane in lanes.values()) for one in model.blocks)
        assert not any(a.grown(-1).meets(b) for a, b in combinations(lanes.values(), 2))


def test_a_very_long_process_is_folded_into_rows():
    bounds = Page(lay_out(large_models.chain(300))).bounds()
    assert 1 < bounds.width / bounds.height < 3


def test_only_missing_positions_are_filled_in():
    before = line()
    after = lay_out(added(before, Resource(name="Soap")))
    assert (after.blocks, after.resources[0]) == (before.blocks, before.resources[0])
    assert not footprint(after.resources[1]).meets(footprint(after.resources[0]))
    assert lay_out(after) is after


def test_a_faulty_model_still_gets_every_shape_drawn():
    blocks = [block("activity", "Twin"), block("activity", "Twin"), block("sink", "Lost", page="Nowhere")]
    page = Page(model_of(blocks, way("Twin", "Missing") + way("Twin", "Lost"), zones=[{"name": "Lost"}]))
    assert len({box.centre for box in page.boxes.values()}) == 4
    assert list(page.marks_in(page.bounds()))
