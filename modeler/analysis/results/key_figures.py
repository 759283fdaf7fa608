"""The few figures of a run that a manager asks for first: how many, how long, how well, and at what cost."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from modeler.analysis.results.headline import headline, is_lower_bound
from modeler.engine.reporting.results import Results
from modeler.model.elements.blocks import Acquire, Activity, Block, Conveyor, EnterZone, Transport
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at
from modeler.model.model import Model
from modeler.model.money import format_money
from modeler.model.plain_words import format_duration, in_own_words, short_number
from modeler.model.pulling import vehicle_blocks, where_cases_wait
from modeler.model.stock import case_branches, expiry_blocks, mixed_cases

_MOST_WAITS, _MOST_SERVICE_LEVELS = 3, 12
Kind = Literal["count", "time", "effort", "share", "money"]


class KeyFigure(NamedTuple):
    """One number of the results, or the sum of several, with its title."""

    title: str
    kind: Kind
    paths: tuple[FigurePath, ...]
    element: str = ""
    """The name of the element that the title mentions."""

    def value(self, shown: Results) -> float | None:
        """`shown` is the `headline` of the results."""
        found = [value for path in self.paths if (value := figure_at(shown.statistics, path)) is not None]
        return sum(found) if found else None

    def is_lower_bound(self, shown: Results) -> bool:
        return any(is_lower_bound(shown.statistics, path) for path in self.paths)

    def format(self, model: Model, value: float) -> str:
        if self.kind in ("time", "effort"):
            return format_duration(model, value, self.kind == "effort")
        if self.kind == "share":
            return f"{min(value, 0.999) if value < 1 else value:.1%}"
        return format_money(model, value) if self.kind == "money" else short_number(value)

    def format_difference(self, model: Model, change: float) -> str:
        if not change:
            return "same"
        size = f"{short_number(100 * abs(change))} points" if self.kind == "share" else self.format(model, abs(change))
        return f"{'+' if change > 0 else '−'}{size}"


def key_figures(model: Model, *runs: Results) -> Iterator[KeyFigure]:
    """The figures that matter in any of these runs, so that a wait that has gone is still listed."""
    shown = [headline(results) for results in runs]

    def if_any(title: str, kind: Kind, *paths: FigurePath) -> list[KeyFigure]:
        figure = KeyFigure(in_own_words(model, title), kind, paths)
        return [figure] if any(map(figure.value, shown)) else []

    expired = if_any("Stock expired", "count", *(("blocks", name, "input") for name in expiry_blocks(model)))
    for source, cases in case_branches(model):
        of_cases = [
            KeyFigure(in_own_words(model, "Cases finished"), "count", ((*cases, "finished"),)),
            *if_any("Cases lost, of those", "count", (*cases, "lost")),
            *if_any("Cases not finished", "count", (*cases, "content", "current")),
            *([] if source else expired),
            KeyFigure("Cycle time, mean", "time", ((*cases, "cycle_time", "mean"),)),
            KeyFigure("Cycle time, 90% within", "time", ((*cases, "cycle_time", "p90"),)),
        ]
        for figure in of_cases:
            title = f"{source}: {figure.title[0].lower()}{figure.title[1:]}"
            yield figure._replace(title=title, element=source) if source else figure
    is_mixed = any(mixed_cases(model))
    yield from expired if is_mixed else []
    for level in model.service_levels[:_MOST_SERVICE_LEVELS]:
        yield KeyFigure(f"Service level: {level.name}", "share", (("service_levels", level.name, "share"),))
    yield from if_any("Total cost", "money", ("costs", "total"))
    if not is_mixed:
        yield from if_any("Cost per finished case", "money", ("costs", "per_case"))
    if not is_mixed and any(results.statistics["cases"].get("lost") for results in shown):
        yield from if_any("Cost per good case", "money", ("costs", "per_good_case"))
    resources = dict.fromkeys(name for results in shown for name in results.statistics["resources"])
    yield from if_any("Overtime, in all", "effort", *(("resources", name, "overtime") for name in resources))
    for wait in dict.fromkeys(wait for results in reversed(shown) for wait in longest_waits(model, results)):
        yield KeyFigure(f"Wait at {wait[1]}, 90% within", "time", ((*wait, "p90"),), str(wait[1]))
    for name in [block.name for block in where_cases_wait(model)][:_MOST_WAITS]:
        figure = KeyFigure(f"Wait at {name}, 90% within", "time", (("blocks", name, "staytime", "p90"),), name)
        yield from [figure] if any(map(figure.value, shown)) else []


def longest_waits(model: Model, shown: Results) -> list[FigurePath]:
    """The tallies of the longest waits. They are sought among the longest queues, which are quicker to read."""

    def longest(blocks: list[Block], figure: Callable[[Block], FigurePath], measure: str, most: int) -> list[Block]:
        sizes = {each.name: figure_at(shown.statistics, (*figure(each), measure)) or 0 for each in blocks}
        return sorted((each for each in blocks if sizes[each.name]), key=lambda each: -sizes[each.name])[:most]

    of_vehicles = vehicle_blocks(model)
    kinds = (Activity, Transport, Conveyor, Acquire, EnterZone)
    steps: list[Block] = [each for each in model.blocks if isinstance(each, kinds) and each.name not in of_vehicles]
    queued = longest(steps, _queue_at, "mean", 4 * _MOST_WAITS)
    return [wait_at(each) for each in longest(queued, wait_at, "p90", _MOST_WAITS)]


def _queue_at(block: Block) -> FigurePath:
    return "blocks", block.name, "content" if block.stay_is_wait else "waiting"


def wait_at(block: Block) -> FigurePath:
    """The tally of the waits at a block."""
    return "blocks", block.name, "staytime" if block.stay_is_wait else "wait"
