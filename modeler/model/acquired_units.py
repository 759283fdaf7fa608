"""Where tokens may hold the units that they have acquired."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from modeler.model.elements.blocks import Acquire, Activity, ProcessEnd, Release, Sink, Split, Subprocess
from modeler.model.elements.resources import Resource
from modeler.model.equipment import resources_of
from modeler.model.model import Model
from modeler.model.reachability import reached


class AcquiredUnits:
    """Follows the flows from a model's Acquire blocks to its Release blocks. It suits unchecked models too."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._takers: dict[str, list[str]] = defaultdict(list)
        self._found: dict[str, list[Activity]] = {}
        for block in model.blocks:
            if isinstance(block, Acquire):
                for request in block.resources:
                    for name in resources_of(model, request):
                        self._takers[name].append(block.name)

    def activities_holding(self, resource: str) -> list[Activity]:
        """The activities that a token may come to while it holds the resource, by name."""
        if resource not in self._found:
            steps = (self._model.by_name.get(name) for name in sorted(self._blocks_holding(resource)))
            self._found[resource] = [step for step in steps if isinstance(step, Activity)]
        return self._found[resource]

    def is_never_released(self, resource: str) -> bool:
        """Whether tokens acquire the resource, and no way leads them to a block that gives it back."""
        blocks = [self._model.by_name.get(name) for name in self._blocks_holding(resource)]
        releases = any(isinstance(each, Release) and self._releases(each, resource) for each in blocks)
        return bool(blocks) and not releases and not any(isinstance(each, Sink) for each in blocks)

    def held_at(self, activity: str) -> list[str]:
        """The resources that a token may hold at an activity."""
        return self._by_activity.get(activity, [])

    @cached_property
    def _by_activity(self) -> dict[str, list[str]]:
        held: dict[str, list[str]] = defaultdict(list)
        for resource in self._takers:
            for activity in self.activities_holding(resource):
                held[activity.name].append(resource)
        return held

    def _blocks_holding(self, resource: str) -> set[str]:
        callers: dict[str | None, list[str]] = defaultdict(list)
        ended: set[str | None] = set()

        def onward(name: str) -> Iterator[str]:
            block = self._model.by_name.get(name)
            if isinstance(block, Subprocess):
                callers[block.process].append(name)
                yield from self._model.starts_on.get(block.process, ())
                yield from self._next(name) if block.process in ended else ()
            elif isinstance(block, ProcessEnd):
                ended.add(block.page)
                yield from (each for caller in callers[block.page] for each in self._next(caller))
            elif not (isinstance(block, Release) and self._releases(block, resource)):
                yield from self._next(name)

        flows = (flow for name in self._takers.get(resource, ()) for flow in self._model.flows_from[name])
        return reached((flow.to for flow in flows if flow.outlet == "out"), onward)

    def _next(self, name: str) -> Iterator[str]:
        for flow in self._model.flows_from.get(name, ()):
            yield flow.to
            if flow.when is None and isinstance(self._model.by_name.get(name), Split):
                return  # The original, which keeps what it holds, takes the first flow that applies.

    def _releases(self, block: Release, resource: str) -> bool:
        named = [self._model.by_name.get(holding.resource) for holding in block.resources]
        return not named or any(not isinstance(each, Resource) or each.name == resource for each in named)
