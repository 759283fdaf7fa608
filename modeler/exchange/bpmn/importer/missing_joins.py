"""Finds the splits whose branches meet without a join, so that all later work is done once for each."""

from collections import Counter
from collections.abc import Container

import networkx as nx

from modeler.exchange.bpmn.importer.draft import Page, Step
from modeler.model.elements.blocks import Activity, Sink, Split, Subprocess
from modeler.model.reachability import reached

_MOST_VISITS = 1_000_000


def warn_of_missing_joins(page: Page) -> None:
    if not (splits := [step for step in page.steps if step.kind is Split and step.outs[1:]]):
        return
    backwards: nx.DiGraph[Step | Page] = nx.DiGraph((link.target, step) for step in page.steps for link in step.outs)
    backwards.add_edges_from((page, step) for step in page.steps if not step.outs)
    backwards.add_node(page)
    must_pass, visits = nx.immediate_dominators(backwards, page), 0
    counted = [step for step in page.steps if _is_counted(page, step)]
    before_counted = reached(counted, lambda step: (link.source for link in step.ins))
    for split in splits:
        if visits > _MOST_VISITS:
            return
        branches = _branches_at(split, {must_pass.get(split)})
        visits += branches.total()
        joins = {step for step, count in branches.items() if step.joins and count > 1}
        branches = _branches_at(split, {must_pass.get(split), *joins})
        shared = {step for step, count in branches.items() if count > 1 and step not in joins and step is not split}
        firsts = {link.target for step in (split, *branches) if step not in shared for link in step.outs} & shared
        if meeting := min(firsts & before_counted, key=page.steps.index, default=None):
            effect = "that end counts a case" if meeting.kind is Sink else "all work from there on is done"
            text = f"its branches meet at {meeting.mention} without a join, so {effect} once for each branch, as drawn."
            split.remarks.append(("Warning", f"{text} If once is meant, join them with a gateway of the same kind."))


def _is_counted(page: Page, step: Step) -> bool:
    """Whether the results show each token that comes to a step as work done, or as a case that has ended."""
    is_end = step.kind is Sink and not page.process and not step.node.ends_process
    return is_end or (step.kind in (Activity, Subprocess) and not step.joins)


def _branches_at(split: Step, last: Container[object]) -> Counter[Step]:
    """For each step, how many of a split's branches come to it without going past any of the `last` steps."""

    def onward(step: Step) -> list[Step]:
        return [] if step is split or step in last else [link.target for link in step.outs]

    return Counter(step for link in split.outs for step in reached([link.target], onward))
