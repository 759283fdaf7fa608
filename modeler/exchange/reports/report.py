"""What every kind of report is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from modeler.analysis.experiments.comparison import Comparison
from modeler.analysis.results.headline import headline
from modeler.engine.reporting.results import Results
from modeler.exchange.charts.description import Chart
from modeler.exchange.reports.document import Image
from modeler.exchange.reports.painting import painted
from modeler.model.elements.dashboards import Pin
from modeler.model.model import Model
from modeler.model.snapshot import Snapshot


@dataclass(frozen=True)
class Report:
    """A model, and all that its report needs of one set of replications."""

    model: Model
    results: Results
    each: Sequence[Results] = ()
    """The results of each replication."""
    comparison: Comparison | None = None
    """The comparison of the model's scenarios, if the report has one."""
    charts: Mapping[Pin, Chart] = field(default_factory=dict)
    """The charts that the results alone do not give: histories, histograms and breakdowns."""
    expanded: Model | None = None
    """The model as it ran, with an element for each row of a `for_each`. By default `model`."""
    snapshot: Snapshot | None = None
    """What was run, from which the floor plan is drawn."""

    @cached_property
    def shown(self) -> Results:
        """The results, with the times and costs of all cases."""
        return headline(self.results)

    @cached_property
    def floor_plan(self) -> tuple[Image, str] | None:
        """The plan with its traffic, and why it lacks the floor's picture if it does. None if it cannot be drawn."""
        answer = painted("floor_pictures", "traffic_image", self.snapshot)
        return answer if isinstance(answer, tuple) and isinstance(answer[0], Image) else None
