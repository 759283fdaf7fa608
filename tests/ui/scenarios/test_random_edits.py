"""A scenario that is edited at random always gives the results of the same model kept as a file of its own."""

import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from modeler.analysis.experiments.variants import variant_of
from modeler.analysis.replications import replicate
from modeler.model.edits.elements import Names, added
from modeler.model.edits.removing import removed
from modeler.model.edits.renaming import RenameError, rename, rename_value
from modeler.model.elements.base import Request
from modeler.model.elements.blocks import Activity
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Resource
from modeler.model.fields import Pairs
from modeler.model.problems import ModelError
from modeler.model.scenarios.differences import differences
from modeler.model.scenarios.editing import editing
from modeler.model.scenarios.reverting import reverted
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data, load
from modeler.model.storage.writing import save, to_data
from modeler.ui.shell.document import Document
from tests.model.scenarios.office import TO_BE, changed, office


def random_edit(chance, base, model):
    steps = [block for block in model.blocks if isinstance(block, Activity)]
    step, flow, names = chance.choice(steps or [None]), chance.choice(model.flows), Names(model)
    needs = tuple(Request(resource=each.name) for each in chance.sample(model.resources, min(1, len(model.resources))))
    match chance.randrange(9) if step else 0:
        case 0:
            new = names.fresh(
                Activity(name="Step", duration=f"uniform(0, {next(iter(model.variables))})", resources=needs)
            )
            return added(changed(model, flow.id, to=new.name), new, Flow(from_=new.name, to=flow.to))
        case 1:
            return removed(model, [chance.choice([*steps, *model.resources]).id])
        case 2:
            return changed(model, step.id, duration=f"exponential({chance.randint(1, 9)})", resources=needs)
        case 3:
            pool = names.fresh(Resource(name="Pool", units=chance.randint(1, 3)))
            return added(changed(model, step.id, resources=(Request(resource=pool.name),)), pool)
        case 4:
            with suppress(RenameError):
                name = chance.choice(["Check", "Approve", "Clerk", "Step", "A", "B"])
                return rename(model, chance.choice([*model.blocks, *model.resources]).id, name)
        case 5:
            return replace(model, variables=Pairs(dict.fromkeys(model.variables, chance.randint(5, 15))))
        case 6:
            return replace(model, blocks=tuple(chance.sample(model.blocks, len(model.blocks))))
        case 7 if found := [each for each in differences(base, model) if each.section != "flows"]:
            return reverted(base, model, chance.choice(found))
    return model


def edits_of_both(chance, base, own):
    """An edit of the base, and what it should do to the scenario's own file."""
    key, name = chance.choice([*base.blocks, *base.resources]).id, f"N{chance.randrange(10**9)}"
    old, twin = base.by_id[key], own.by_id.get(key)
    if chance.random() < 0.2:
        return [rename_value(model, "variable", next(iter(base.variables)), name) for model in (base, own)]
    if isinstance(old, Activity) and chance.random() < 0.5:
        capacity = chance.randint(1, 4)
        return changed(base, key, capacity=capacity), changed(own, key, capacity=capacity) if twin else own
    return rename(base, key, name), rename(own, key, name) if twin and twin.name == old.name else own


def outcome(snapshot):
    try:
        return replicate(snapshot()).statistics
    except ModelError:
        return None


@pytest.mark.parametrize("seed", range(12))
def test_a_scenario_equals_its_own_file(app, tmp_path, seed):
    chance, document, ran = random.Random(seed), Document(), 0
    document.load(office(run={"until": 400}, scenarios=[{"name": TO_BE}]))
    document.show_scenario(TO_BE)
    history = [document.model]
    for _ in range(25):
        action, steps = chance.random(), document.undo_stack.index()
        if action < 0.15 and steps:
            document.undo_stack.undo()
            history.pop()
        elif action < 0.35:
            document.show_scenario(None)
            base, own = edits_of_both(chance, document.model, replace(history[-1], scenarios=()))
            document.edit("Edit the base", lambda _, base=base: base)
            history += [own] * (document.undo_stack.index() - steps)
        else:
            document.edit("Edit", lambda model: random_edit(chance, document.base, model))
            history += [document.model] * (document.undo_stack.index() - steps)
        document.show_scenario(TO_BE)
        save(document.base, tmp_path / "whole.pflow")
        save(replace(history[-1], scenarios=()), tmp_path / "own.pflow")
        whole, own = load(tmp_path / "whole.pflow"), load(tmp_path / "own.pflow")
        assert differences(own, document.model) == []
        found = outcome(lambda whole=whole: variant_of(take_snapshot(whole), whole.scenarios[0]))
        assert found == outcome(lambda own=own: take_snapshot(own))
        ran += found is not None
    assert ran >= 5


@pytest.mark.parametrize("seed", range(12))
def test_clashes_lose_nothing_and_what_is_shown_is_what_is_saved(app, seed):
    """Here the base gets any edit, such as deleting what the scenario needs or taking its names."""
    chance, document = random.Random(seed), Document()
    document.load(office(scenarios=[{"name": TO_BE}]))
    for _ in range(40):
        document.show_scenario(chance.choice([None, TO_BE]))
        unusable = [each.change for each in editing(document.base, TO_BE).clashes if each.kind == "unusable"]
        document.edit("Edit", lambda model: random_edit(chance, document.base, model))
        if document.scenario:
            saved = editing(from_data(to_data(document.base)), TO_BE)
            assert replace(saved.model, scenarios=()) == replace(document.model, scenarios=())
            assert set(unusable) <= set(saved.base.scenarios[0].changes)
        fixes = [fix for problem in document.check_now() for fix in problem.fixes if fix.is_of_base]
        if fixes and chance.random() < 0.3:
            document.edit_base("Fix", chance.choice(fixes).apply, TO_BE)
