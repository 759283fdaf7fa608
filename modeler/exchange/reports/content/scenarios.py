"""The scenarios compared: what each gains and costs, and what it changes."""

from collections.abc import Iterator, Sequence

from modeler.analysis.experiments.comparison import Comparison, Estimate, Outcome
from modeler.analysis.experiments.variants import format_values
from modeler.analysis.results import wording
from modeler.diagram.comparison import pages_that_differ, side_svgs
from modeler.engine.reporting.waits import first_listed
from modeler.exchange.charts.description import Bars, Series
from modeler.exchange.charts.units import Unit, unit_for
from modeler.exchange.reports.document import Cell, Diagram, Ink, Item, Paragraph, Section, Table, unbroken
from modeler.exchange.reports.figure import Figure
from modeler.exchange.reports.report import Report
from modeler.exchange.scenario_diagrams import drawable_scenarios, footnote_for, sides_of
from modeler.model.elements.experiments import Response
from modeler.model.figures import is_money, steps_of
from modeler.model.model import Model
from modeler.model.money import format_money
from modeler.model.plain_words import case_word, format_duration, in_own_words
from modeler.model.responses import TOTAL_COST
from modeler.model.scenarios.differences import differences

_MOST_CHARTED, _MOST_TOLD, _MOST_DRAWN, _MOST_DIFFERENCES = 12, 5, 6, 12
_INKS: dict[str, Ink] = {"better": "success", "worse": "error"}


def _named(model: Model, response: Response) -> Response:
    """The response, called by the model's word for a case unless its name holds that of an element."""
    is_ours = response.figure and not steps_of(response.figure).names
    name = in_own_words(model, response.name) if is_ours else response.name
    return Response(name=name, figure=response.figure, better=response.better)


def _goal(found: Comparison) -> Response:
    """The response by which gain is measured: the first that can be better and is not the cost."""
    judged = (each for each in found.responses if each.better != "neither" and not is_money(each.figure))
    return next(judged, found.responses[0])


def _cost(found: Comparison) -> Response | None:
    return next((each for each in found.responses if each.figure == TOTAL_COST and each != _goal(found)), None)


def _others(found: Comparison) -> list[Outcome]:
    return [each for each in found.scenarios if each.name != found.baseline]


def _judgement(outcome: Outcome, response: Response) -> str:
    change = outcome.differences.get(response.name)
    return wording.judgement(response, change) if change else ""


def _gain(outcome: Outcome, goal: Response) -> float:
    change = outcome.differences.get(goal.name)
    return ((change and change.mean) or 0) * (1 if goal.better == "higher" else -1)


def _drawbacks(model: Model, found: Comparison, outcome: Outcome) -> str:
    """A sentence on the responses that get significantly worse, apart from the goal and money."""
    others = (each for each in found.responses if each != _goal(found) and not is_money(each.figure))
    names = [f'"{_named(model, each).name}"' for each in others if _judgement(outcome, each) == "worse"]
    named = first_listed(names, 3)
    return f" But {named} {'get' if names[1:] else 'gets'} worse." if names else ""


def _sentence(model: Model, found: Comparison, outcome: Outcome) -> str:
    told = [each for each in (_goal(found), _cost(found)) if each]
    changes = (wording.format_change(model, _named(model, each), outcome.differences[each.name]) for each in told)
    text = f"{'; '.join(changes)}{_price(model, found, outcome)}{_unequal_length(model, found, outcome)}."
    text += _drawbacks(model, found, outcome)
    return text.replace(" ± ", unbroken(" ± "))


def _unequal_length(model: Model, found: Comparison, outcome: Outcome) -> str:
    """What to add to a change in cost that covers more or less paid time than the baseline's."""
    more = outcome.longer_than(found[found.baseline])
    if not (more and _cost(found) and any(resource.wage for resource in model.resources)):
        return ""
    way = "longer" if more > 0 else "shorter"
    return f", but with wages for a run that is {format_duration(model, abs(more))} {way}"


