"""Ways that end early or together: terminate events, the return from a subprocess, and its deadline."""

from modeler.exchange.bpmn.importer.activities import OUTCOME, outcome_of
from modeler.exchange.bpmn.importer.draft import Page, Step, connect
from modeler.model.elements.blocks import Activity, Assign, Cancel, Decide, ProcessEnd, Sink, Split, Subprocess
from modeler.model.fields import Pairs

_ABORTING = ("terminate", "error", "cancel")
_DEEPEST = 8


def close_ends(page: Page, depths: dict[Step, set[int]], tells_outcome: bool) -> None:
    """Makes end events cancel other branches, or return from a subprocess, where BPMN says so.

    `depths` are from join inference. With `tells_outcome`, the caller learns which end was reached.
    """
    ends = {step: min(*depths.get(step, {0}), _DEEPEST) for step in page.steps if step.kind is Sink}
    for end in ends:
        trigger = "" if end.helps else end.node.trigger
        if trigger in _ABORTING:
            for outer in reversed(range(ends[end])):
                page.before(end, Cancel, f"Cancel at {end.name}")
                if outer or page.process:
                    page.before(end, Activity, f"Alone at {end.name}").joins = "family"
            ends[end] = 0
        elif trigger and not (tells_outcome and trigger == "escalation"):
            end.remarks.append(("Changed", f"its {trigger} starts nothing."))
        if len(depths.get(end, ())) > 1 and (page.process or trigger in _ABORTING):
            end.remarks.append(("Changed", "some parallel branches may go on after a token has come here."))
    if page.process is None:
        return
    if not tells_outcome and not any(ends.values()):
        for end in ends:
            end.kind = ProcessEnd
        return
    # One token returns. Each join closes one split, so an end leads to the join for as many as are open there.
    last = page.helper(next(reversed(ends)), 1, ProcessEnd, f"End of {page.title}")
    chain = [last]
    for _ in range(max(ends.values())):
        chain.append(page.before(chain[-1], Activity, f"All of {page.title} done"))
        chain[-1].joins = "family"
    for end, depth in ends.items():
        end.kind = Assign if tells_outcome else Decide
        end.fields = {"set": Pairs({OUTCOME: outcome_of(end.node)})} if tells_outcome else {}
        connect(end, chain[depth])


def race_deadlines(page: Page) -> None:
    """Runs each subprocess that has a deadline beside a timer, and lets the first to finish cancel the other.

    A Subprocess block has no deadline of its own.
    """
    for call in [step for step in page.steps if step.kind is Subprocess and "deadline" in step.fields]:
        (expired,) = (link for link in call.outs if link.outlet == "expired")
        split = page.before(call, Split, f"Time {call.name}")
        timely = page.after(call, Cancel, f"{call.name} in time")
        late = page.helper(call, 0, Cancel, f"{call.name} too late")
        connect(split, late, duration=call.fields.pop("deadline"))
        expired.start_at(late)
        expired.outlet = "out"
        for cancel in (timely, late):
            page.after(cancel, Activity, f"After {cancel.name}").joins = "family"
