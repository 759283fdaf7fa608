"""Ways that end early or together: terminate events, and the return from a subprocess."""

from modeler.exchange.bpmn.importer.draft import Page, Step, connect
from modeler.model.elements.blocks import Activity, Cancel, Decide, ProcessEnd, Sink, Split


def close_ends(page: Page) -> None:
    """Makes end events cancel other branches, or return from a subprocess, where BPMN says so."""
    ends = [step for step in page.steps if step.kind is Sink]
    is_concurrent = any(map(_makes_tokens, page.steps))
    plain = [end for end in ends if not end.node.ends_process]
    for end in ends:
        if is_concurrent and end.node.ends_process:
            page.before(end, Cancel, f"Cancel at {end.name}", scope="process")
        if page.process:
            end.kind = ProcessEnd
    if page.process and is_concurrent and plain:
        join = page.helper(plain[-1], 1, Activity, f"All of {page.title} done")
        join.joins = "process"
        connect(join, page.helper(join, 1, ProcessEnd, f"End of {page.title}"))
        for end in plain:
            end.kind = Decide
            connect(end, join)


def _makes_tokens(step: Step) -> bool:
    """Whether more tokens may leave a step than came, other than the instances of one activity."""
    return (step.kind is Split and len(step.outs) > 1) or any(link.is_beside for link in step.outs)
