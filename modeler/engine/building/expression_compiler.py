"""Compiles syntax trees to nodes: names become slots and objects, and constants are folded."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from modeler.engine.core.waiters import Signal
from modeler.engine.errors import Fault, Site
from modeler.engine.evaluation import choices, copies, distributions, functions, names, nodes, over_items, tables
from modeler.engine.evaluation.changeover_tables import ChangeoverLookup
from modeler.engine.evaluation.computed_names import NamedNode
from modeler.engine.evaluation.containers import Slot
from modeler.engine.evaluation.formula import Formula
from modeler.engine.evaluation.nodes import Node, is_constant
from modeler.engine.evaluation.random_streams import Stream
from modeler.engine.movement.fleets import OfRememberedUnit, OfUnit
from modeler.engine.statistics.levels import Level
from modeler.engine.tokens.token import NO_TOKEN, Token
from modeler.expressions.catalogue import COPY, DEFAULT_LABELS, FUNCTIONS, ITEM, PREVIOUS, PULLER, UNIT, Function
from modeler.expressions.tree import (
    COMPARISONS,
    SECONDS_IN,
    THIS_TOKEN,
    WORKDAYS,
    Call,
    Member,
    Name,
    Number,
    Text,
    Tree,
)
from modeler.expressions.usage import lists_tokens, usage_of
from modeler.model.elements import blocks
from modeler.model.elements.base import Shape, SharedAsset
from modeler.model.workdays import workday_schedule, workday_seconds

if TYPE_CHECKING:
    from modeler.engine.building.run_context import RunContext
    from modeler.engine.calendars import Calendar

_DRAWS: dict[str, tuple[type[distributions.Draw], str]] = {
    "uniform": (distributions.Uniform, "random"),
    "randint": (distributions.WholeUniform, "random"),
    "exponential": (distributions.Exponential, "standard_exponential"),
    "normal": (distributions.Normal, "standard_normal"),
    "lognormal": (distributions.Lognormal, "standard_normal"),
    "triangular": (distributions.Triangular, "random"),
    "pert": (distributions.Pert, "beta"),
    "erlang": (distributions.Erlang, "standard_gamma"),
    "gamma": (distributions.Gamma, "standard_gamma"),
    "weibull": (distributions.Weibull, "standard_exponential"),
    "beta": (distributions.Beta, "beta"),
    "poisson": (distributions.Poisson, "poisson"),
    "chance": (distributions.Chance, "random"),
}
ASKER = "[token]"
"""In `special`, the slot of the token that asks, where an expression is evaluated for each of several others."""
_PROPERTIES: dict[str, Callable[[], Node]] = {
    "parent": names.Parent,
    "children": names.Children,
}


class Compiler:
    """Compiles one expression into a `Formula`, noting what it reads.

    `special` has the names that mean something else in this field. With `lenient`, which is for a subset's criteria, a
    test of a missing label is false.
    """

    def __init__(
        self,
        run: RunContext,
        site: Site,
        special: Mapping[str, Node] | None = None,
        lenient: bool = False,
        watching: Callable[[str], list[Token]] | None = None,
    ) -> None:
        self.watching = watching
        """Finds the tokens at a block or in a zone, for an expression that comes too late to have a roster kept."""
        self.run, self.site, self.special, self.lenient = run, site, special or {}, lenient
        self.signals: dict[Signal, None] = {}
        self.reads_clock = self.reads_token = False
        self.place = run.copies.places.get(site.element_id or "")
        self.per_item = 0
        self.streams = 0
        self.workdays_of: Calendar | None = None

    def formula(self, tree: Tree, text: str = "") -> Formula:
        root = self._test(tree) if self.lenient else self._node(tree)
        formula = Formula(self.run.kernel, self.site, root, self._is_numeric(tree))
        formula.signals = list(self.signals)
        formula.reads_clock = self.reads_clock
        formula.live = bool(self.signals) or self.reads_clock
        formula.reads_token = self.reads_token
        formula.workdays_of = self.workdays_of
        formula.text = text
        return formula

    def node(self, tree: Tree) -> Node:
        """Compiles a part of an expression, whose faults are left to the caller."""
        return self._node(tree)

    def _is_numeric(self, tree: Tree) -> bool:
        if UNIT in self.special and usage_of(tree).of_unit:
            return False
        return self.run.features.is_numeric(tree, has_item=ITEM in self.special)

    def _node(self, tree: Tree) -> Node:
        match tree:
            case Number(value, unit):
                return nodes.Number(value * self._seconds_in(unit) * 1e6 / self.run.ticks_per_unit if unit else value)
            case Text(text):
                return nodes.Constant(text)
            case Name(name):
                return self._name(name)
            case Member(owner, name) if owner == THIS_TOKEN and ASKER not in self.special:
                return self._member(name)
            case Member(Name(owner_name), name) if owner_name == PULLER and PULLER in self.special:
                return names.OfOther(self.special[PULLER], self._member(name))
            case Member(Name(owner_name), name) if owner_name == UNIT and UNIT in self.special:
                self.reads_token = True
                return OfUnit(self.run.unit_cursor, name)
            case Member(Name(holder), name) if holder in self.run.features.units_read and holder not in self.special:
                self.reads_token |= not self.per_item
                return OfRememberedUnit(self.run.memory(holder), name)
            case Member(owner, name):
                self.signals[self.run.kernel.tokens_changed] = None
                return names.OfOther(self._node(owner), self._member(name))
            case _:
                assert isinstance(tree, Call)
                return self._call(tree)

    def _seconds_in(self, unit: str) -> float:
        if unit != WORKDAYS:
            return SECONDS_IN[unit]
        model = self.run.model
        if (schedule := workday_schedule(model, model.by_id.get(self.site.element_id or ""))) is None:
            raise self.site.error("Workdays can be used only in an activity, zone or service level with a schedule.")
        self.workdays_of = self.run.calendars[schedule.name]
        return workday_seconds(model, schedule)

    def _test(self, tree: Tree) -> Node:
        node = self._node(tree)
        return nodes.FalseIfMissing(node) if self.lenient and not is_constant(node) else node

    def _name(self, name: str) -> Node:
        node = self.special.get(name) or self.run.variables.get(name)
        if node is None:
            label, asker = self._label(name), self.special.get(ASKER)
            if isinstance(label, names.Label) and isinstance(asker, Slot):
                return over_items.LabelOrAskers(label, asker)
            return label
        if isinstance(node, over_items.Item):
            return node
        if not isinstance(node, names.Variable):
            self.reads_token = True
        elif name in self.special or name in self.run.features.assigned:
            self.signals[node.level] = None
        else:
            return _folded(node)
        return node

    def _label(self, name: str) -> Node:
        if name in DEFAULT_LABELS and name not in self.run.features.labels:
            return nodes.Number(0.0)
        self.reads_token |= not self.per_item
        return self.run.label(name)

    def _member(self, name: str) -> Node:
        self.reads_token |= not self.per_item
        self.reads_clock |= name == "age"
        if name in names.NUMERIC_PROPERTIES:
            return names.NumericProperty(self.run.kernel, name)
        if name in _PROPERTIES or name == "block":
            self.signals[self.run.kernel.tokens_changed] = None
            return names.CurrentBlock(self.run.copies.usual_labels) if name == "block" else _PROPERTIES[name]()
        return self._label(name)

    def _stream(self, method: str) -> Stream:
        self.streams += 1
        return self.run.stream((self.site.element_id, *self.site.path, self.streams), method)

    def _call(self, call: Call) -> Node:
        name, declared = call.function, FUNCTIONS.get(call.function)
        if call == THIS_TOKEN:
            self.reads_token |= not self.per_item
            asker = self.special.get(ASKER)
            return names.ThisToken() if asker is None else names.OfOther(asker, names.ThisToken())
        if declared and declared.names:
            return self._of_named(declared, *call.arguments)
        if declared and declared.per_item and len(call.arguments) == 2:
            return self._over_items(name, *call.arguments)
        if declared and declared.reads_clock:
            return self._clock(name)
        if name == COPY:
            if self.place is None:
                raise self.site.error("copy() exists only on the page of a process with copies.")
            return nodes.Number(float(self.place.number))
        if name == "cases_under_way":
            self.signals[self.run.cases.content] = None
            return functions.LevelNow(self.run.cases.content)
        tested = {"and": 2, "or": 2, "not": 1, "if": 1}.get(name, 0)
        arguments = [self._test(tree) if at < tested else self._node(tree) for at, tree in enumerate(call.arguments)]
        if declared and declared.draws:
            return self._draw(name, arguments)
        if name == "log":
            return functions.Log(self.run.kernel, functions.OfValues("text", arguments))
        node = self._pure(call, arguments)
        if all(map(is_constant, arguments)):
            return _folded(node)
        return nodes.FalseIfMissing(node) if self.lenient and name in COMPARISONS else node

    def _pure(self, call: Call, arguments: list[Node]) -> Node:
        name = call.function
        if name == "in":
            return nodes.Among(arguments[0], arguments[1:])
        if name in COMPARISONS:
            (left, right), numeric = arguments, all(map(self._is_numeric, call.arguments))
            if name in ("=", "!=") and not numeric:
                return nodes.Equality(self.run.kernel.codes, left, right, name == "=")
            return nodes.Comparison(name, left, right, numeric)
        if name in ("and", "or"):
            return nodes.Logic(name == "or", *arguments)
        if name == "count":
            return functions.Count(*arguments)
        if name == "if":
            return nodes.If(*arguments)
        if name in nodes.ARITHMETIC and len(arguments) > 1:
            return _balanced(name, arguments)
        return nodes.Unary(name, *arguments) if name in nodes.UNARY else functions.OfValues(name, arguments)

    def _draw(self, name: str, arguments: list[Node]) -> Node:
        if name == "series":
            return choices.Series(self.run.kernel, arguments)
        if name == "discrete":
            return choices.Discrete(self._stream("random"), arguments)
        kind, method = _DRAWS[name]
        return kind(name, self._stream(method), arguments)

    def _over_items(self, name: str, listed: Tree, each: Tree) -> Node:
        of_tokens, outer, usage = lists_tokens(listed), self.special, usage_of(each)
        if of_tokens is not False:
            self.signals[self.run.kernel.tokens_changed] = None
        items, asker = self._node(listed), Slot()
        # In `sum` and `filter` a token has a name already, so `item` keeps any meaning that it has outside.
        is_taken = ITEM in outer or ITEM in self.run.variables or ITEM in self.run.features.labels
        keeps_meaning = name != "best" and is_taken and of_tokens is not False and ITEM in usage.names
        self.per_item += 1
        item = over_items.Item(self._name(ITEM) if keeps_meaning else None)
        self.per_item -= 1
        self.special = {**outer, ITEM: item}
        if of_tokens is not False:
            self.special = {key: node for key, node in self.special.items() if key != ASKER}
            self.special = {**self.special, ASKER: asker} if name == "best" else self.special
        reads_only_items = (bool(of_tokens) and name != "best") or (self.watching is not None and not usage.names_token)
        self.per_item += reads_only_items
        node = self._node(each)
        self.per_item -= reads_only_items
        labels = [word for word in usage.names if word not in self.special and word not in self.run.variables]
        self.special, needs_token = outer, usage.names_token or bool(labels)
        if name == "best":
            return over_items.Best(items, item, node, needs_token, asker)
        return (over_items.SumOver if name == "sum" else over_items.Filter)(items, item, node, needs_token)

    def _clock(self, name: str) -> Node:
        self.reads_clock = True
        return functions.Clock(self.run.kernel, name, ticks_since_monday(self.run))

    def _of_named(self, function: Function, named: Tree, *trees: Tree) -> Node:
        """Compiles a function whose first value names an element."""
        name, arguments = self._node(named), [self._node(tree) for tree in trees]
        stream, index = self._stream("random") if function.draws else None, self.run.names_in(function.names)

        def of_element(element: str) -> Node:
            return self._of_element(function.name, element, trees, arguments, stream)

        def of_usual_name(usual: str) -> Node:
            """In a copy it means that copy's element, and outside them the total."""
            of_copies = self.run.copies.names.get(usual, [])
            if function.takes_copy and arguments:
                return copies.OfCopy(usual, arguments[0], list(map(of_element, of_copies)))
            if not of_copies or self.run.copies.own(usual, self.place):
                return of_element(self.run.copies.own(usual, self.place) or usual)
            parts = list(map(of_element, of_copies))
            return _balanced("+", parts) if function.numeric else copies.Joined(parts)

        if isinstance(name, nodes.Constant) and name.constant in index.places.all:
            return of_usual_name(str(name.constant))
        return NamedNode(self.run.kernel.codes, name, index, list(map(of_usual_name, index.names)))

    def _of_element(
        self, function: str, name: str, trees: Sequence[Tree], arguments: list[Node], stream: Stream | None
    ) -> Node:
        run = self.run
        if function == "lookup":
            table = run.table(name)
            row = tables.Key(arguments[0], self._is_numeric(trees[0]), table.rows, table.codes)
            column = tables.Key(arguments[1], self._is_numeric(trees[1]), table.columns, table.codes)
            lookup, previous = tables.Lookup(table, row, column), self.special.get(PREVIOUS)
            return ChangeoverLookup(lookup, arguments[0] is previous) if previous in arguments else lookup
        if stream is not None:
            return choices.Empirical(stream, run.features.table(name), *arguments)
        if function == "is_open":
            self.signals[run.calendars[name]] = None
            return functions.IsOpen(run.calendars[name])
        level = self._level(function, name)
        self.signals[level] = None
        if function == "available":
            self.signals[run.staffed(name)] = None
            return functions.Available(run.pools[name])
        if function in ("members", "tokens_at"):
            if (find := self.watching) is not None:
                return functions.Found(lambda: list(find(name)))
            return run.rosters[name]
        return functions.LevelNow(level)

    def _level(self, function: str, name: str) -> Level:
        run, element = self.run, self.run.model.by_name[name]
        if function in ("stock", "on_order"):
            return run.stock(name) if function == "stock" else run.on_order(name)
        if not (isinstance(element, Shape) and element.holds_tokens):
            return Level(1.0, 0.0)
        if function == "waiting" and isinstance(element, blocks.Subprocess):
            return Level(1.0, 0.0)
        if function == "waiting" and isinstance(element, SharedAsset):
            return run.requests(name)
        if function == "waiting" and isinstance(element, blocks.Activity | blocks.Conveyor | blocks.Transport):
            return run.waiting(name)
        return run.visits(name)


def ticks_since_monday(run: RunContext) -> int:
    start = run.model.start_time
    since_midnight = start - start.replace(hour=0, minute=0, second=0, microsecond=0)
    return (since_midnight + timedelta(days=start.weekday())) // timedelta(microseconds=1)


def _balanced(operator: str, operands: list[Node]) -> Node:
    """Builds a balanced tree of operators, since a chain of all the values of `min` or `max` could be too deep."""
    if len(operands) == 1:
        return operands[0]
    half = len(operands) // 2
    return nodes.Arithmetic(operator, _balanced(operator, operands[:half]), _balanced(operator, operands[half:]))


def _folded(node: Node) -> Node:
    """Replaces a node by its constant value. One that fails is kept, to fail if it is ever evaluated."""
    try:
        value = node.value(NO_TOKEN)
    except Fault:
        return node
    return nodes.Number(value) if isinstance(value, float) else nodes.Constant(value)
