"""Writes the draw of which optional branches a case takes, and the conditions on the flows into them."""

import numpy as np

from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.labels import draw_of
from modeler.exchange.logs.discovery.conditions.attributes import Attribute, category_of
from modeler.exchange.logs.discovery.routing.graph import Combinations, Node
from modeler.model.elements.blocks import Assign
from modeler.model.fields import Pairs


def choose_branches(context: Context, combinations: Combinations) -> tuple[Assign, dict[Node, str]]:
    """The block that goes before the split, and each optional branch's condition."""
    branches, cases, codes = combinations
    names = [_first_activity(context, each) for each in branches]
    titles = (" + ".join(name for bit, name in enumerate(names) if code >> bit & 1) for code in range(1 << len(names)))
    label = context.found.attributes.new_label("branches")
    drawn = Attribute(label, label, codes.astype(float), tuple(category_of(each or "None") for each in titles))
    used = np.unique(codes).tolist()
    conditions = {each: drawn.test([code for code in used if code >> bit & 1]) for bit, each in enumerate(branches)}
    values = Pairs({label: draw_of(context, drawn, context.found.attributes.all, cases)})
    return Assign(name=context.names.take("Choose branches"), set=values), conditions


def _first_activity(context: Context, node: Node) -> str:
    """The name of the activity that cases mostly do first from a node on."""
    steps = context.found.routes.steps
    while node.kind != "activity":
        onward = [edge for edge in steps if edge[0] == node and edge[1].kind != "join"]
        node = max(onward, key=lambda edge: len(steps[edge].cases))[1]
    return context.activity_names[node.number]
