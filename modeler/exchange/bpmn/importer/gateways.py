"""Gateways, and the branching that BPMN allows without one."""

import re

from modeler.exchange.bpmn.document import name_of, number
from modeler.exchange.bpmn.importer.diagram import Sequence
from modeler.exchange.bpmn.importer.draft import Link, Page, Step
from modeler.exchange.bpmn.importer.inclusive_splits import take_some
from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.exchange.imported import Names
from modeler.expressions.spelling import format_number
from modeler.model.elements.blocks import Activity, Decide, Receive, Split

SHARE = re.compile(r"(?:^|\()\s*(\d{1,3}(?:[.,]\d+)?) ?%\s*(?:$|\))")
"""A percentage that stands alone or in brackets, and so is a flow's chance."""

_ALWAYS = re.compile(r"\W*(always|in (any|every) case|immer|toujours|siempre|sempre|altijd)\W*", re.IGNORECASE)
_JOINING = ("parallelGateway", "inclusiveGateway", "complexGateway")


def add_branching(page: Page, parameters: Parameters) -> None:
    labels = Names()
    for step in [step for step in page.steps if not step.helps]:
        kind = step.node.kind
        if kind in _JOINING and len(step.ins) > 1:
            join = page.before(step, Activity, f"Join before {step.name}") if len(step.outs) > 1 else step
            join.kind, join.joins = Activity, "parallel" if kind == "parallelGateway" else "inclusive"
        if kind == "complexGateway":
            step.remarks.append(("Changed", "it works as an inclusive gateway."))
        if len(step.onward) > 1:
            _branch(page, step, parameters, labels)
        if step.name == "Gateway" and step.kind is Receive:
            step.name = "First event"
        elif step.name == "Gateway" and kind.endswith("Gateway"):
            step.name = (
                "Join" if step.joins else "Split" if step.kind is Split else "Choice" if step.outs[1:] else "Merge"
            )


def _branch(page: Page, step: Step, parameters: Parameters, labels: Names) -> None:
    kind = step.node.kind
    conditional = [link for link in step.outs if _is_conditional(link, parameters)]
    conditional = [link for link in conditional if not link.is_default]
    defaults = [link for link in step.outs if link.is_default]
    weighed = [given_chance(link, parameters) for link in step.outs]
    is_choice = len(step.outs) == 2 and bool(defaults) and (bool(conditional) or kind == "inclusiveGateway")
    if kind == "parallelGateway":
        step.kind = Split
    elif kind in _JOINING and not is_choice:
        step.kind = Split
        _take_some(page, step, [link for link in step.outs if link not in defaults], parameters, labels)
    elif kind.endswith("Gateway") or is_choice or abs(sum(chance or 9 for chance in weighed) - 1) < 0.02:
        _take_one(step, parameters)
    else:
        split = page.after(step, Split, f"Split after {step.name}")
        split.remarks.append(("Changed", f"several flows leave {step.mention}, which BPMN takes side by side."))
        _take_some(page, split, conditional, parameters, labels)


def _is_conditional(link: Link, parameters: Parameters) -> bool:
    if not (sequence := link.sequence):
        return False
    given = parameters.of(sequence.id)
    return sequence.condition is not None or given.when is not None or given.chance not in (None, 1)


def given_chance(link: Link, parameters: Parameters) -> float | None:
    """A link's chance from the parameters, else from a condition such as 0.2 or a name such as "Yes (80%)"."""
    if not (sequence := link.sequence):
        return None
    chance = parameters.of(sequence.id).chance
    if chance is None and sequence.source.kind == "eventBasedGateway":
        chance = parameters.of(sequence.target.id).chance
    if chance is not None:
        others = [parameters.of(other.sequence.id).chance or 0 for other in link.source.outs if other.sequence]
        return max(chance / 100 if max(chance, *others) > 1 else chance, 0)
    return _chance_in_text(sequence)


def _chance_in_text(sequence: Sequence) -> float | None:
    text = sequence.condition or name_of(sequence.xml)
    if share := SHARE.search(text):
        return (number(share[1]) or 0) / 100
    if sequence.source.kind in _JOINING and _ALWAYS.fullmatch(text):
        return 1
    chance = number(sequence.condition)
    return chance if chance is not None and 0 < chance < 1 else None


def _list_chances_in_text(step: Step, links: list[Link], parameters: Parameters) -> None:
    sequences = (link.sequence for link in links if link.sequence and parameters.of(link.sequence.id).chance is None)
    texts = [(each.condition or name_of(each.xml), _chance_in_text(each)) for each in sequences]
    if read := [(text, chance) for text, chance in texts if chance is not None]:
        step.remarks.append(("Assumed", chances_in_words(read)))


def chances_in_words(read: list[tuple[str, float]]) -> str:
    """Says which chance was read from each label."""
    return (
        ", ".join(f'"{text[:60]}" means a chance of {format_number(100 * chance, 4)}%' for text, chance in read) + "."
    )


def _given_condition(link: Link, parameters: Parameters) -> str | None:
    return parameters.of(link.sequence.id).when if link.sequence else None


def _take_one(step: Step, parameters: Parameters) -> None:
    conditions = [_given_condition(link, parameters) for link in step.outs]
    if conditions.count(None) <= 1:
        default = next((index for index, link in enumerate(step.outs) if link.is_default), len(conditions) - 1)
        fallback = conditions.index(None) if None in conditions else default
        for index, (link, condition) in enumerate(zip(step.outs, conditions, strict=True)):
            link.fields |= {} if index == fallback else {"when": condition}
        return
    for link in step.outs:
        if (chance := given_chance(link, parameters)) is not None:
            link.fields["chance"] = chance
    _list_chances_in_text(step, step.outs, parameters)
    if any(conditions):
        step.remarks.append(("Left out", "the BPSim conditions of its flows, since several flows have none."))
    if step.node.kind == "eventBasedGateway":
        step.remarks.append(("Changed", "chance decides which event comes first, and the token then waits for it."))


def _take_some(page: Page, split: Step, optional: list[Link], parameters: Parameters, labels: Names) -> None:
    shares = {link: given_chance(link, parameters) for link in split.outs if link in optional or link.is_default}
    conditions = {link: condition for link in optional if (condition := _given_condition(link, parameters))}
    _list_chances_in_text(split, [link for link in shares if link not in conditions], parameters)
    take_some(page, split, shares, conditions, labels)


def single_way_out(page: Page, step: Step) -> None:
    """Moves a step's own choice to a Decide block, so that its out outlet is free for another."""
    if len(step.onward) > 1:
        page.after(step, Decide, f"Choice after {step.name}")
