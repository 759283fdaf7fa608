"""What the model as a whole can do, so that a run keeps up only what it needs."""

from collections.abc import Iterable, Iterator
from typing import Any

from modeler.engine.evaluation.tables import Table
from modeler.expressions.catalogue import CUSTOM_CHECK_NAMES, FUNCTIONS, ITEM, PREVIOUS, PULLER, TAKEN
from modeler.expressions.parser import parse
from modeler.expressions.tree import Call, Member, Name, Number, Text, Tree
from modeler.expressions.usage import usage_of
from modeler.model.acquired_units import AcquiredUnits
from modeler.model.checks.element_facts import facts_of
from modeler.model.checks.targets import assigned_names, targets_of
from modeler.model.elements.base import Element, Request
from modeler.model.elements.blocks import (
    APPOINTMENT,
    Acquire,
    Activity,
    Assign,
    Cancel,
    ExitZone,
    Pull,
    Receive,
    Send,
    Source,
    Store,
    Withdraw,
)
from modeler.model.elements.collections import Gate, Gathering, Join
from modeler.model.elements.places import PLACE
from modeler.model.elements.resources import Resource
from modeler.model.elements.schedules import Schedule
from modeler.model.equipment import has_costs, resources_kept_if_blocked, resources_of, resources_set_up
from modeler.model.losses import loss_sinks
from modeler.model.messages import Messages
from modeler.model.model import Model
from modeler.model.pulling import collected_stores, pulls_in, sources_of
from modeler.model.shift_overlap import ShiftOverlap
from modeler.model.snapshot import Snapshot
from modeler.model.stock import kinds_of_case
from modeler.model.ways import Ways

_NUMERIC_PROPERTIES = ("id", "case", "created", "age")
_OTHER_PROPERTIES = ("block", "parent", "children")


