"""Pull blocks that cannot get or release tokens, and Store and Drop blocks with an outlet that no token takes."""

from collections.abc import Iterator

from modeler.model.checks.faults import error, setting, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.checks.values import known_value
from modeler.model.elements.blocks import Activity, Block, Drop, Pull, Store
from modeler.model.elements.collections import Batch
from modeler.model.model import Model
from modeler.model.problems import Problem, describe
from modeler.model.pulling import has_waiting_tokens, pulls_in, release_outlet, sources_of


def problems(known: KnownNames) -> Iterator[Problem]:
    model, pulls = known.model, pulls_in(known.model)
    for pull in pulls:
        if source := known.blocks.get(pull.from_):
            yield from _source_problems(model, pull, source)
        yield from _number_problems(pull, model.unit_seconds)
    for facts in known.facts if pulls else ():
        may_wait = isinstance(facts.owner, Pull) and known_value(facts.owner.min, 1) != 0
        if may_wait and any(use.path == ("where",) and use.usage.reads_clock for use in facts.uses):
            message = "It reads the clock, but the passing of time alone does not test a waiting puller again."
            yield warning(facts.owner, ("where",), message)
    released = {source.name for pull in pulls if pull.then == "release" for source in sources_of(model, pull)}
    is_any_carried = any(pull.then == "carry" for pull in pulls) or any(map(_makes_batches, model.blocks))
    for block in model.blocks:
        if isinstance(block, Store) and block.name not in released and _has_flow(model, block, "out"):
            yield warning(block, (), 'No token takes the flow from its "out" outlet: no Pull block releases them.')
        elif isinstance(block, Drop) and not is_any_carried:
            yield warning(block, (), "It has nothing to set down: no Pull block carries tokens, and there is no batch.")
        elif isinstance(block, Drop) and not _has_flow(model, block, "dropped"):
            yield error(block, (), 'The tokens that it sets down need a flow from the "dropped" outlet.')


def _makes_batches(block: Block) -> bool:
    return isinstance(block, Activity) and isinstance(block.collect, Batch)


def _has_flow(model: Model, block: Block, outlet: str) -> bool:
    return any(flow.outlet == outlet for flow in model.flows_from[block.name])


def _source_problems(model: Model, pull: Pull, source: Block) -> Iterator[Problem]:
    if not has_waiting_tokens(source):
        yield error(pull, ("from_",), f"No token waits at {describe(source)}. Choose a store or a block with a queue.")
    elif pull.then == "release" and not _has_flow(model, source, outlet := release_outlet(source)):
        message = f'The tokens that it releases need a flow from the "{outlet}" outlet of "{source.name}".'
        yield error(pull, ("then",), message, setting("Carry them instead", {pull.id: {("then",): "carry"}}))


def _number_problems(pull: Pull, unit_seconds: int) -> Iterator[Problem]:
    fewest, most = known_value(pull.min, unit_seconds), known_value(pull.max, unit_seconds)
    if pull.all and pull.max != 1:
        fix = setting("Remove the number", {pull.id: {("max",): 1}})
        yield warning(pull, ("max",), "This has no effect, since it takes all that wait.", fix)
    elif not pull.all and fewest is not None and most is not None and fewest > most:
        yield error(pull, ("min",), f"It waits for at least {fewest:g}, but takes at most {most:g} (max).")