def _price(model: Model, found: Comparison, outcome: Outcome) -> str:
    """What one unit of the gain costs, by which a manager tells the better buy. Empty unless it gains and costs."""
    goal, cost = _goal(found), _cost(found)
    if not cost or not goal.figure or (_judgement(outcome, goal), _judgement(outcome, cost)) != ("better", "worse"):
        return ""
    unit = unit_for(model, goal.figure, max(_gain(each, goal) for each in _others(found)))
    price = (outcome.differences[cost.name].mean or 0) / (_gain(outcome, goal) * unit.factor)
    each = {"%": "percentage point", case_word(model, 2): case_word(model)}.get(unit.name, unit.name.removesuffix("s"))
    return f", or about {format_money(model, float(f'{price:.2g}'))} for each {each} gained" if each else ""


def verdict(model: Model, found: Comparison) -> str:
    """Which scenario gains most, and which gains most for the money."""
    goal, cost = _goal(found), _cost(found)
    better = sorted((o for o in _others(found) if _judgement(o, goal) == "better"), key=lambda o: -_gain(o, goal))
    if not better:
        if any(_judgement(each, goal) == "no verdict" for each in _others(found)):
            return in_own_words(model, "Some cases cannot end, so the scenarios cannot all be judged.")
        return f'No scenario is significantly better than {found.baseline} in "{_named(model, goal).name}".'
    best = better[0]
    text = f'"{best.name}" {"helps most" if better[1:] else "helps"}: {_sentence(model, found, best)}'
    if better[1:] and not best.less(better[1], goal.name).significant:
        text += f' Its lead over "{better[1].name}" may be chance.'
    if cost and better[1:]:
        extra = {each.name: each.differences[cost.name].mean or 0 for each in better}
        free = [each for each in better if extra[each.name] <= 0]
        buy = free[0] if free else max(better, key=lambda each: _gain(each, goal) / extra[each.name])
        if buy is best:
            return text + ("" if free else " It also gains most for the money.")
        why = "helps at no extra cost" if free else "gains most for the money"
        text += f' "{buy.name}" {why}: {_sentence(model, found, buy)}'
    return text


def comparison_items(report: Report) -> Iterator[Item]:
    if not (found := report.comparison):
        return
    model, goal, cost = report.model, _goal(found), _cost(found)
    ranked = sorted(_others(found), key=lambda each: -_gain(each, goal))
    charted = [each for each in _others(found) if each in ranked[:_MOST_CHARTED]]
    note = f"the {_MOST_CHARTED} best of {len(ranked):,}" if ranked[_MOST_CHARTED:] else ""
    yield _chart(model, goal, [found[found.baseline], *charted], note)
    if cost:
        yield _chart(model, cost, [found[found.baseline], *charted], note, is_difference=True)
    for outcome in ranked[:_MOST_TOLD]:
        yield Paragraph(f"{outcome.name}: {_sentence(model, found, outcome)}", "point")
    yield from (Paragraph(remark, "warning") for remark in wording.remarks(found, 3))
    yield Paragraph(wording.HOW_TO_READ, "note")
    yield _table(model, found)


def _chart(
    model: Model, response: Response, outcomes: Sequence[Outcome], note: str, is_difference: bool = False
) -> Figure:
    """A response in each scenario, or its difference from that in the first."""
    name, title = response.name, _named(model, response).name
    estimates = [each.responses[name] for each in outcomes]
    if is_difference:
        estimates = [Estimate(0, None, 0), *(each.differences[name] for each in outcomes[1:])]
        title = f"Extra cost, against {wording.format_response(model, response, outcomes[0].responses[name])}"
    reach = max(abs(each.mean or 0) for each in estimates)
    unit = unit_for(model, response.figure, reach) if response.figure else Unit("")
    texts = [
        wording.format_cost(model, each, True)
        if is_difference
        else unit.format(model, each.mean, each.half_width, each.at_least)
        for each in estimates
    ]
    means = [each.mean and each.mean * unit.factor for each in estimates]
    series = Series("", means, [each.half_width and each.half_width * unit.factor for each in estimates], texts)
    verdicts = (_judgement(each, response) for each in outcomes[1:])
    inks = ["idle", *("material" if is_difference else _INKS.get(each, "accent") for each in verdicts)]
    way = "" if is_difference or response.better == "neither" else f"{response.better} is better"
    names, note = [each.name for each in outcomes], " · ".join(filter(None, (way, note)))
    unit_name = "" if unit.is_money else unit.name
    return Figure(
        Bars(title, names, [series], unit=unit_name, note=note, is_horizontal=True, inks=inks), is_paired=True
    )


