"""Makes Pull and Drop blocks, and finds the tests in a `where` by which a store can be indexed."""

from collections.abc import Iterator

from modeler.engine.blocks.base import Station
from modeler.engine.blocks.stores.drop import Drop
from modeler.engine.blocks.stores.pull import Pull
from modeler.engine.blocks.stores.selection import Selection
from modeler.engine.blocks.stores.store import Store
from modeler.engine.building.build_context import BuildContext
from modeler.engine.building.entry_values import reads_token_at_hand
from modeler.engine.building.expression_compiler import Compiler
from modeler.engine.building.run_context import RunContext
from modeler.engine.evaluation.computed_names import NameChoice, NameIndex
from modeler.engine.evaluation.containers import Slot
from modeler.engine.queues.search.expressions import Scope
from modeler.expressions.catalogue import PULLER, TOKEN_PROPERTIES
from modeler.expressions.parser import parse, parse_queue_rule
from modeler.expressions.tree import THIS_TOKEN, Call, Member, Name, Tree
from modeler.expressions.usage import usage_of
from modeler.model.elements import blocks
from modeler.model.pulling import names_its_source, sources_of


def make_pull(context: BuildContext) -> Pull:
    selection = _selection(context, context.value("order_by"))
    reading = context.reading(PULLER, selection.puller)
    selection.of_pullers = reading.condition("where", selection.scope, PULLER)
    for label, tree in _equalities(context):
        selection.labels.append(context.run.label(label))
        selection.values.append(Compiler(context.run, context.site("where"), reading.special).formula(tree))
    assert isinstance(context.part, blocks.Pull)
    model = context.run.model
    names = NameIndex("block where tokens wait", [source.name for source in sources_of(model, context.part)])
    is_named = names_its_source(model, context.part)
    return Pull(context, selection, NameChoice(None, names) if is_named else context.computed_name("from_", names))


def make_drop(context: BuildContext) -> Drop:
    return Drop(context, _selection(context, None))


def connect_pulls(run: RunContext) -> None:
    """Tells each Pull block where it may take tokens from."""
    for pull in (block for block in run.blocks.values() if isinstance(block, Pull)):
        for name in pull.source.names:
            station = run.blocks[name]
            assert isinstance(station, Station)
            pull.stations.append(station)
            if not isinstance(station, Store):
                station.roster = run.rosters[name]
            elif pull.carries:
                station.carriers.append(pull)
            if pull.source.formula is None or isinstance(station, Store):
                pull.likely_sources.append(station)
            if pull.source.formula is None:
                pull.candidates_at(station)


def _selection(context: BuildContext, order_by: str | None) -> Selection:
    puller = Slot()
    context = context.reading(PULLER, puller)
    where = context.condition("where", Scope())
    if order_by is None:
        return Selection(puller, where, None, False)
    usages = [usage_of(key.tree) for key in parse_queue_rule(order_by).keys]
    varies = any(each.draws or PULLER in (*each.names, *each.item_names) for each in usages)
    return Selection(puller, where, context.discipline("order_by"), not varies)


def _equalities(context: BuildContext) -> Iterator[tuple[str, Tree]]:
    """The labels that `where` requires a candidate to have, each with a value that is the same for all candidates."""
    others = {PULLER, *context.run.variables}
    pending = [] if context.value("where") is None else [parse(context.value("where"))]
    while pending:
        match pending.pop():
            case Call("and", parts):
                pending += reversed(parts)
            case Call("=", (left, right)):
                for own, value in ((left, right), (right, left)):
                    if (label := _label_in(own, others)) and not reads_token_at_hand(value, others):
                        yield label, value


def _label_in(tree: Tree, others: set[str]) -> str | None:
    if isinstance(tree, Member) and tree.owner == THIS_TOKEN and tree.name not in TOKEN_PROPERTIES:
        return tree.name
    return tree.name if isinstance(tree, Name) and tree.name not in others else None