class ModelFeatures:
    """Facts about a whole model, such as whether anything preempts, by which a run skips needless upkeep."""

    def __init__(self, snapshot: Snapshot) -> None:
        model = snapshot.copies.model
        self.model, self._data = model, snapshot.data
        self._tables: dict[str, Table] = {}
        self._numeric_columns: dict[tuple[str, str], bool] = {}
        self.targets = targets_of(model)
        self.settings = list(self._settings())
        self.assigned = assigned_names(model)
        """Names that an Assign block sets. Any other variable is a constant."""
        self.set_by_others = {
            self.targets[key].name
            for block in model.blocks
            if isinstance(block, Assign)
            for key in block.set
            if block.for_ is not None or self.targets[key].owner is not None
        }
        """Labels that can change while their token waits."""
        columns = [column for arrivals in snapshot.data.arrivals.values() for column in arrivals.labels.items()]
        self.requests = list(self._requests())
        remembered = {request.as_ for request in self.requests if request.as_}
        pulled = {pull.as_ for pull in pulls_in(model) if pull.as_}
        self.units_read = (remembered - pulled) & _read_with_a_dot(model) if remembered else set()
        """The names of the remembered units whose labels or numbers an expression reads."""
        remembered |= pulled
        self.labels = {name for name, _ in [*self.settings, *columns]} | remembered
        if any(isinstance(block, Source) and block.priority for block in model.blocks):
            self.labels.add("priority")
        if any(isinstance(block, Source) and block.appointments for block in model.blocks):
            self.labels.add(APPOINTMENT)
        self.non_numeric = {*CUSTOM_CHECK_NAMES, PREVIOUS, *remembered}
        if model.places:
            self.labels.add(PLACE)
            self.non_numeric.add(PLACE)
        self.ways = Ways(model, snapshot.data.tables)
        self.non_numeric |= {PULLER, TAKEN} - {*model.variables, *self.labels}
        self.non_numeric |= {name for name, values in [*columns, *self._variables()] if not _are_numbers(values)}
        self._spread_non_numeric()
        steps = (*model.blocks, *model.flows)
        self.preempts = "preempt" in self.labels or any(getattr(step, "preempt", None) is not None for step in steps)
        self.keeps_instances = any(flow.outlet == "event" for flow in model.flows) or any(
            map(_needs_instances, model.blocks)
        )
        """Whether the run must know which tokens belong to each process instance."""
        self.messages = Messages(model)
        self.shared_messages = [each.message for each in model.blocks if isinstance(each, Send) and each.to == "any"]
        self.calls_away = self.keeps_instances or any(isinstance(block, Withdraw | Cancel) for block in model.blocks)
        """Whether a waiting token may be taken out of its wait by another."""
        self.calls_away |= any(not isinstance(at, Store) for pull in pulls_in(model) for at in sources_of(model, pull))
        self.collected_stores = collected_stores(model)
        self.measured_apart = {source.name for kind in kinds_of_case(model) for source in kind}
        """The sources whose cases have figures of their own."""
        zones = [zone.name for zone in model.zones]
        self.loosely_exited = {
            name
            for block in model.blocks
            if isinstance(block, ExitZone) and (block.for_ is not None or block.non_member == "update")
            for name in ([block.zone] if block.zone in zones else zones)
        }
        """Zones in which room can be made though no member moves."""
        self.can_be_inactive = bool(model.schedules) or any(map(self._may_count_inactive, model.elements()))
        self.needs_later_arrivals = bool(self.shared_messages) or any(map(_waits_for_others, model.blocks))
        """Whether a case may need later ones in order to end, as the first of a batch does."""
        self.sorted_by_previous = {
            each.name
            for each in (*model.blocks, *model.resources)
            for part in (each, *getattr(each, "allocations", ()))
            if PREVIOUS in getattr(part, "queue", "")
        }
        """Activities and resources whose queue rules may read the key of the latest changeover."""
        self.remembered = {
            name for request in self.requests if request.as_ for name in resources_of(self.model, request)
        }
        """Resources that a request with `as` may get."""
        chosen = {name for each in self.requests if each.chooses_units for name in resources_of(model, each)}
        self.fleets = {each.name for each in model.resources if each.name in chosen or _has_fleet(each)}
        """Resources whose units have places or labels, or are chosen by a rule."""
        self.told_apart = {*self._told_apart(), *self.fleets}
        """Resources for which it matters which unit is which."""
        self.acquires = any(isinstance(block, Acquire) for block in model.blocks)
        self.acquired = AcquiredUnits(model)
        self.shift_overlap = ShiftOverlap(model)
        self.follows_units = self.acquires or bool(self.told_apart) or any(map(self._changes_states, model.elements()))
        """Whether a unit can do anything but work or be idle, so that activities must keep up the states of units."""
        self.has_costs = has_costs(model)
        self.loss_sinks = set(loss_sinks(model))

    def table(self, name: str) -> Table:
        """Makes a table on first use. No run changes one, and making a large one takes seconds."""
        if name not in self._tables:
            grid = self._data.tables[self.model.by_name[name].id]
            self._tables[name] = Table(name, list(grid.columns), grid.rows)
        return self._tables[name]

    def _is_numeric_column(self, table: str, heading: str) -> bool:
        if (table, heading) not in self._numeric_columns:
            is_table = any(each.name == table for each in self.model.tables)
            self._numeric_columns[table, heading] = is_table and self.table(table).has_only_numbers(heading)
        return self._numeric_columns[table, heading]

    def _changes_states(self, element: Element) -> bool:
        if isinstance(element, Schedule):
            return any(each.handover for each in element.weekly) or any(each.handover for each in element.periods)
        return isinstance(element, Activity) and bool(element.setup or resources_kept_if_blocked(self.model, element))

    def _may_count_inactive(self, element: Element) -> bool:
        if isinstance(element, Resource):
            pools = (element.own_units, *(allocation.units for allocation in element.allocations))
            return not all(isinstance(units, int | float) and units >= 1 for units in pools)
        return isinstance(element, Activity) and element.wait_as == "inactive"

    def _variables(self) -> Iterator[tuple[str, Iterable[Any]]]:
        return ((name, [value]) for name, value in self.model.variables.items())

    def _settings(self) -> Iterator[tuple[str, Tree]]:
        """Each name that is set, with a tree that tells whether it becomes a number."""
        for step in (*self.model.blocks, *self.model.flows):
            if not isinstance(step, Assign):
                yield from ((name, parse(value)) for name, value in getattr(step, "labels", {}).items())
                continue
            for key, value in step.set.items():
                target, tree = self.targets[key], parse(value)
                may_be_token = step.for_ is not None and self._is_item(tree)
                yield target.name, Call("list") if target.indexes or may_be_token else tree

    def _is_item(self, tree: Tree) -> bool:
        """Whether the expression's value may be that of the name `item`."""
        if isinstance(tree, Call) and tree.function in ("if", "series", "discrete"):
            return any(map(self._is_item, tree.arguments))
        return tree == Name(ITEM)

    def _requests(self) -> Iterator[Request]:
        setups = [block.setup for block in self.model.blocks if isinstance(block, Activity) and block.setup]
        failures = [failure for resource in self.model.resources for failure in resource.failures]
        for asker in (*self.model.blocks, *self.model.flows, *setups, *failures):
            yield from (request for request in getattr(asker, "resources", ()) if isinstance(request, Request))

    def _told_apart(self) -> Iterator[str]:
        yield from (resource.name for resource in self.model.resources if resource.failures)
        recalled = {name for request in self.requests for name in (request.same_as, request.different_from) if name}
        for request in self.requests:
            if request.as_ in recalled or request.as_ in self.units_read:
                yield from resources_of(self.model, request)
        for block in self.model.blocks:
            if isinstance(block, Activity) and block.setup:
                yield from resources_set_up(self.model, block)

    def _spread_non_numeric(self) -> None:
        while more := {name for name, tree in self.settings if not self.is_numeric(tree)} - self.non_numeric:
            self.non_numeric |= more

    def is_numeric(self, tree: Tree, has_item: bool = False) -> bool:
        """Whether the expression's value is a number whenever it has one."""
        if has_item and self._is_item(tree):
            return False
        match tree:
            case Call("best", (Call("range") | Call("filter", (Call("range"), _)), _)):
                return True
            case Call("lookup", (Text(table), _, Text(heading))):
                return self._is_numeric_column(table, heading)
            case Name(name):
                return name not in self.non_numeric
            case Member(Name(holder), name) if holder in self.units_read:
                return name == "number"
            case Member(name=name):
                return name in _NUMERIC_PROPERTIES or (name not in _OTHER_PROPERTIES and name not in self.non_numeric)
            case Call("if", (_, *values)) | Call("series", [*values]):
                return all(map(self.is_numeric, values))
            case Call("discrete", arguments):
                return all(map(self.is_numeric, arguments[::2]))
            case Call(function):
                return FUNCTIONS[function].numeric if function in FUNCTIONS else function not in ("index", "token")
        return isinstance(tree, Number)