def _table(model: Model, found: Comparison) -> Table:
    """The scenarios are the columns if they are fewer than the responses."""

    def cell(outcome: Outcome, response: Response) -> Cell:
        estimate, like = outcome.responses[response.name], found[found.baseline].responses[response.name].mean
        text = unbroken(wording.format_figure_estimate(model, response.figure, estimate, like=like))
        change, word = outcome.differences.get(response.name), _judgement(outcome, response)
        if change is None or word in ("same", "no verdict"):
            return Cell(text, word)
        size = unbroken(wording.format_figure_estimate(model, response.figure, change, is_difference=True, like=like))
        return Cell(text, f"{size} {unbroken(word)}".strip(), _INKS.get(word, "muted"))

    title = f"Each figure, and below it the difference from {found.baseline}"
    names = [_named(model, each).name for each in found.responses]
    if len(found.scenarios) <= len(found.responses):
        rows = [
            [Cell(name), *(cell(o, r) for o in found.scenarios)] for name, r in zip(names, found.responses, strict=True)
        ]
        return Table(title, ["", *(each.name for each in found.scenarios)], rows)
    rows = [[_scenario_cell(each), *(cell(each, response) for response in found.responses)] for each in found.scenarios]
    return Table(title, ["Scenario", *names], rows)


def _scenario_cell(outcome: Outcome) -> Cell:
    values = format_values(outcome.variables)
    return Cell(outcome.name, "" if values == outcome.name else values)


def change_sections(report: Report, title: str) -> Iterator[Section]:
    """A section for each scenario, with the diagrams."""
    if found := report.comparison:
        names = drawable_scenarios(report.model, found)
        for name in names[:_MOST_DRAWN]:
            items = list(_change_items(report.model, found, name))
            if name == names[:_MOST_DRAWN][-1] and names[_MOST_DRAWN:]:
                items.append(Paragraph(f"Only the first {_MOST_DRAWN} of {len(names):,} scenarios are drawn.", "note"))
            yield Section(f"{title}: {name}", items)


def _change_items(model: Model, found: Comparison, name: str) -> Iterator[Item]:
    """The baseline is drawn too if it has other steps or flows. Otherwise the scenario's diagram says it all."""
    before, after = sides_of(model, found, name)
    every = differences(before.model, after.model)
    is_redrawn = any(each.section in ("blocks", "flows") and each.kind != "changed" for each in every)
    rerouted = [each for each in every if each.section == "flows" and each.kind != "changed" and not each.is_implied]
    changes = [str(each) for each in every if not each.is_implied and each not in rerouted]
    changes += ["The flows are redrawn, as marked."] if rerouted else []
    sentence = _sentence(model, found, found[name])
    yield Paragraph(sentence[0].upper() + sentence[1:])
    yield from (Paragraph(each, "point") for each in changes[:_MOST_DIFFERENCES])
    if changes[_MOST_DIFFERENCES:]:
        yield Paragraph(f"And {len(changes) - _MOST_DIFFERENCES:,} more.", "point")
    for process in (None, *pages_that_differ(before.model, after.model)):
        as_is, to_be = side_svgs(before, after, process.id if process else None, footnote_for(before, after))
        page = f", {process.name}" if process else ""
        if is_redrawn:
            yield Diagram(f"As-is: {before.title}{page}", as_is)
        yield Diagram(f"To-be: {name}{page}" if is_redrawn or page else "", to_be)
