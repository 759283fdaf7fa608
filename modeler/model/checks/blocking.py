"""Requests that keep their units while blocked, where nothing is ever blocked or where that could deadlock."""

from collections.abc import Iterator

from modeler.model.checks.faults import error, setting, warning
from modeler.model.checks.known_names import KnownNames, requested
from modeler.model.elements.base import Element, Request
from modeler.model.elements.blocks import Activity
from modeler.model.fields import Path, value_at
from modeler.model.problems import Problem


def problems(known: KnownNames) -> Iterator[Problem]:
    for facts in known.facts:
        if isinstance(facts.owner, Element):
            for path in facts.kept_if_blocked:
                yield from _keeping_problems(known, facts.owner, path)


def _keeping_problems(known: KnownNames, owner: Element, path: Path) -> Iterator[Problem]:
    removal = setting("Remove it", {owner.id: {path: None}})
    if not isinstance(owner, Activity) or path[0] != "resources":
        yield error(owner, path, "Only an activity's own resources can be kept while a token is blocked.", removal)
    elif not owner.wait_for_output:
        message = "No token is ever blocked here, as the activity does not wait for output (wait_for_output)."
        yield error(owner, path, message, removal, setting("Wait for output", {owner.id: {("wait_for_output",): True}}))
    else:
        request: Request = value_at(owner, path[:-1])
        kept = set(requested([request]))
        for flow, target in known.onward(owner):
            needed = requested(target.resources) if flow.outlet == "out" and isinstance(target, Activity) else ()
            if name := next((name for name in needed if name in kept), None):
                message = (
                    f'A blocked token keeps "{name}", which "{target.name}" needs in order to make room for it, '
                    "so both could wait for ever."
                )
                yield warning(owner, path, message, setting("Give it back when done", {owner.id: {path: False}}))
                return
