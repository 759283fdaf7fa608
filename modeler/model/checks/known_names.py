"""The names that a model offers, gathered once for all checks and for completion."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from modeler.expressions.catalogue import (
    CUSTOM_CHECK_NAMES,
    DEFAULT_LABELS,
    ITEM,
    PREVIOUS,
    PULLER,
    TAKEN,
    UNIT,
    UNIT_PROPERTIES,
)
from modeler.model.checks.element_facts import facts_of
from modeler.model.checks.faults import Owner
from modeler.model.checks.targets import assigned_names
from modeler.model.data.loader import Data
from modeler.model.elements.base import Request
from modeler.model.elements.blocks import (
    Activity,
    Assign,
    Block,
    Conveyor,
    Drop,
    Pull,
    Record,
    Sink,
    Source,
    Transport,
)
from modeler.model.elements.flows import Flow
from modeler.model.elements.places import PLACE
from modeler.model.elements.resources import Resource
from modeler.model.equipment import resources_set_up
from modeler.model.fields import Field, Path, PerToken, QueueRule, fields_of
from modeler.model.model import SECTIONS, Model
from modeler.model.problems import suggest
from modeler.model.travelling import resources_read_by

_MOST_COMPARISONS = 5000


class KnownNames:
    """The elements, labels and other names that a model defines, against which references are checked."""

    def __init__(self, model: Model, data: Data) -> None:
        self.model, self.data = model, data
        self.facts = facts_of(model)
        self.names = {section: {element.name for element in getattr(model, section)} for section in SECTIONS}
        self.blocks: dict[str, Block] = {block.name: block for block in model.blocks}
        self._comparisons = 0

    @cached_property
    def labels_set(self) -> set[str]:
        named = {name for facts in self.facts for _, name in facts.sets}
        named.update([PLACE] if self.model.places else [])
        return named.union(*(arrivals.labels for arrivals in self.data.arrivals.values())) - set(self.model.variables)

    @cached_property
    def labels(self) -> set[str]:
        return self.labels_set | set(DEFAULT_LABELS)

    @cached_property
    def knows_all_labels(self) -> bool:
        """Whether every source's rows have been read. Until then, nobody knows which labels they set."""
        listed = (b for b in self.model.blocks if isinstance(b, Source) and (b.rows, b.file) != (None, None))
        return all(source.id in self.data.arrivals for source in listed)

    @cached_property
    def assigned(self) -> set[str]:
        """The names that an Assign block sets."""
        return assigned_names(self.model)

    @cached_property
    def remembered_units(self) -> set[str]:
        return {name for facts in self.facts for path, name in facts.sets if path[1:] and path[-1] == "as_"}

    @cached_property
    def token_lists(self) -> set[str]:
        """The labels in which pulls remember the tokens that they took."""
        return {block.as_ for block in self.model.blocks if isinstance(block, Pull) and block.as_}

    @cached_property
    def measurable(self) -> list[str]:
        """The names of the blocks and tallies that a service level can measure."""
        tallies = (name for block in self.model.blocks if isinstance(block, Record) for name in block.tallies)
        kinds = (Activity, Transport, Conveyor, Sink)
        blocks = (block.name for block in self.model.blocks if block.stay_is_wait or isinstance(block, kinds))
        return [*blocks, *tallies]

    @cached_property
    def _set_up_resources(self) -> set[str]:
        with_setup = [block for block in self.model.blocks if isinstance(block, Activity) and block.setup]
        named = {name for block in with_setup for name in requested(block.resources)}
        named.update(name for block in with_setup for name in resources_set_up(self.model, block))
        return named if named <= self.names["resources"] else self.names["resources"]

    def special_names(self, owner: Owner, path: Path, field: Field) -> Iterable[str]:
        """The names that an expression can read in this field alone, such as `previous`."""
        if field.name == "custom_check":
            return CUSTOM_CHECK_NAMES
        if isinstance(owner, Pull | Drop) and field.name in ("where", "order_by"):
            return (PULLER,)
        if self.units_read(owner, path) is not None:
            return (UNIT,)
        if field.name == "accept":
            return (TAKEN,)
        if isinstance(owner, Assign) and owner.for_ is not None and field.name == "set":
            return (ITEM,)
        if isinstance(owner, Activity) and owner.setup and path in (("queue",), ("setup", "duration")):
            return (PREVIOUS,)
        if isinstance(owner, Resource) and field.has(QueueRule) and owner.name in self._set_up_resources:
            return (PREVIOUS,)
        return ()

    def units_read(self, owner: Owner, path: Path, holder: str = UNIT) -> dict[str, str] | None:
        """What a field can read as `holder.NAME`, each with its meaning. None where that stands for no unit."""
        if holder != UNIT and (holder not in self.remembered_units or holder in self.token_lists):
            return None
        if (resources := resources_read_by(self.model, owner, path, holder)) is None:
            return None
        labels = {name: f"A label of the units of {each.name}." for each in resources for name in each.unit_labels}
        has_only_number = path == ("home",) or holder != UNIT
        return labels | ({"number": UNIT_PROPERTIES["number"]} if has_only_number else UNIT_PROPERTIES)

    def onward(self, block: Block) -> Iterator[tuple[Flow, Block]]:
        """The flows that leave a block, each with its target. Those that lead nowhere are left out."""
        return ((flow, self.blocks[flow.to]) for flow in self.model.flows_from[block.name] if flow.to in self.blocks)

    def suggest(self, word: str, known: Iterable[str]) -> str:
        """A sentence that suggests a similar name, or nothing.

        It stops once many words have been compared, so that a large model full of faults is still checked quickly.
        """
        if self._comparisons > _MOST_COMPARISONS:
            return ""
        candidates = sorted(known)
        self._comparisons += len(candidates)
        return suggest(word, candidates)


def has_token(owner: Owner, field: Field) -> bool:
    """Whether a field is evaluated for a token. A repair's request is declared as any other, but has no token."""
    is_of_repair = isinstance(owner, Resource) and field in fields_of(Request)
    return (field.has(QueueRule) or field.has(PerToken)) and not is_of_repair


def requested(requests: Iterable[Request]) -> Iterator[str]:
    """The names of the resources that the requests ask for, or the expressions that give them."""
    for request in requests:
        yield from request.any_of if request.resource is None else (request.resource,)
