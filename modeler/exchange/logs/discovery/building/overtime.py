"""Writes for how long a pool that clears its queue after closing stays on."""

import networkx as nx
import numpy as np

from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.calendars import ALWAYS
from modeler.exchange.logs.discovery.resources.pool_behaviour import StaffedPool
from modeler.exchange.logs.discovery.resources.shifts import empties_daily
from modeler.exchange.logs.discovery.routing.graph import Node
from modeler.expressions.parser import format_text


def stay_while(context: Context, staffed: StaffedPool) -> str | None:
    """It also waits for cases at earlier steps.

    Where the process empties each day, that is for all but those at pools that close on time. Otherwise it is for those
    at pools that stay on too, but not for batches, which may never fill.
    """
    log, staffing = context.found.log, context.found.staffing
    if staffed.hours.at_shift_end != "stay":
        return None
    if empties_daily(log, staffed.hours.calendar):
        closing = (each for each in staffing.pools if each.is_resource and each.hours.calendar != ALWAYS)
        left = {
            each for pool in closing if pool.hours.at_shift_end != "stay" for each in log.activity[pool.rows].tolist()
        }
        return f"cases_under_way() > {_content(context, left - set(log.activity[staffed.rows].tolist())) or 0}"
    graph: nx.DiGraph[Node] = nx.DiGraph(list(context.found.routes.steps))
    own = {Node("activity", each) for each in np.unique(log.activity[staffed.rows]).tolist()} & set(graph)
    staying = [log.activity[each.rows] for each in staffing.pools if each.hours.at_shift_end == "stay"]
    earlier = {each.number for node in own for each in nx.ancestors(graph, node) - own if each.kind == "activity"}
    if not (earlier := earlier.intersection(np.concatenate(staying).tolist()).difference(staffing.batches)):
        return None
    return f"{_content(context, earlier | {node.number for node in own})} > 0"


def _content(context: Context, activities: set[int]) -> str:
    return " + ".join(f"content({format_text(context.activity_names[each])})" for each in sorted(activities))
