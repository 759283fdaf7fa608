"""Writes for how long a pool that clears its queue after closing stays on."""

import networkx as nx
import numpy as np

from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.resources.pool_behaviour import StaffedPool
from modeler.exchange.logs.discovery.resources.shifts import empties_daily
from modeler.exchange.logs.discovery.routing.graph import Node
from modeler.expressions.parser import format_text


def stay_while(context: Context, staffed: StaffedPool) -> str | None:
    """It also waits for cases at earlier steps: for all, unless some stay overnight, and else where others stay on."""
    log, staffing = context.found.log, context.found.staffing
    if staffed.hours.at_shift_end != "stay":
        return None
    if empties_daily(log, staffed.hours.calendar):
        return "cases_under_way() > 0"
    graph: nx.DiGraph[Node] = nx.DiGraph(list(context.found.routes.steps))
    own = {Node("activity", each) for each in np.unique(log.activity[staffed.rows]).tolist()} & set(graph)
    staying = [log.activity[each.rows] for each in staffing.pools if each.hours.at_shift_end == "stay"]
    earlier = {each.number for node in own for each in nx.ancestors(graph, node) - own if each.kind == "activity"}
    if not (earlier := earlier & set(np.concatenate(staying).tolist())):
        return None
    names = (context.activity_names[each] for each in sorted(earlier | {node.number for node in own}))
    return " + ".join(f"content({format_text(name)})" for name in names) + " > 0"
