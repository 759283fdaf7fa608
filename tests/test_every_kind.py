"""What every kind of block and shared asset must do. A new kind is covered as soon as it is declared."""

from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from modeler.assets import RESOURCES
from modeler.debugger.default_charts import subjects_for
from modeler.diagram.page import Page
from modeler.diagram.rendering.primitives import Text
from modeler.diagram.rendering.shapes import icon_of
from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.engine.simulation import Simulation
from modeler.engine.tokens.token import AWAITING_OUTPUT, CARRIED, QUEUED
from modeler.model.edits.assigning import assigned
from modeler.model.edits.presets import PRESETS, create
from modeler.model.elements import blocks
from modeler.model.elements.collections import Gate
from modeler.model.elements.flows import Flow
from modeler.model.fields import Pairs
from modeler.model.figure_specs import FIGURE_SPECS
from modeler.model.figures import figure_at, figure_paths, steps_of
from modeler.model.model import ASSET_SECTIONS, SECTIONS, Model, section_of
from modeler.model.snapshot import take_snapshot

BLOCKS = SECTIONS["blocks"]
ASSETS = [kind for section in ASSET_SECTIONS for kind in SECTIONS[section]]
TOKENS = 121
"""More than any preset has room or stock for, and no whole number of batches."""


def name_of(kind):
    return kind.__name__


def templates_of(kind):
    found = [preset.template for preset in PRESETS.values() if type(preset.template) is kind]
    assert found, f"The palette has no preset for {kind.__name__}."
    return found


def line_through(template):
    """A model in which many tokens arrive at once, meet the block, and then stop at a gate that never opens."""
    first = blocks.Source(name="First", rows=(Pairs({"time": 0}),), quantity=TOKENS)
    shut, last = blocks.Activity(name="Shut", collect=Gate(open=False)), blocks.Sink(name="Last")
    model = Model(blocks=(first, shut, last), flows=(Flow(from_="Shut", to="Last"),))
    if isinstance(template, blocks.ProcessStart | blocks.ProcessEnd):
        model, _caller = line_through(PRESETS["Subprocess"].template)
        return model, next(block for block in model.blocks if type(block) is type(template))
    model, key = create(model, template)
    block = model.by_id[key]
    ways = [("First", "Shut" if isinstance(block, blocks.Source) else block.name)]
    ways += [(block.name, "Shut")] if block.outlets else []
    flows = (*model.flows, *(Flow(from_=start, to=end) for start, end in ways))
    return replace(model, flows=flows, run=replace(model.run, until=1000)), block


def using(template):
    """A model as from `line_through`, whose block uses an asset of this kind."""
    for user in (preset.template for preset in PRESETS.values()):
        if user.holds_tokens and assigned(template, user):
            model, block = line_through(user)
            model, key = create(model, template)
            asset = model.by_id[key]
            changed = tuple(assigned(asset, each) if each.id == block.id else each for each in model.blocks)
            return replace(model, blocks=changed), asset
    raise AssertionError(f"No block can use a {name_of(type(template))}.")


def model_with(template):
    return line_through(template) if isinstance(template, blocks.Block) else using(template)


def waits_of(simulation):
    paused = simulation.paused()
    return {token: why_waiting(paused, token) for token in paused.tokens if token.state <= AWAITING_OUTPUT}


@pytest.mark.parametrize("kind", [*BLOCKS, *ASSETS], ids=name_of)
def test_it_is_drawn_with_its_name_and_icon(kind):
    for template in templates_of(kind):
        model, element = model_with(template)
        texts = [mark.text for mark in Page(model, element.page).marks(element.id) if isinstance(mark, Text)]
        assert element.name in " ".join(texts)
        assert ElementTree.parse(RESOURCES / "icons" / f"{icon_of(element)}.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize("kind", [*BLOCKS, *ASSETS], ids=name_of)
def test_it_has_declared_figures_and_charts_of_them(kind):
    for template in templates_of(kind):
        model, element = model_with(template)
        with Simulation(take_snapshot(model)) as simulation:
            if kind in ASSETS:
                simulation.advance(until=1)
            statistics = simulation.results(1).statistics
            assert (simulation.view.gauge(element.id) is not None) == (kind in ASSETS)
        own = (section_of(element), element.name)
        paths = list(figure_paths(figure_at(statistics, own), own))
        assert paths
        assert {steps_of(path).figure for path in figure_paths(statistics)} <= FIGURE_SPECS.keys()
        charted = [path for subject in subjects_for(model, [element]) for path in subject.paths]
        assert charted
        assert all(figure_at(statistics, path) is not None for path in charted)


@pytest.mark.parametrize("kind", [kind for kind in BLOCKS if kind.holds_tokens], ids=name_of)
def test_tokens_in_a_block_are_found_and_counted(kind):
    for template in templates_of(kind):
        model, block = line_through(template)
        with Simulation(take_snapshot(model)) as simulation:
            simulation.advance(until=0)
            tokens = simulation.paused().tokens
            assert len(tokens) == simulation.view.live_tokens
            inside = [token for token in tokens if token.state != CARRIED and token.block.name not in ("Shut", "Last")]
            if kind is blocks.Conveyor:  # Its content is that of the belt, without the entrance.
                inside = [token for token in inside if token.state != QUEUED]
            assert simulation.watch(f'content("{block.name}")')(None) == len(inside)
            assert simulation.results().statistics["blocks"][block.name]["content"]["current"] == len(inside)


@pytest.mark.parametrize(
    "kind", [k for k in BLOCKS if k.holds_tokens and k not in (blocks.Subprocess, blocks.Transport)], ids=name_of
)
def test_a_token_that_waits_at_a_block_has_a_reason_and_is_reported_when_stuck(kind):
    """Tokens in a subprocess wait at the blocks on its page, and those at a transport only for a resource."""
    waited = 0
    for template in templates_of(kind):
        model, block = line_through(template)
        with Simulation(take_snapshot(replace(model, run=replace(model.run, until=None)))) as simulation:
            simulation.finish()
            warnings = simulation.warnings()
            waits = [wait for token, wait in waits_of(simulation).items() if token.block.name == block.name]
            held_on_belt = 1 if kind is blocks.Conveyor else 0
            assert simulation.watch(f'waiting("{block.name}")')(None) == len(waits) - held_on_belt
        assert all(wait and wait.cause and wait.kind != "ready" for wait in waits)
        is_stuck = any(wait.kind != "store" for wait in waits)
        assert any(f'at "{block.name}" can never move' in text for text in warnings) == is_stuck
        waited += len(waits)
    assert waited, "Give it a preset at which tokens wait."


@pytest.mark.parametrize("kind", ASSETS, ids=name_of)
def test_a_token_that_waits_for_an_asset_is_found_and_its_reason_names_the_asset(kind):
    for template in templates_of(kind):
        model, asset = using(template)
        with Simulation(take_snapshot(model)) as simulation:
            simulation.advance(until=0)
            assert len(simulation.paused().tokens) == TOKENS
            waits = [wait for wait in waits_of(simulation).values() if asset.name in wait.elements]
            assert waits
            if kind.holds_tokens:
                assert simulation.watch(f'waiting("{asset.name}")')(None) == len(waits)
                assert simulation.watch(f'content("{asset.name}")')(None) == TOKENS - len(waits)
