"""Whose tokens lie in stores and are carried: cases, or stock that is not counted."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from modeler.model.edits.elements import replaced
from modeler.model.elements.blocks import Block, Drop, Pull, Source, Store
from modeler.model.fields import FigurePath
from modeler.model.model import Model
from modeler.model.pulling import likely_sources, pulls_in, vehicle_blocks, visited_from

_MOST_BRANCHES = 6


class Origins:
    """The blocks that each source's tokens come to without being carried."""

    def __init__(self, model: Model) -> None:
        self._visited = [(each, visited_from(model, [each.name])) for each in model.blocks if isinstance(each, Source)]

    def of(self, blocks: Iterable[Block]) -> list[Source]:
        """The sources whose tokens come to any of these blocks."""
        names = {block.name for block in blocks}
        return [source for source, visited in self._visited if not names.isdisjoint(visited)]


class MixedCases(NamedTuple):
    """A pull at which the cases of some sources carry those of others, so that the case figures add up both."""

    pull: Pull
    carriers: list[Source]
    carried: list[Source]


def mixed_cases(model: Model) -> Iterator[MixedCases]:
    """Each pair of carriers and carried once, at its first pull."""
    if not (pulls := [pull for pull in pulls_in(model) if pull.then == "carry"]):
        return
    origins, seen = Origins(model), set[tuple[str, ...]]()
    for pull in pulls:
        pullers, candidates = origins.of([pull]), origins.of(likely_sources(model, pull))
        carriers = [source for source in pullers if source.counted and source not in candidates]
        carried = [source for source in candidates if source.counted and source not in pullers]
        if carriers and carried and (names := tuple(each.name for each in (*carriers, *carried))) not in seen:
            seen.add(names)
            yield MixedCases(pull, carriers, carried)


def kinds_of_case(model: Model) -> list[list[Source]]:
    """Where cases carry other cases, the counted sources grouped by the part that they play. Otherwise empty.

    The kind that is most likely meant comes first: passengers if any are set down, and else those that pull.
    """
    mixes = list(mixed_cases(model))
    carriers = {source.name for mix in mixes for source in mix.carriers}
    carried = {source.name for mix in mixes for source in mix.carried}
    has_vehicles = any(mix.pull.all for mix in mixes) or any(isinstance(block, Drop) for block in model.blocks)
    kinds: dict[tuple[bool, bool], list[Source]] = {}
    for source in (block for block in model.blocks if mixes and isinstance(block, Source) and block.counted):
        is_secondary = source.name in (carriers if has_vehicles else carried)
        kinds.setdefault((is_secondary, source.name not in carriers | carried), []).append(source)
    return [kinds[part] for part in sorted(kinds)]


def case_branches(model: Model) -> list[tuple[str, FigurePath]]:
    """Where to read the cases' number and times: under `cases`, or by the source's name where kinds are mixed."""
    sources = [source.name for kind in kinds_of_case(model) for source in kind][:_MOST_BRANCHES]
    return [(name, ("blocks", name, "cases")) for name in sources] or [("", ("cases",))]


def counting_only(model: Model, kind: list[Source]) -> Model:
    """The model with all other sources whose cases carry or are carried left out of the case figures."""
    mixed = {source.name: source for mix in mixed_cases(model) for source in (*mix.carriers, *mix.carried)}
    return replaced(model, [replace(source, counted=False) for source in mixed.values() if source not in kind])


def feeds_store_or_pull(model: Model, source: Source) -> bool:
    names = {name for pull in pulls_in(model) for name in (pull.name, pull.from_)}
    names.update(block.name for block in model.blocks if isinstance(block, Store))
    return bool(names) and not names.isdisjoint(visited_from(model, [source.name]))


def stores_of_cases(model: Model) -> list[Store]:
    """The stores that a pull takes from, and that counted tokens come to."""
    pulled_from = {source.name for pull in pulls_in(model) for source in likely_sources(model, pull)}
    names = pulled_from - vehicle_blocks(model)
    return [block for block in model.blocks if isinstance(block, Store) and block.name in names]


def expiring_stores(model: Model) -> list[Store]:
    """The stores with a max wait that hold only tokens which are not counted."""
    stores = [block for block in model.blocks if isinstance(block, Store) and block.max_wait is not None]
    uncounted = vehicle_blocks(model) if stores else set()
    return [store for store in stores if store.name in uncounted]


def expiry_blocks(model: Model) -> dict[str, list[str]]:
    """The blocks whose input is all the stock that expires in some of `expiring_stores`, each with those stores."""
    stores = {store.name for store in expiring_stores(model)}
    flows = [flow for flow in model.flows if flow.outlet == "timeout" and flow.from_ in stores]
    origins = [flow.from_ for flow in flows]
    only_ways = [flow for flow in flows if origins.count(flow.from_) == 1]
    return {
        name: [flow.from_ for flow in model.flows_to[name]]
        for name in dict.fromkeys(flow.to for flow in only_ways)
        if all(flow in only_ways for flow in model.flows_to[name])
    }
