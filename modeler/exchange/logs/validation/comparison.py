"""Runs a model, and sets its cases beside those of an event log."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from modeler.exchange.imported import refusal
from modeler.exchange.logs.log import Floats, Indexes, Log, Progress, no_progress, part_of
from modeler.exchange.logs.recording.simulated_log import simulated_log
from modeler.exchange.logs.recording.work_observer import departures, logged_activities
from modeler.exchange.logs.validation.arrivals import Hourly, compared_arrivals, hourly
from modeler.exchange.logs.validation.cases import before_the_cut, comparable
from modeler.exchange.logs.validation.classes import find_classes
from modeler.exchange.logs.validation.findings import Validation
from modeler.exchange.logs.validation.matching import matched
from modeler.exchange.logs.validation.measures import (
    Measures,
    Recorded,
    arrival_times,
    as_recorded,
    measured,
    pooled,
    recorded_in,
)
from modeler.exchange.logs.validation.times import TimeComparison
from modeler.model.checks.known_names import KnownNames
from modeler.model.elements.blocks import Activity, Source
from modeler.model.fields import with_value
from modeler.model.model import Model
from modeler.model.snapshot import Snapshot

_LEAST_REPLICATIONS, _MOST_REPLICATIONS = 10, 200
_ENOUGH_WORK = 150_000
"""No further replication starts once there are so many simulated pieces of work."""
_TIMES_THE_LOG = 5
"""Short runs are repeated until they have so many times the log's cases."""


def validate(
    snapshot: Snapshot, log: Log, matches: Mapping[str, str] | None = None, progress: Progress = no_progress
) -> Validation:
    """`matches` has the model's name for activities that the log renames. Raises `ModelError` and `RunError`."""
    model = snapshot.expanded
    timed = logged_activities(model)
    blocks = (block.name for block in model.blocks if isinstance(block, Activity))
    known = list(dict.fromkeys([*blocks, *timed, *departures(model)]))
    matches = matched(_activities_in(log), known, matches or {})
    log = comparable(log, matches)
    shared = set(matches.values())
    names, only_in_model = [name for name in known if name in shared], [name for name in timed if name not in shared]
    compared = _indexes([matches.get(name, "") for name in log.activity_names], names)
    classes = find_classes(log, KnownNames(model, snapshot.data).labels_set)
    recorded = recorded_in(log, compared, len(names), [each for each in classes if each.label])
    real = _observed(log, compared, recorded)
    runs = list(_runs(snapshot, names, only_in_model, recorded, len(log.case_names), progress))
    simulated = pooled([run.measures for run in runs])
    if not len(simulated.cycle_times):
        raise refusal("No case does any work after the model's warm-up, so there is nothing to compare with the log.")
    times = TimeComparison(real.measures, simulated, model.unit_seconds)
    arrivals, by_hour = compared_arrivals(real.hourly, [run.hourly for run in runs], log.has_dates)
    return Validation(
        model=model.name,
        log=log.name,
        time_unit=model.time_unit,
        logged_cases=len(real.measures.cycle_times),
        simulated_cases=len(simulated.cycle_times),
        replications=len(runs),
        figures=[
            *times.cycle_times(),
            *times.by_class(recorded.classes),
            *arrivals,
            *times.activities(names, recorded.has_starts),
        ],
        cycle_times=times.profile(),
        arrivals=by_hour,
        matches=matches,
        only_in_log=[name for name in _activities_in(log) if name not in matches],
        only_in_model=only_in_model,
        unlabelled=[each.heading for each in classes if not each.label],
        notes=[*_notes(model, recorded, real, runs), *map(str, log.remarks)],
    )


def _activities_in(log: Log) -> list[str]:
    return [log.activity_names[index] for index in np.unique(log.activity).tolist()]


def _indexes(names: list[str], among: list[str]) -> Indexes:
    places = {name: place for place, name in enumerate(among)}
    return np.array([places.get(name, -1) for name in names], np.int64)


@dataclass(frozen=True)
class _Observed:
    """What a log or a run shows."""

    measures: Measures
    hourly: Hourly
    unmeasured: int
    """How many cases count only as arrivals."""


def _observed(log: Log, compared: Indexes, recorded: Recorded, model: Model | None = None) -> _Observed:
    """`model` is that of a simulated log. Unfinished cases count only as arrivals, unless no case finishes."""
    log = as_recorded(log, compared, recorded)
    arrivals: Floats = arrival_times(log, recorded)
    is_measured = arrivals >= (model.run.warmup * model.unit_seconds if model else -np.inf)
    is_finished = is_measured & ~log.is_open & (True if model else before_the_cut(log))
    is_finished = is_finished if is_finished.any() else is_measured
    return _Observed(
        measured(log, arrivals, is_finished, compared, recorded.classes),
        hourly(log, arrivals[is_measured], _arrival_span(model) if model else None),
        int((is_measured & ~is_finished).sum()),
    )


def _arrival_span(model: Model) -> tuple[float, float] | None:
    """The seconds between which a model's cases can arrive, unless its sources may stop before its end time."""
    run, sources = model.run, [block for block in model.blocks if isinstance(block, Source) and block.counted]
    if run.until is None or run.stop_when or any(each.limit is not None or each.rows or each.file for each in sources):
        return None
    return run.warmup * model.unit_seconds, run.until * model.unit_seconds


def _runs(
    snapshot: Snapshot, names: list[str], others: list[str], recorded: Recorded, cases: int, progress: Progress
) -> Iterator[_Observed]:
    """Replications in which the cases under way at the end time finish, as the slow ones would else be missed."""
    model = snapshot.model
    if model.run.until is not None:
        snapshot = replace(snapshot, model=with_value(model, ("run", "drain"), True))
    activities, labels = [*names, *others], {each.heading: each.label for each in recorded.classes if each.label}
    compared, work, made, done, share = _indexes(activities, names), 0, 0, 0.0, 0.5
    for replication in range(1, _MOST_REPLICATIONS + 1):
        log = simulated_log(snapshot, replication, activities, labels, part_of(progress, done, done + share))
        yield _observed(log, compared, recorded, snapshot.expanded)
        work, made, done = work + len(log), made + len(log.case_names), done + share
        progress(done)
        wanted = max(_LEAST_REPLICATIONS, replication * _TIMES_THE_LOG * cases / made if made else 0)
        left = min(wanted, replication * _ENOUGH_WORK / max(work, 1), _MOST_REPLICATIONS) - replication
        if left <= 0:
            return
        share = (1 - done) / max(left, 1)


def _notes(model: Model, recorded: Recorded, real: _Observed, runs: list[_Observed]) -> Iterator[str]:
    since = "its first work is ready" if recorded.has_arrivals else "its first work starts"
    yield f"In both, a case lasts from when {since} until its last work ends, as that is all that the log shows."
    yield "A wait runs from the end of the case's previous work, and so includes delays and closed hours."
    yield "A duration runs from start to end, and so includes any closed hours in which the work paused."
    if any(isinstance(block, Activity) and block.setup for block in model.blocks):
        yield "A changeover counts as work or as waiting, whichever is nearer to the log."
    if not recorded.has_starts.all():
        yield "Where the log has no starts, the wait includes the work itself."
    if real.unmeasured:
        yield f"The log ends too soon to tell how long {real.unmeasured:,} cases take. They count as arrivals only."
    if count := sum(run.unmeasured for run in runs):
        yield f"Of the simulated cases, {count:,} did not finish. They count as arrivals only."
