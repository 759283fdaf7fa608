"""Messages that nobody sends or takes, and Receive blocks that cannot work."""

from collections.abc import Iterable, Iterator

from modeler.model.checks.faults import error, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.elements.blocks import Receive, Subprocess
from modeler.model.elements.flows import Flow
from modeler.model.messages import Messages
from modeler.model.model import Model
from modeler.model.problems import Problem, suggest


def problems(known: KnownNames) -> Iterator[Problem]:
    model, messages = known.model, Messages(known.model)
    yield from _receive_problems(model)
    taken = [*messages.starts, *messages.awaited]
    for name, senders in messages.senders.items():
        for sender in senders if name.strip() else ():
            if sender.to == "any" and (other := next((each for each in senders if each.to != "any"), None)):
                yield error(other, ("to",), f'"{sender.name}" sends "{name}" to any case, so this must too.')
            if name not in messages.starts and name not in messages.awaited:
                yield warning(sender, ("message",), f'Nothing receives the message "{name}".{suggest(name, taken)}')
            elif sender.to == "caller" and not _has_caller(known, messages.awaited.get(name, ())):
                yield warning(sender, ("to",), f'No Subprocess block or start has an event for the message "{name}".')
    for name in dict.fromkeys(taken):
        if name not in messages.senders:
            text = f'No Send block sends the message "{name}".{suggest(name, list(messages.senders))}'
            for receiver in (
                *(known.blocks[each] for each in messages.starts.get(name, ())),
                *messages.awaited.get(name, ()),
            ):
                yield warning(receiver, ("message",), text)


def _has_caller(known: KnownNames, receivers: Iterable[Receive | Flow]) -> bool:
    hosts = (each.from_ for each in receivers if isinstance(each, Flow))
    return any(isinstance(known.blocks.get(name), Subprocess) or not known.model.flows_to.get(name) for name in hosts)


def _receive_problems(model: Model) -> Iterator[Problem]:
    for block in model.blocks:
        if not isinstance(block, Receive):
            continue
        leaving = model.flows_from[block.name]
        if block.message and block.page is not None and not model.flows_to[block.name]:
            yield error(block, (), "A message can start a token only on the main page. Lead a flow here.")
        if not block.message and not any(flow.outlet == "event" and flow.interrupts for flow in leaving):
            yield error(block, ("message",), 'Name the message, or draw a flow from the "event" outlet for each event.')
        for flow in leaving if not block.message else ():
            if flow.outlet == "out":
                yield warning(flow, ("outlet",), f'"{block.name}" waits for no message, so no token takes this flow.')
