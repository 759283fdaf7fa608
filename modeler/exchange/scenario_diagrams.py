"""The diagrams of two scenarios of an experiment, with what the change did to the wait at each step."""

from modeler.analysis.experiments.comparison import Comparison
from modeler.analysis.experiments.step_waits import HOW_TO_READ_WAITS, Tags, wait_tags
from modeler.diagram.comparison import Side, comparison_svg
from modeler.diagram.layout import lay_out
from modeler.diagram.rendering.colours import LIGHT, Colours
from modeler.model.model import Model
from modeler.model.scenarios.applying import applied


def drawable_scenarios(model: Model, found: Comparison) -> list[str]:
    """The names of the scenarios that can be drawn against the baseline: all others but those of sweeps."""
    names = [outcome.name for outcome in found.scenarios[: 1 + len(model.scenarios)]]
    return [name for name in names if name != found.baseline] if found.baseline in names else []


def sides_of(model: Model, found: Comparison, name: str) -> tuple[Side, Side]:
    """The baseline and a scenario, each with its waits."""
    base, scenarios = lay_out(model), {scenario.name: scenario for scenario in model.scenarios}

    def side(title: str, tags: Tags) -> Side:
        return Side(title, applied(base, scenarios[title]).model if title in scenarios else base, tags)

    before, after = wait_tags(model, found[found.baseline], found[name])
    return side(found.baseline, before), side(name, after)


def scenario_svg(
    model: Model, found: Comparison, name: str, page: str | None = None, colours: Colours = LIGHT, lists: bool = True
) -> str:
    """Draws one of the `drawable_scenarios` against the baseline. See `comparison_drawing` for the options."""
    before, after = sides_of(model, found, name)
    return comparison_svg(before, after, page, colours, footnote_for(before, after), lists)


def footnote_for(before: Side, after: Side) -> str:
    return HOW_TO_READ_WAITS if before.tags or after.tags else "Nobody waits at any step."
