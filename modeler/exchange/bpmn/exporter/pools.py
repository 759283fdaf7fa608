"""The pools of an exported page, and the message flows between them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from modeler.diagram.page import Page
from modeler.model.elements.blocks import Block, Receive, Send, Source
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Lane
from modeler.model.messages import Messages
from modeler.model.model import Model
from modeler.model.reachability import reached


@dataclass
class Pool:
    """Blocks of a page that make one BPMN process, and its lanes with the blocks in each."""

    name: str
    blocks: list[Block]
    lanes: dict[Lane, list[Block]] = field(default_factory=dict)


def pools_of(model: Model, page: Page) -> list[Pool]:
    """The page's own pool, and then one for each group of connected blocks that only messages start."""

    def neighbours(name: str) -> Iterator[str]:
        flows = (*model.flows_from.get(name, ()), *model.flows_to.get(name, ()))
        return (end for flow in flows for end in (flow.from_, flow.to) if end in page.blocks)

    pools = [main := Pool(page.name or model.name, [])]
    pool_of: dict[str, Pool] = {}
    for start in (name for names in Messages(model).starts.values() for name in names):
        if start in page.blocks and start not in pool_of:
            group = reached([start], neighbours)
            has_source = any(isinstance(page.blocks[name], Source) for name in group)
            pools += [] if has_source else [Pool(start, [])]
            pool_of |= dict.fromkeys(group, main if has_source else pools[-1])
    for name, block in page.blocks.items():
        pool_of.get(name, main).blocks.append(block)
    for lane in page.lanes:
        inside = ([block for block in pool.blocks if _is_in(page, lane, block)] for pool in pools)
        pool, members = max(zip(pools, inside, strict=True), key=lambda pair: len(pair[1]))
        pool.lanes[lane] = members
    return pools


def _is_in(page: Page, lane: Lane, block: Block) -> bool:
    own = getattr(block, "lane", None)
    return own == lane.name or (own is None and page.boxes[lane.id].holds(page.boxes[block.id].centre))


def message_flows(model: Model, pools: list[Pool]) -> Iterator[tuple[Send, Block | Flow]]:
    """Each sender with its receiver, for the messages that have one receiver and come only from other pools."""
    messages = Messages(model)
    pool_of = {block.name: index for index, pool in enumerate(pools) for block in pool.blocks}
    for name, senders in messages.senders.items():
        starts = (model.by_name[start] for start in messages.starts.get(name, ()))
        receivers = [*(each for each in starts if isinstance(each, Receive)), *messages.awaited.get(name, ())]
        if len(receivers) == 1 and all(sender.to != "caller" for sender in senders):
            (receiver,) = receivers
            own = pool_of.get(receiver.from_ if isinstance(receiver, Flow) else receiver.name)
            if own is not None and all(pool_of.get(sender.name, own) != own for sender in senders):
                yield from ((sender, receiver) for sender in senders)
