"""Chances for the choices that the file leaves open, such that every case comes to an end."""

import networkx as nx

from modeler.exchange.bpmn.importer.draft import Link, Page, Step, connect
from modeler.exchange.bpmn.importer.gateways import single_way_out
from modeler.expressions.spelling import format_number
from modeler.model.elements.blocks import Decide, Sink, Split

_MOST_NAMED = 4
_REWORK_WEIGHT = 0.25
"""The weight of a flow that leads back, where one that leads on has 1."""


def open_endless_loops(page: Page) -> None:
    while trapped := _unable_to_end(page):
        graph = nx.DiGraph((step, link.target) for step in trapped for link in step.outs if link.target in trapped)
        loops = nx.attracting_components(graph)
        order = {step: index for index, step in enumerate(page.steps)}
        for loop in sorted((sorted(loop, key=order.__getitem__) for loop in loops), key=lambda loop: order[loop[0]]):
            last = next((step for step in reversed(loop) if step.kind is not Split and step.onward), loop[-1])
            if last.kind is Split or not last.onward:
                last = page.before(last, Decide, f"Again at {last.name}?")
            single_way_out(page, last)
            end = page.helper(last, 0, Sink, f"End after {last.name}")
            end.remarks.append(
                ("Assumed", f"the loop through {last.mention} has no way out, so 80% of tokens end here.")
            )
            connect(last, end, chance=0.8)


def _unable_to_end(page: Page) -> dict[Step, None]:
    """The steps from which a case cannot end. A choice can end if one of its ways can, and a split if all can.

    A loop through a timer is meant to go on until something else ends its process, if anything can.
    """
    missing = {step: len(step.outs) if step.kind is Split else min(1, len(step.outs)) for step in page.steps}
    if page.is_interruptible or any(step.node.ends_process for step in page.steps):
        missing |= {step: 0 for step in page.steps if _is_known_wait(step)}
    pending = [step for step, count in missing.items() if not count]
    while pending:
        for link in pending.pop().ins:
            if link.fields.get("chance") != 0 and (link.outlet == "out" or _is_sure_event(link)):
                missing[link.source] -= 1
                if not missing[link.source]:
                    pending.append(link.source)
    return dict.fromkeys(step for step, count in missing.items() if count > 0)


def _is_known_wait(step: Step) -> bool:
    return step.node.trigger == "timer" and bool(step.fields.get("duration")) and not step.is_guess


def _is_sure_event(link: Link) -> bool:
    """Whether a link is a way out of a loop: an event that interrupts, where the file tells when it happens."""
    return not link.is_beside and not link.source.is_guess


def drop_impossible_chances(page: Page) -> None:
    for step in page.steps:
        if step.onward and all(link.fields.get("chance") == 0 for link in step.onward):
            for link in step.onward:
                del link.fields["chance"]


def fill_in_chances(page: Page) -> None:
    graph: nx.DiGraph[Step | Page] = nx.DiGraph((link.target, step) for step in page.steps for link in step.outs)
    graph.add_edges_from((page, step) for step in page.steps if not step.outs)
    loop_of = {step: index for index, loop in enumerate(nx.strongly_connected_components(graph)) for step in loop}
    must_pass = nx.immediate_dominators(graph, page)

    def leads_back(link: Link) -> bool:
        here, ahead = loop_of[link.source], must_pass.get(link.target, page)
        if loop_of[link.target] != here or any(loop_of[other.target] != here for other in link.source.onward):
            return loop_of[link.target] == here
        while ahead is not link.source and loop_of[ahead] == here:
            ahead = must_pass.get(ahead, page)
        return ahead is link.source

    for step in page.steps:
        links = step.onward
        if step.kind is not Split and len(links) > 1 and not any("when" in link.fields for link in links):
            _share_out(step, {link: _REWORK_WEIGHT if leads_back(link) else 1 for link in links})


def _share_out(step: Step, weights: dict[Link, float]) -> None:
    open_links = [link for link in weights if "chance" not in link.fields]
    rest = 1 - sum(link.fields.get("chance", 0) for link in weights)
    total = sum(weights[link] for link in open_links)
    for link in open_links:
        link.fields["chance"] = float(format_number(max(rest, 0.01) * weights[link] / total, 3))
    if len(open_links) > 1 or (open_links and rest < 0.01):
        targets: dict[str, list[str]] = {}
        for link in open_links:
            targets.setdefault(f"{link.fields['chance']:.0%}", []).append(link.target.mention)
        shares = (_in_words(share, names) for share, names in targets.items())
        step.remarks.append(("Assumed", f"{', '.join(shares)}."))


def _in_words(share: str, targets: list[str]) -> str:
    if len(targets) > _MOST_NAMED:
        return f"{share} take each of {len(targets):,} flows"
    return ", ".join(f"{share} go to {target}" for target in targets)
