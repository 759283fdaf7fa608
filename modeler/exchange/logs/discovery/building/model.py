"""Puts the elements together."""

from collections.abc import Sequence
from datetime import timedelta

from modeler.diagram.layout import lay_out
from modeler.exchange.imported import Imported, Remark, plain_stem
from modeler.exchange.logs.discovery.building.activities import build_activity
from modeler.exchange.logs.discovery.building.context import Context, Findings
from modeler.exchange.logs.discovery.building.diagram import Diagram
from modeler.exchange.logs.discovery.building.resources import Resources
from modeler.exchange.logs.discovery.building.run_length import with_run
from modeler.exchange.logs.discovery.building.source import build_source
from modeler.exchange.logs.log import Progress, part_of
from modeler.model.fields import Pairs
from modeler.model.model import Model


def build_model(found: Findings, remarks: list[Remark], limits: Sequence[str], progress: Progress) -> Imported:
    log, context = found.log, Context(found, remarks)
    resources = Resources(context)
    activities = {}
    for done, number in enumerate(context.activity_names):
        progress(0.4 * done / len(context.activity_names))
        activities[number] = build_activity(context, resources, number)
    diagram = Diagram(context, activities, resources.turnover.blocks(), part_of(progress, 0.4, 0.9))
    source, begins = build_source(context, diagram.source_name)
    staff = resources.with_daily_breaks(begins)
    source, run = with_run(context, source, begins)
    progress(0.95)
    model = Model(
        name=plain_stem(log.name),
        description="\n".join([f"Made from the event log {log.name}.", *limits, *map(str, context.remarks)]),
        time_unit=context.unit,
        start=(log.origin + timedelta(seconds=round(begins))).isoformat(timespec="minutes"),
        run=run,
        variables=Pairs(context.variables),
        blocks=(source, *diagram.blocks),
        flows=tuple(diagram.flows),
        zones=(*diagram.deadlines.all, *diagram.limits.all),
        resources=staff,
        schedules=tuple(context.schedules.all),
        tables=(*context.tables, *context.distributions.tables()),
    )
    return Imported(lay_out(model), tuple(context.remarks), limits=tuple(limits))
