"""From an event log to a first model: which activity follows which, how long each takes, and who does it."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

import networkx as nx

from modeler.analysis.fitting.ranking import rank_fits
from modeler.diagram.layout import lay_out
from modeler.exchange.imported import Imported, Names, Remark
from modeler.exchange.logs.events import cases_of
from modeler.exchange.logs.log import Log
from modeler.exchange.logs.pools import busy_since, find_pools
from modeler.expressions.spelling import format_call, format_number
from modeler.model.elements.base import Request
from modeler.model.elements.blocks import Activity, Sink, Source
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Resource
from modeler.model.elements.run_settings import Run
from modeler.model.fields import Expression
from modeler.model.model import SECONDS_PER, Model, TimeUnit

LIMITS = (
    "The next activity is drawn by chance from the current one alone, whatever came before and whatever the case is.",
    "Activities of one case that overlap in the log run one after another, which lengthens the cycle time.",
    "Shifts, batches and priorities are not found. Waiting that no busy resource explains is a delay on the flow.",
    "Each case counts as complete, so cases that the log cuts off shorten the process.",
)

_START, _END = "\0start", "\0end"
_MOST_ACTIVITIES, _FEW_ACTIVITIES = 60, 12
_RARE_ACTIVITY, _RARE_STEP = 0.005, 0.05
_FEWEST_TO_FIT = 12

Step = tuple[str, str]


def cycle_times(log: Log, unit: TimeUnit) -> list[float]:
    return [(max(work.end for work in case) - case[0].start) / SECONDS_PER[unit] for case in cases_of(log)]


def discover(log: Log) -> Imported:
    usual = fmean(cycle_times(log, "seconds"))
    unit: TimeUnit = "seconds" if usual < 300 else "minutes" if usual < 86400 else "hours"
    return _Discovery(log, unit).imported()


class _Discovery:
    def __init__(self, log: Log, unit: TimeUnit) -> None:
        self.log, self.unit, self.names = log, unit, Names()
        self.remarks = list(log.remarks)
        kept = self._common_activities()
        self.cases = [works for case in cases_of(log) if (works := [work for work in case if work.activity in kept])]
        self.cases.sort(key=lambda case: case[0].start)
        self.works = [work for case in self.cases for work in case]
        self.blocks = {activity: self.names.take(activity) for activity in kept}
        self.blocks |= {_START: self.names.take("Arrivals"), _END: self.names.take("Done")}

    def imported(self) -> Imported:
        resources, requests = self._resources()
        durations: dict[str, list[float]] = {}
        for work in self.works:
            durations.setdefault(work.activity, []).append(work.end - work.start)
        every, how = self._fitted([later[0].start - case[0].start for case, later in pairwise(self.cases)])
        source = Source(name=self.blocks[_START], every=every or 1, first=0, limit=len(self.cases), description=how)
        activities = []
        for activity, seconds in durations.items():
            duration, how = self._fitted(seconds)
            needs = requests.get(activity, ())
            activities.append(Activity(name=self.blocks[activity], duration=duration, resources=needs, description=how))
        flows = self._flows()
        if not self.log.has_durations:
            self.remarks.append(Remark("Assumed", "Activities", "the log has no starts, so all time is on the flows."))
        notes = [f"Made from the event log {self.log.name}.", *LIMITS, *map(str, self.remarks)]
        model = Model(
            name=self.log.name.rpartition(".")[0],
            description="\n".join(notes),
            time_unit=self.unit,
            start=self.log.origin.isoformat(timespec="minutes"),
            run=Run(replications=5),
            blocks=(source, *activities, Sink(name=self.blocks[_END])),
            flows=flows,
            resources=resources,
        )
        return Imported(lay_out(model), tuple(self.remarks))

    def _common_activities(self) -> dict[str, None]:
        works = [work for case in cases_of(self.log) for work in case]
        counts, timed = Counter(work.activity for work in works), {w.activity for w in works if w.end > w.start}
        kept: dict[str, None] = {}
        for activity, count in counts.most_common():
            is_marker = activity.lower() in ("start", "end") and activity not in timed and count == len(self.log.firsts)
            is_rare = len(kept) >= (_FEW_ACTIVITIES if count < _RARE_ACTIVITY * len(works) else _MOST_ACTIVITIES)
            if is_marker and len(counts) > 2:
                self.remarks.append(
                    Remark("Left out", f'Activity "{activity}"', "it only marks each case's beginning or end.")
                )
            elif is_rare:
                self.remarks.append(
                    Remark("Left out", f'Activity "{activity}"', f"it is only {count:,} of {len(works):,} events.")
                )
            else:
                kept[activity] = None
        return kept

    def _resources(self) -> tuple[tuple[Resource, ...], dict[str, tuple[Request, ...]]]:
        resources = []
        requests: dict[str, tuple[Request, ...]] = {}
        for members, activities, units in find_pools(self.works) if self.log.has_durations else ():
            name = self.names.take(members[0] if len(members) == 1 else f"{activities[0]} pool")
            listed = ", ".join(members[:40]) + (", …" if len(members) > 40 else "")
            resources.append(Resource(name=name, units=units, description=f"In the log: {listed}."))
            requests |= dict.fromkeys(activities, (Request(resource=name),))
            if units > len(members):
                text = f"it has {units} units for its {len(members)} in the log, as that much work goes on at once."
                self.remarks.append(Remark("Assumed", f'Resource "{name}"', text, name))
        return tuple(resources), requests

    def _flows(self) -> tuple[Flow, ...]:
        busy = busy_since(self.works if self.log.has_durations else [])
        delays: dict[Step, list[float]] = {}
        for case in self.cases:
            previous, ready = _START, case[0].start
            for work in case:
                # While the resource was busy without a break, the wait was queueing, which the model will produce.
                delays.setdefault((previous, work.activity), []).append(max(0, busy.get(work, work.start) - ready))
                previous, ready = work.activity, max(ready, work.end)
            delays.setdefault((previous, _END), []).append(0)
        counts = self._common_steps({step: len(seconds) for step, seconds in delays.items()})
        leaving = _totals(counts)
        flows = []
        for (source, target), count in sorted(counts.items(), key=lambda item: -item[1]):
            share = None if count == leaving[source] else float(format_number(count / leaving[source], 3))
            delay = self._fitted(delays[source, target])[0] or None
            flows.append(Flow(from_=self.blocks[source], to=self.blocks[target], chance=share, duration=delay))
        return tuple(flows)

    def _common_steps(self, counts: dict[Step, int]) -> dict[Step, int]:
        """Leaves out rare steps, which would clutter the diagram.

        Each activity keeps a way from the start and a way to the end.
        """
        if len(counts) <= 3 * _FEW_ACTIVITIES:
            return counts
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_weighted_edges_from((*step, 1 / count) for step, count in counts.items())
        needed = {(way[-2], way[-1]) for way in nx.shortest_path(graph, _START, weight="weight").values() if way[1:]}
        needed |= {
            (way[0], way[1]) for way in nx.shortest_path(graph, target=_END, weight="weight").values() if way[1:]
        }
        onward = _totals({step: count for step, count in counts.items() if step[0] != step[1]})
        kept = {step: n for step, n in counts.items() if step in needed or n >= max(3, _RARE_STEP * onward[step[0]])}
        share = 1 - sum(kept.values()) / sum(counts.values())
        if len(kept) < len(counts):
            text = f"together they are {share:.1%} of all steps from one activity to the next."
            self.remarks.append(Remark("Left out", f"{len(counts) - len(kept)} rare flows", text))
        return kept

    def _fitted(self, seconds: Sequence[float]) -> tuple[Expression, str]:
        """Returns an expression that fits the times, and a sentence on where it comes from.

        The mean sets the load, so a fit that misses it is passed over.
        """
        values = [time / SECONDS_PER[self.unit] for time in seconds]
        if not any(values):
            return 0, ""
        mean = fmean(values)
        fits = rank_fits(values) if len(values) >= _FEWEST_TO_FIT else []
        if fit := next((fit for fit in fits if abs(fit.mean - mean) <= 0.03 * mean), None):
            return fit.expression, f"Fitted to {len(values):,} values in the log. The fit is {fit.verdict}."
        expression = (
            format_number(mean, 4) if min(values) == max(values) else format_call("exponential", mean, digits=4)
        )
        return expression, f"Assumed: {expression}, from the mean of {len(values):,} values in the log."


def _totals(counts: dict[Step, int]) -> Counter[str]:
    leaving: Counter[str] = Counter()
    for (source, _), count in counts.items():
        leaving[source] += count
    return leaving
