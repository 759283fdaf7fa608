"""Events that concern a whole process instance: those of a Subprocess block, and those of a process's start."""

from __future__ import annotations

from modeler.engine.blocks.events import Events
from modeler.engine.core.block import Block
from modeler.engine.core.flow import Route
from modeler.engine.tokens.calls import Call, call_after_batch, call_of, move_to_call, own_tokens
from modeler.engine.tokens.cases import Cases
from modeler.engine.tokens.instances import Listener
from modeler.engine.tokens.relations import carried_by, close_lone_families, family_depth, id_of
from modeler.engine.tokens.token import Token


def take_members_out(token: Token, call: Call) -> None:
    """Takes the members of a token out of the process that it leaves.

    They go their carrier's way, and so keep only an outer call of the process that it goes back to.
    """
    for member in carried_by(token):
        own = call_of(member)
        if own is not None and own.process == call.process:
            move_to_call(member, call_after_batch(call.outer, own.outer))


def listen_for_instance(host: Block, token: Token, call: Call | None) -> None:
    """Starts the wait for the host's events, if it has any, for as long as the call lasts.

    A start's events go before those of the Subprocess block, so that a process can handle its own messages.
    """
    events = host.other_outlets.get("event")
    if isinstance(events, Events) and call is not None and call.instance is not None:
        listeners: list[Listener] = []
        events.listen(listeners, token, call)
        call.instance.listeners[:0] = listeners


def take_instance_event(
    host: Block, cases: Cases, call: Call, goes_on_in: Call | None, route: Route, interrupts: bool
) -> Token | None:
    """Sends the instance's token with the lowest number, or a copy, along a route. An interruption ends the others."""
    inside, instance = sorted(own_tokens(call), key=id_of), call.instance
    if not inside or instance is None:
        return None
    taker = inside[0]
    if interrupts:
        for listener in instance.listeners:
            if listener.name == host.name or goes_on_in is not call:
                listener.drop()
        cases.free(taker)
        cases.cancel_others(inside, taker)
        close_lone_families(taker, family_depth(taker) - instance.family_depth)
    else:
        taker = cases.branch_off(taker, host.site)
        host.kernel.note("create", taker, host.name)
    left = call_of(taker)
    while left is not None and left is not goes_on_in:
        take_members_out(taker, left)
        left = left.outer
    move_to_call(taker, goes_on_in)
    taker.block = host
    if taker.is_sent:
        taker.go(route)
    else:
        host.kernel.send(taker, route)
    return taker
