"""Estimates and differences in words, the same for the window and the commands."""

import re
from math import floor, log10

from modeler.analysis.experiments.comparison import Comparison, Difference, Estimate
from modeler.model.elements.experiments import Response
from modeler.model.fields import FigurePath
from modeler.model.figure_specs import spec_of
from modeler.model.figures import figure_unit, is_money, rounded, steps_of
from modeler.model.model import Model
from modeler.model.money import format_money, with_currency
from modeler.model.plain_words import case_word, in_own_words, time_scale

HOW_TO_READ = (
    "Scenarios share their random numbers, and differences are paired. A difference is significant when its 95%"
    " interval leaves out 0, which chance alone brings about once in 20 comparisons."
)


def unit_of(model: Model, response: Response) -> str:
    return figure_unit(model, response.figure) if response.figure else ""


def scale_of(unit: str) -> int:
    """The factor by which to show a figure: 100 for "%", since results hold shares as fractions, and otherwise 1."""
    return 100 if unit == "%" else 1


def heading_of(model: Model, response: Response) -> str:
    unit = unit_of(model, response)
    is_needed = unit in (model.time_unit, "%") or (unit and is_money(response.figure))
    return f"{response.name} ({unit})" if is_needed else response.name


def format_estimate(found: Estimate, unit: str = "", signed: bool = False) -> str:
    """An estimate as text, to the second digit of the half-width, as any further digit is noise."""
    if found.mean is None:
        return ""
    if found.at_least:
        return f"at least {rounded(found.mean * scale_of(unit))}"
    mean, half_width = found.mean * scale_of(unit), (found.half_width or 0) * scale_of(unit)
    if 1e-9 * abs(mean) < half_width < 1e15 and half_width > 1e-6:
        digits = max(0, 1 - floor(log10(float(f"{half_width:.2g}"))))
        text = f"{abs(mean):,.{digits}f} ± {half_width:,.{digits}f}"
    else:
        text = rounded(abs(mean)) + (f" ± {half_width:.2g}" if half_width > 1e-9 * abs(mean) else "")
    return ("−" if mean < 0 else "+" if signed and mean else "") + text


def format_cost(model: Model, found: Estimate, signed: bool = False) -> str:
    """An estimate of an amount of money, with the currency."""
    if found.mean is None:
        return ""
    if "±" in (text := format_estimate(found, signed=signed)):
        if re.search(r"± \d\.\d$", text):  # Money has no decimals, or two.
            text = re.sub(r"[\d,]+\.\d", lambda amount: f"{float(amount[0].replace(',', '')):,.0f}", text)
        return with_currency(model, text)
    return ("at least " if found.at_least else "+" if signed and found.mean > 0 else "") + format_money(
        model, found.mean
    )


def format_time(
    model: Model, figure: FigurePath, found: Estimate, signed: bool = False, like: float | None = None
) -> str:
    """An estimate of a time, in the unit that reads best for it, or for the time that it is to look `like`."""
    if found.mean is None:
        return ""
    is_total = not spec_of(steps_of(figure).figure).is_tally or figure[:1] == ("lanes",)
    _, symbol, factor = time_scale(model, like or max(abs(found.mean), found.half_width or 0), is_effort=is_total)
    scaled = Estimate(found.mean * factor, found.half_width and found.half_width * factor, found.count, found.at_least)
    return f"{format_estimate(scaled, signed=signed)} {symbol}"


def format_figure_estimate(
    model: Model, figure: FigurePath, found: Estimate, is_difference: bool = False, like: float | None = None
) -> str:
    """An estimate of a figure, with the unit of a time, a share or money. The path is empty for a formula."""
    unit = figure_unit(model, figure) if figure else ""
    if figure and is_money(figure):
        return format_cost(model, found, is_difference)
    if unit == model.time_unit:
        return format_time(model, figure, found, is_difference, like)
    text = format_estimate(found, unit, is_difference)
    return text + ("" if unit != "%" or not text else " points" if is_difference else "%")


def format_response(model: Model, response: Response, found: Estimate) -> str:
    """An estimate with its unit, for a sentence."""
    text, unit = format_figure_estimate(model, response.figure, found), unit_of(model, response)
    is_whole = is_money(response.figure) or unit in ("", "%", model.time_unit)
    return text if is_whole else f"{text} {in_own_words(model, unit)}"


def judgement(response: Response, change: Difference) -> str:
    """One of "better", "worse", "higher", "lower", "same", "not significant" and "no verdict".

    It is empty without an interval.
    """
    if change.at_least:
        return "no verdict"
    if change.half_width is None:
        return ""
    if not change.significant:
        return "not significant" if change.half_width else "same"
    way = "lower" if (change.mean or 0) < 0 else "higher"
    return way if response.better == "neither" else "better" if way == response.better else "worse"


def format_change(model: Model, response: Response, change: Difference) -> str:
    """A difference in words, such as "cycle time 14.0 ± 2.1 min less"."""
    name, unit, verdict = response.name, unit_of(model, response), judgement(response, change)
    if name[1:2].islower() and not any(name.startswith(other) for other in model.by_name):
        name = name[0].lower() + name[1:]
    if change.at_least:
        return f"no verdict on {name}, since some {case_word(model, 2)} cannot end"
    if verdict in ("", "same"):
        return f"{name} stays the same" if verdict else f"too few values of {name} to tell"
    signed = format_figure_estimate(model, response.figure, change, is_difference=True)
    signed = signed.replace(" points", " percentage points") if unit == "%" else signed
    if not change.significant:
        return f"no significant change in {name} ({signed})"
    size = signed.lstrip("+−")
    return f"{name} {size} {'less' if (change.mean or 0) < 0 else 'more'}"


def format_replications(comparison: Comparison) -> str:
    fewest, most = (pick(scenario.replications for scenario in comparison.scenarios) for pick in (min, max))
    count = f"{fewest:,} to {most:,}" if fewest < most else f"{most:,}"
    return f"{count} replication{'' if most == 1 else 's'}"


def remarks(comparison: Comparison, most: int = 8) -> list[str]:
    """A comparison's notes, and at most so many of the warnings of its scenarios."""
    by_text: dict[str, list[str]] = {}
    for scenario in comparison.scenarios:
        for text in scenario.warnings:
            by_text.setdefault(text, []).append(scenario.name)
    warnings = [
        text if len(names) == len(comparison.scenarios) else f"{'; '.join(names)}: {text}"
        for text, names in by_text.items()
    ]
    more = len(warnings) - most
    rest = [f"And {more:,} more warning{'s' if more > 1 else ''}."] if more > 0 else []
    return [*comparison.notes, *warnings[:most], *rest]
