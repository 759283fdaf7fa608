"""The findings of a validation in words, for the window, the command and the report."""

from modeler.exchange.logs.validation.findings import TOLERANCE, Compared, Validation
from modeler.model.model import Model
from modeler.model.plain_words import format_duration, short_number

_MOST_NAMED = 3


def value_text(found: Validation, figure: Compared, value: float) -> str:
    if figure.topic == "arrival share":
        return f"{value:.0%}"
    if figure.topic == "visits":
        return f"{value:,.2f}" if value >= 0.1 else short_number(value)
    if figure.topic == "arrival rate":
        return short_number(value)
    return format_duration(Model(time_unit=found.time_unit), value)


def difference_text(found: Validation, figure: Compared) -> str:
    """A percentage, or the amount itself if that is more than twice the log's figure."""
    gap = figure.simulated - figure.logged
    if figure.topic == "arrival share":
        points = round(abs(gap) * 100)
        amount, is_none = f"{points} point{'s' * (points != 1)}", not points
    elif gap > 2 * figure.logged:
        amount, is_none = value_text(found, figure, gap), False
    else:
        share = abs(gap) / (figure.logged or 1)
        decimals = 1 if 0 < share - TOLERANCE < 0.005 else 0  # So that it does not seem to be within the tolerance.
        amount, is_none = f"{share:.{decimals}%}", share < 0.005
    return amount if is_none else f"{'+' if gap > 0 else '−'}{amount}"


def verdict_text(figure: Compared) -> str:
    is_far = figure.topic != "arrival share" and abs(figure.simulated - figure.logged) > TOLERANCE * figure.logged
    return "negligible" if figure.verdict == "close" and is_far else figure.verdict


def figure_name(figure: Compared) -> str:
    subject = figure.subject
    return {
        "cycle time": f"{subject} {'of the ' if 'percentile' in subject else ''}cycle time",
        "class": f"Mean cycle time where {subject}",
        "arrival rate": f"Arrivals per {subject}",
        "arrival share": f"Share of arrivals {subject}",
        "wait": f'Mean wait before "{subject}"',
        "duration": f'Mean duration of "{subject}"',
        "visits": f'Visits per case to "{subject}"',
    }[figure.topic]


def side_by_side(found: Validation, figure: Compared) -> str:
    logged, simulated = (value_text(found, figure, value) for value in (figure.logged, figure.simulated))
    text = f"{figure_name(figure)}: {logged} in the log, {simulated} simulated ({difference_text(found, figure)})."
    why = "Few cases take between the two, as between same-day and next-day ones, so a small shift moves it far."
    return f"{text} {why}" if figure.is_in_gap else text


def headline(found: Validation) -> str:
    count = sum(figure.verdict == found.verdict for figure in found.figures)
    share = f"{count:,} of {len(found.figures):,} figures"
    text = {
        "close": f"The model is close to the log in all {count:,} figures",
        "may be chance": f"The model is off in {share}, which may be chance",
        "differs": f"The model differs from the log in {share}",
    }[found.verdict]
    if missing := len(found.only_in_log):
        text += f". It lacks {missing:,} of the log's {missing + len(found.matches):,} activities"
    return f"{text}."


def main_points(found: Validation) -> list[str]:
    """The mean cycle time, and then the worst mismatches."""
    mean, *_ = found.of("cycle time")
    worst = [figure for figure in found.mismatches if figure.verdict == found.verdict][:_MOST_NAMED]
    points = [side_by_side(found, figure) for figure in dict.fromkeys([*worst[:1], mean, *worst])]
    if mean.verdict == "may be chance":
        points.append("The mean varies that much from one such period to the next, so a what-if from it is rough.")
    return [f"Worst mismatch. {points[0]}", *points[1:]] if worst else points


def unmatched(found: Validation) -> list[str]:
    """Sentences on the activities that only the log or the model has, and on the classes that the model lacks."""
    sides = (("log", found.only_in_log), ("model", found.only_in_model))
    effect = "Such work counts in the cycle time, and in the wait that follows it."
    lacks = f"The log's cycle times differ by {_listed(found.unlabelled)}. The model has no such label."
    sentences = [f"Only in the {side}: {_listed(names)}. {effect}" for side, names in sides if names]
    return [*sentences, lacks] if found.unlabelled else sentences


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
    return ", ".join(f'"{name}"' for name in names[:8]) + more


def basis(found: Validation) -> str:
    runs = f"{found.replications:,} replications" if found.replications > 1 else "one replication"
    return f"{found.logged_cases:,} cases of {found.log}, beside {found.simulated_cases:,} simulated cases in {runs}."
