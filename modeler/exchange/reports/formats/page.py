"""The report as one HTML page that needs no other file."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from modeler.analysis.experiments.variants import format_values
from modeler.analysis.results import wording
from modeler.analysis.results.headline import headline
from modeler.analysis.results.overview import format_estimate, overviews, rows_of_costs, rows_of_states
from modeler.assets import RESOURCES
from modeler.diagram.rendering.colours import LIGHT
from modeler.diagram.rendering.renderer import CASE_PART_INKS
from modeler.diagram.rendering.svg import to_svg
from modeler.exchange.charts.report_charts import Bar, bar_chart, histogram_chart, stacked_bar_chart, time_chart
from modeler.exchange.reports.report import Report, format_fact
from modeler.model.fields import FigurePath
from modeler.model.figure_specs import STATE_TITLES, spec_of
from modeler.model.figures import figure_at, figure_unit, is_money

_MOST_BARS = 12
_HEADLINES = {
    "Cases finished": ("cases", "finished"),
    "Mean cycle time": ("cases", "cycle_time", "mean"),
    "95% done within": ("cases", "cycle_time", "p95"),
    "Mean cases under way": ("cases", "content", "mean"),
    "Total cost": ("costs", "total"),
    "Cost per finished case": ("costs", "per_case"),
}
_STATE_INKS = {
    "processing": "busy",
    "setup": "series0",
    "travelling_loaded": "series1",
    "travelling_empty": "series6",
    "blocked": "series3",
    "waiting": "waiting",
    "down": "down",
    "maintenance": "series5",
    "idle": "idle",
}


class Chart(NamedTuple):
    """A chart or diagram of the report, as SVG with a title."""

    title: str
    svg: str


def to_html(report: Report, place_picture: Callable[[str, bool], str] | None = None) -> str:
    """The report as HTML. For paper, pass `place_picture`: given SVG and whether it is a diagram, it returns HTML."""
    model, results = report.model, headline(report.results)
    environment = Environment(
        loader=FileSystemLoader(RESOURCES / "reports"), autoescape=True, undefined=StrictUndefined
    )
    pages = [None, *(process.name for process in model.processes)]
    return environment.get_template("report.html").render(
        report=report,
        colours=LIGHT,
        on_paper=place_picture is not None,
        picture=lambda svg, is_diagram=False: Markup(place_picture(svg, is_diagram) if place_picture else svg),
        facts=[(name, format_fact(value)) for name, value in report.facts()],
        headlines=list(_headlines(report)),
        diagrams=[Chart(page or "", to_svg(model, page)) for page in pages],
        charts=list(_charts(report)),
        scenarios=list(_scenario_rows(report)),
        how_to_read=wording.HOW_TO_READ,
        overviews=list(overviews(results.statistics)),
        estimate=lambda path: format_estimate(model, results, path).replace(" ", "\u00a0"),
    )


def _headlines(report: Report) -> Iterator[tuple[str, str, str]]:
    """The headline figures: each a title, a value, and its half-width and unit."""
    results = headline(report.results)
    for title, path in _HEADLINES.items():
        value = figure_at(results.statistics, path)
        if value or (value is not None and not is_money(path)):
            mean, _, spread = format_estimate(report.model, results, path).partition(" ±")
            unit = "" if is_money(path) else figure_unit(report.model, path)
            yield title, mean, f"{'±' if spread else ''}{spread} {unit}".strip()


def _scenario_rows(report: Report) -> Iterator[list[tuple[str, str]]]:
    """The table of scenarios, headings first. A cell's second line is variables or a difference from the baseline."""
    if not (comparison := report.comparison):
        return
    model, responses = report.model, comparison.responses
    yield [("Scenario", ""), ("Replications", ""), *((wording.heading_of(model, each), "") for each in responses)]
    for scenario in comparison.scenarios:
        variables = format_values(scenario.variables)
        cells = [(scenario.name, variables), (str(scenario.replications), "")]
        for response in responses:
            unit, change = wording.unit_of(model, response), scenario.differences.get(response.name)
            verdict = (
                f"{wording.format_estimate(change, unit, True)} {wording.judgement(response, change)}" if change else ""
            )
            cells.append((wording.format_estimate(scenario.responses[response.name], unit), verdict))
        yield cells


def _charts(report: Report) -> Iterator[Chart]:
    results, unit = headline(report.results), report.model.time_unit

    def bar(name: str, path: FigurePath, role: str = "accent") -> Bar:
        value, half_width = (figure_at(figures, path) or 0 for figures in (results.statistics, results.half_widths))
        return Bar(name, value, half_width, format_estimate(report.model, results, path), role)

    def largest(group: str, role: str, *figure: str) -> list[Bar]:
        bars = [bar(name, (group, name, *figure), role) for name in results.statistics.get(group, ())]
        return sorted((bar for bar in bars if bar.text), key=lambda bar: -bar.value)[:_MOST_BARS]

    if run_history := report.run_history:
        which = " in replication 1" if results.replications > 1 else ""
        if run_history.cycle_times:
            yield Chart(title := f"Cycle times{which}", histogram_chart(title, run_history.cycle_times, unit))
        if len(run_history.content) > 1:
            title = f"Cases under way{which}"
            yield Chart(title, time_chart(title, run_history.content, report.model.run.warmup, unit))

    def costs(breakdown: str) -> list[Bar]:
        bars = [bar(name, path, "material") for name, path in rows_of_costs(results.statistics, breakdown)]
        return sorted((bar for bar in bars if bar.value > 0), key=lambda bar: -bar.value)[:_MOST_BARS]

    def states(pool: FigurePath) -> list[Bar]:
        return [
            bar(title.capitalize(), (*pool, "states", key), _STATE_INKS[key]) for key, title in STATE_TITLES.items()
        ]

    stacks = [(name, states(path)) for name, path in rows_of_states(results.statistics)]
    if stacks := sorted(stacks, key=lambda stack: stack[1][-1].value)[:_MOST_BARS]:
        yield Chart(title := "Where the resources' time goes", stacked_bar_chart(title, stacks))
    parts = [bar(spec_of(key).title.capitalize(), ("cases", key, "mean"), ink) for key, ink in CASE_PART_INKS.items()]
    for title, bars, least_reach in (
        (f"Where a case's time goes ({unit})", parts, 0),
        (f"Longest mean waits ({unit})", [bar for bar in largest("blocks", "waiting", "wait", "mean") if bar.value], 0),
        ("Utilization of resources", [] if stacks else largest("resources", "resource", "utilization"), 1),
        (f"Overtime ({unit})", [bar for bar in largest("resources", "resource", "overtime") if bar.value], 0),
        ("Costs by activity", costs("by_activity"), 0),
        ("Costs by lane", costs("by_lane"), 0),
        ("Service levels", largest("service_levels", "success", "share"), 1),
    ):
        if any(bar.value for bar in bars):
            yield Chart(title, bar_chart(title, bars, least_reach))
