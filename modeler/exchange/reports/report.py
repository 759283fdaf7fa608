"""What every kind of report is made from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from modeler import __version__
from modeler.analysis.experiments.comparison import Comparison
from modeler.analysis.results.findings import findings
from modeler.engine.reporting.results import Results
from modeler.engine.simulation import Simulation
from modeler.engine.statistics import history
from modeler.model.elements.base import Element
from modeler.model.elements.flows import Flow
from modeler.model.fields import Drawn, Part, fields_of, tag_of
from modeler.model.figures import rounded
from modeler.model.model import Model, Note
from modeler.model.snapshot import Snapshot
from modeler.model.storage.writing import plain

_LONGEST_LIST = 24


class RunHistory(NamedTuple):
    """How one replication went, which its results do not tell."""

    cycle_times: list[tuple[float, float]]
    """The cycle times in rising order, each with how many cases it stands for."""
    content: list[tuple[float, float, float, float]]
    """The number of cases under way: a time, and its lowest, highest and last value from then on."""


class Assumption(NamedTuple):
    """One row in a report's table of the model's inputs."""

    kind: str
    name: str
    settings: str
    notes: str


@dataclass(frozen=True)
class Report:
    """A model and its results: all that a page, a workbook or a PDF is written from."""

    model: Model
    results: Results
    each: Sequence[Results] = ()
    """The results of each replication."""
    run_history: RunHistory | None = None
    comparison: Comparison | None = None
    """The comparison of the model's scenarios, if there is one."""

    @property
    def title(self) -> str:
        return self.model.name or "Simulation report"

    def facts(self) -> list[tuple[str, str | float]]:
        """What it takes to repeat the run."""
        model, run = self.model, self.model.run
        return [
            ("Replications", self.results.replications),
            ("Seed", str(run.seed)),
            (f"Run length ({model.time_unit})", self.results.end_time),
            (f"Warm-up ({model.time_unit})", run.warmup),
            ("Start", model.start.replace("T", " ")),
            ("Made with", f"Process Modeler {__version__}"),
        ]

    def findings(self) -> list[tuple[str, bool]]:
        """What the results say, as sentences, each with whether it is a warning."""
        found = findings(self.model, self.results)
        return [(text, kind in ("growing", "warning", "replication")) for kind, text, _ in found]

    def assumptions(self) -> Iterator[Assumption]:
        """Every input of the model, and its author's notes."""
        if settings := _settings(self.model.run):
            yield Assumption("Run", "", settings, "")
        for name, value in self.model.variables.items():
            yield Assumption("Variable", name, _format_value(value), "")
        for element in self.model.elements():
            settings = "" if isinstance(element, Note) else _settings(element)
            if notes := (element.text if isinstance(element, Note) else element.description) or settings:
                name = f"{element.from_} → {element.to}" if isinstance(element, Flow) else element.name
                name = "" if isinstance(element, Note) else name
                kind = tag_of(type(element)).replace("_", " ").capitalize()
                yield Assumption(kind, name, settings, "" if notes == settings else notes)


def _settings(part: Part) -> str:
    own = ("name", "description") if isinstance(part, Element) else ()
    fields = (field for field in fields_of(type(part)) if field.name not in own and not field.has(Drawn))
    values = ((field, getattr(part, field.name)) for field in fields)
    return "; ".join(f"{field.title}: {_format_value(value)}" for field, value in values if value != field.default)


def _format_value(value: Any) -> str:
    if isinstance(value, Part):
        kind = f"{tag_of(type(value))} " if value.__struct_config__.tag else ""
        return f"{kind}({settings})" if (settings := _settings(value)) else kind.strip()
    if isinstance(value, tuple):
        rest = f", and {len(value) - _LONGEST_LIST:,} more" if len(value) > _LONGEST_LIST else ""
        items = (
            f"({_format_value(item)})" if isinstance(item, tuple) else _format_value(item)
            for item in value[:_LONGEST_LIST]
        )
        return ", ".join(items) + rest
    if isinstance(data := plain(value), dict):
        return "(" + ", ".join(f"{name} = {_format_value(item)}" for name, item in value.items()) + ")"
    return "yes" if data is True else "no" if data is False else "" if data is None else str(data)


def with_run_history(report: Report, snapshot: Snapshot, drain_ends: int | None = None) -> Report:
    """The report with the history of replication 1, which is run again since replications keep none."""
    with Simulation(snapshot, drain_ends=drain_ends) as simulation:
        cases = simulation.view.figures()["cases"]
        simulation.keep_history(cases["content"])
        simulation.finish()
        if (drain_ends := simulation.drain_overran) is not None:
            return with_run_history(report, snapshot, drain_ends)
        numbers, now = list(cases["content"].history.copy()), cases["content"].value()
        fields = (history.TIME, history.LOW, history.HIGH, history.LAST)
        points = zip(*(numbers[field :: history.FIELDS] for field in fields), strict=True)
        content = [(simulation.view.in_units(time), low, high, last) for time, low, high, last in points]
        content.append((simulation.time, now, now, now))
        simulation.run()
        cases["cycle_time"].period.is_exclusive = True  # As in the headline, without what began before the warm-up.
        return replace(report, run_history=RunHistory(cases["cycle_time"].weighted(), content))


def format_fact(value: str | float) -> str:
    return value if isinstance(value, str) else rounded(value)
