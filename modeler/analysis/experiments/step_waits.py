"""The wait at each step of two scenarios, and its change, as words to put on their diagrams."""

from functools import partial

from modeler.analysis.experiments.comparison import Outcome, paired_difference
from modeler.analysis.results.wording import format_time
from modeler.model.model import Model

Tags = dict[str, tuple[list[str], str]]
"""Lines of text and their colour role, by the id of a block."""

HOW_TO_READ_WAITS = (
    "Below a step: its mean wait and the change, with 95% intervals. ▼ shorter, ▲ longer, ≈ may be chance."
)


def wait_tags(model: Model, before: Outcome, after: Outcome) -> tuple[Tags, Tags]:
    """The tags of both diagrams. A step at which nobody waits in either has none."""
    tags: tuple[Tags, Tags] = ({}, {})
    for key in dict.fromkeys((*before.waits, *after.waits)):
        old, new = before.waits.get(key), after.waits.get(key)
        longest = max(wait.estimate.mean or 0 for wait in (old, new) if wait)
        if not longest:
            continue
        in_words = partial(format_time, model, ("blocks", key, "wait", "mean"), like=longest)
        for side, wait in zip(tags, (old, new), strict=True):
            if wait:
                text = f"wait {in_words(wait.estimate) or 'unknown'}" if wait.estimate.count else "no visits"
                side[key] = ([text], "muted")
        if old and new and (old.estimate.at_least or new.estimate.at_least):
            tags[1][key][0].append("no verdict")
        elif old and new and (change := paired_difference(new.values, old.values)).half_width is not None:
            is_shorter = (change.mean or 0) < 0
            sign, ink = ("≈", "muted") if not change.significant else ("▼", "success") if is_shorter else ("▲", "error")
            text = f"{sign} {in_words(change, True)}" if change.mean or change.half_width else "no change"
            tags[1][key] = ([*tags[1][key][0], text], ink)
    return tags
