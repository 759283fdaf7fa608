"""The wait at each step of two scenarios, and its change, as words to put on their diagrams."""

from modeler.analysis.experiments.comparison import Estimate, Outcome, paired_difference
from modeler.analysis.results.wording import format_estimate
from modeler.model.model import Model

Tags = dict[str, tuple[list[str], str]]
"""Lines of text and their colour role, by the id of a block."""

HOW_TO_READ_WAITS = (
    "Below a step: its mean wait and the change, with 95% intervals. ▼ shorter, ▲ longer, ≈ may be chance."
)
_UNITS = (("d", 86400), ("h", 3600), ("min", 60), ("s", 1))


def wait_tags(model: Model, before: Outcome, after: Outcome) -> tuple[Tags, Tags]:
    """The tags of both diagrams. A step at which nobody waits in either has none."""
    tags: tuple[Tags, Tags] = ({}, {})
    for key in dict.fromkeys((*before.waits, *after.waits)):
        old, new = before.waits.get(key), after.waits.get(key)
        longest = max(wait.estimate.mean or 0 for wait in (old, new) if wait)
        if not longest:
            continue
        unit = next((unit for unit in _UNITS if longest * model.unit_seconds >= 2 * unit[1]), _UNITS[-1])
        for side, wait in zip(tags, (old, new), strict=True):
            if wait:
                side[key] = (
                    [f"wait {_time(model, wait.estimate, unit)}" if wait.estimate.count else "no visits"],
                    "muted",
                )
        if old and new and (old.estimate.at_least or new.estimate.at_least):
            tags[1][key][0].append("no verdict")
        elif old and new and (change := paired_difference(new.values, old.values)).half_width is not None:
            is_shorter = (change.mean or 0) < 0
            sign, ink = ("≈", "muted") if not change.significant else ("▼", "success") if is_shorter else ("▲", "error")
            text = f"{sign} {_time(model, change, unit, True)}" if change.mean or change.half_width else "no change"
            tags[1][key] = ([*tags[1][key][0], text], ink)
    return tags


def _time(model: Model, found: Estimate, unit: tuple[str, int], signed: bool = False) -> str:
    scale = model.unit_seconds / unit[1]
    if found.mean is None:
        return "unknown"
    scaled = Estimate(found.mean * scale, (found.half_width or 0) * scale, found.count, found.at_least)
    return f"{format_estimate(scaled, signed=signed)} {unit[0]}"
