"""What is assumed of the times and events that a file leaves open, such that its known timers keep their meaning."""

from collections.abc import Iterable

from modeler.exchange.bpmn.document import is_true
from modeler.exchange.bpmn.importer.diagram import Diagram
from modeler.exchange.bpmn.importer.draft import Link, Page, Step
from modeler.exchange.bpmn.importer.steps import GUESSED_ARRIVALS
from modeler.exchange.bpmn.importer.timers import delay_of
from modeler.exchange.bpmn.importer.times_in_names import mentions_time
from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.expressions.spelling import format_number
from modeler.model.fields import Expression
from modeler.model.loads.means import Means
from modeler.model.model import Model

EVENT_CHANCE = 0.1
USUAL_LIMIT = 15
"""The minutes within which most assumed work ends, and the mean of an assumed wait."""


def wait_against(timers: Iterable[Expression], rivals: int = 1) -> str:
    """The assumed wait for each of so many events, of which one beats these timers six times in seven."""
    means = [mean for timer in timers if (mean := Means(Model()).of(timer))]
    return f"exponential({format_number(rivals * min(means) / 2 if means else USUAL_LIMIT, 3)})"


def when_unanswered(link: Link) -> Link:
    """Makes a link the one that a token takes when its message cannot come, for a timer whose time is unknown."""
    link.outlet = "unanswered"
    text = f"{link.target.mention} has no known time, so it goes off only once no message can come."
    link.source.remarks.append(("Assumed", text))
    return link


def guess_durations(pages: list[Page], diagram: Diagram, parameters: Parameters) -> None:
    """Gives a duration to each step that has none.

    A timer that always beat an assumed time would decide the results, and a loop back from it would never end.
    """
    steps = {step.node: step for page in pages for step in page.steps if not step.helps}
    timers: dict[Step, list[Expression]] = {}
    reminders: dict[Step, list[Expression]] = {}
    for node, event in steps.items():
        host = diagram.host_of(node)
        if host and host in steps and (delay := delay_of(Step(event.kind, event.name, node), parameters.of(node.id))):
            found = timers if is_true(node.xml, "cancelActivity", default=True) else reminders
            found.setdefault(steps[host], []).append(delay)
    scales: dict[Step, float] = {}
    for interrupted, delays in timers.items():
        guessed = [steps[node] for node in interrupted.node.covered if node in steps and steps[node].is_guess]
        limit = min(filter(None, map(Means(Model()).of, delays)), default=0)
        for step in guessed if limit > 0 else ():
            scales[step] = min(scales.get(step, 1), limit / USUAL_LIMIT / len(guessed))
    for step in (step for step in steps.values() if step.is_guess):
        scale, own = scales.get(step, 1), timers.get(step) or reminders.get(step)
        if step.node.kind == "intermediateCatchEvent" or (step.node.kind == "receiveTask" and own):
            verb, duration = "the wait is", wait_against(own or [2 * USUAL_LIMIT * scale])
        else:
            verb, duration = "it takes", f"triangular({', '.join(format_number(scale * n, 3) for n in (5, 10, 20))})"
        step.fields["duration"] = duration
        step.remarks.insert(0, ("Assumed", f"{verb} {duration} minutes."))
    for step in steps.values():
        is_assumed = step.is_guess or GUESSED_ARRIVALS in step.remarks
        if is_assumed and mentions_time(step.name):
            step.remarks.append(("Left out", "the time in its text, whose meaning is not certain."))
