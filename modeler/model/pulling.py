"""Which blocks a Pull block may take tokens from, and who waits there."""

from collections.abc import Iterable

from modeler.model.elements.blocks import Block, Outlet, Pull, Source, Store, Subprocess
from modeler.model.messages import Messages
from modeler.model.model import Model
from modeler.model.reachability import reached


def has_waiting_tokens(block: Block) -> bool:
    return block.holds_tokens and not isinstance(block, Subprocess)


def release_outlet(block: Block) -> Outlet:
    """The outlet by which tokens leave a block when a pull releases them."""
    return "out" if isinstance(block, Store) else "timeout"


def names_its_source(model: Model, pull: Pull) -> bool:
    """Whether the pull's `from` is a block's name, and no expression."""
    return isinstance(model.by_name.get(pull.from_), Block)


def sources_of(model: Model, pull: Pull) -> list[Block]:
    """The block that the pull names. If an expression gives the name: every block where tokens wait."""
    named = model.by_name.get(pull.from_)
    return [block for block in ([named] if isinstance(named, Block) else model.blocks) if has_waiting_tokens(block)]


def likely_sources(model: Model, pull: Pull) -> list[Block]:
    """The block that the pull names. If an expression gives the name: every store."""
    return [block for block in sources_of(model, pull) if names_its_source(model, pull) or isinstance(block, Store)]


def pulls_in(model: Model) -> list[Pull]:
    return [block for block in model.blocks if isinstance(block, Pull)]


def released_blocks(model: Model) -> set[str]:
    """The blocks whose tokens a pull releases. For a computed name: the stores, and blocks without a `max_wait`."""
    return {
        source.name
        for pull in pulls_in(model)
        if pull.then == "release"
        for source in sources_of(model, pull)
        if names_its_source(model, pull) or isinstance(source, Store) or getattr(source, "max_wait", None) is None
    }


def visited_from(model: Model, starts: Iterable[str]) -> set[str]:
    """The blocks that tokens can come to from these, without being carried."""

    def onward(name: str) -> list[str]:
        block = model.by_name.get(name)
        inside = model.starts_on.get(block.process, []) if isinstance(block, Subprocess) else []
        return [*inside, *(flow.to for flow in model.flows_from.get(name, ()) if flow.outlet != "dropped")]

    return reached(starts, onward)


def _visited_by_controls(model: Model) -> set[str]:
    """The blocks that tokens which are not counted as cases come to, in a checked model that has a pull."""
    controls = (block.name for block in model.blocks if isinstance(block, Source) and not block.counted)
    return visited_from(model, controls) if pulls_in(model) else set()


def collected_stores(model: Model) -> set[str]:
    """The stores from which tokens that are not counted as cases may pull, as a bus does from its stop."""
    visited = _visited_by_controls(model)
    sources = (source for pull in pulls_in(model) if pull.name in visited for source in sources_of(model, pull))
    return {source.name for source in sources if isinstance(source, Store)}


def vehicle_blocks(model: Model) -> set[str]:
    """In a model that has a pull, the blocks that only control tokens come to. A wait there is not a case's."""
    if not (visited := _visited_by_controls(model)):
        return set()
    starts = [block.name for block in model.blocks if isinstance(block, Source) and block.counted]
    starts += (flow.to for flow in model.flows if flow.outlet == "dropped")
    starts += (name for names in Messages(model).starts.values() for name in names)
    return visited - visited_from(model, starts)


def where_cases_wait(model: Model) -> list[Store | Pull]:
    """The pulls at which cases wait for tokens, and the stores in which they wait to be fetched."""
    collected, of_vehicles = collected_stores(model), vehicle_blocks(model)
    stores = (block for block in model.blocks if isinstance(block, Store) and block.name in collected)
    stations: list[Store | Pull] = [*stores, *pulls_in(model)]
    return [block for block in stations if block.name not in of_vehicles]