def _read_with_a_dot(model: Model) -> set[str]:
    all_facts = facts_of(model)
    trees = [use.tree for facts in all_facts for use in facts.uses]
    for _, field, section, text in (reference for facts in all_facts for reference in facts.references):
        if field.is_expression and "." in text and text not in model.named_in(section):
            trees.append(parse(text))
    return {holder for tree in trees for holder, _ in usage_of(tree).members}


def _has_fleet(resource: Resource) -> bool:
    return resource.speed is not None or bool(resource.unit_labels or (resource.home and resource.failures))


def _needs_instances(block: Element) -> bool:
    if isinstance(block, Activity):
        return isinstance(block.collect, Join) and block.collect.by not in ("family", "flows")
    return isinstance(block, Send | Receive) or (isinstance(block, Cancel) and block.scope != "family")


def _waits_for_others(block: Element) -> bool:
    if not isinstance(block, Activity):
        return isinstance(block, Pull)
    collect = block.collect
    if isinstance(collect, Gathering):
        goes_short = collect.max_wait is not None or collect.size is None
        return not goes_short or collect.min_size is not None or collect.when is not None
    if isinstance(collect, Gate) and collect.open is not None:
        return True
    return (isinstance(collect, Join) and collect.by == "flows") or bool(block.produces)


def _are_numbers(values: Iterable[Any]) -> bool:
    return not any(issubclass(kind, str | tuple) for kind in set(map(type, values)))


_latest: list[tuple[Snapshot, ModelFeatures]] = []


def features_of(snapshot: Snapshot) -> ModelFeatures:
    """Returns the snapshot's model features. The latest are cached, so replications and replays share them."""
    for known, features in _latest:
        if known is snapshot:
            return features
    _latest[:] = [(snapshot, features := ModelFeatures(snapshot))]
    return features
