"""A stretch of a run as a film. It makes a run of its own, and needs no window."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from modeler.debugger.film_timing import FRAMES_PER_SECOND, Timing, frame_times, with_overtime
from modeler.debugger.goals import Goal
from modeler.debugger.playback import Playback
from modeler.debugger.playback_speed import haste_of
from modeler.diagram.floor.plan import Plan
from modeler.diagram.geometry import Box
from modeler.diagram.layout import lay_out
from modeler.diagram.page import Page
from modeler.diagram.rendering.svg import paper
from modeler.engine.simulation import Simulation, Status
from modeler.exchange.tasks import Progress
from modeler.exchange.video import video_writer
from modeler.model.opening_times import Stretch
from modeler.model.problems import ModelError, Problem
from modeler.model.snapshot import Snapshot
from modeler.ui.exchange.floor_pictures import FloorPictures
from modeler.ui.exchange.pictures import start_without_screen
from modeler.ui.exchange.run_pictures import RunPictures
from modeler.ui.exchange.slide import SLIDE

_STEPS = 20_000


class Film(NamedTuple):
    """What a film shows."""

    snapshot: Snapshot
    timing: Timing
    replication: int = 1
    page: str | None = None
    area: Box | None = None
    """The part of the page. By default all of it."""
    shows_heat: bool = False
    shows_clock: bool = True
    shows_floor: bool = False
    """Whether it shows the floor plan, and not a page. Its `area` is then of the floor, and its heat map of traffic."""


def write_film(film: Film, path: Path) -> Iterator[Progress]:
    """Writes an MP4 file as it is iterated. Raises `ModelError` and `RunError`."""
    start_without_screen()
    stretches, seconds = shown_stretches(film), film.timing.seconds
    times = frame_times(stretches, seconds)
    haste = haste_of(film.snapshot, sum(last - first for first, last in stretches) / seconds)
    pictures = _pictures_for(film)
    with (
        closing(Playback(film.snapshot, film.replication)) as playback,
        video_writer(path, SLIDE.width(), SLIDE.height(), FRAMES_PER_SECOND) as add_frame,
    ):
        for frame, time in enumerate(times):
            playback.aim(Goal(time), {})
            while not playback.pursue(_STEPS):
                pass
            if playback.simulation.error:
                raise playback.simulation.error
            if not frame:
                playback.recent_steps.moves.clear()
            now = frame / FRAMES_PER_SECOND
            pictures.lay_out(playback, is_running=frame % FRAMES_PER_SECOND > 0)
            pictures.glide(playback, now, haste)
            image = pictures.image(playback, now)
            add_frame(image.constBits())
            yield Progress((frame + 1) / len(times))


def _pictures_for(film: Film) -> RunPictures | FloorPictures:
    model, data, rest = film.snapshot.model, film.snapshot.data, (SLIDE, film.shows_heat, film.shows_clock)
    if film.shows_floor:
        return FloorPictures(Plan(model, data), film.area, *rest)
    page = Page(lay_out(model), film.page)
    return RunPictures(page, data.folder, film.area or paper(page), *rest)


def shown_stretches(film: Film) -> list[Stretch]:
    """The parts of the run to show. A trial run finds where it ends, and when people work on after closing."""
    model, timing = film.snapshot.model, film.timing
    if fault := timing.fault(model):
        raise ModelError([Problem(fault)])
    with Simulation(film.snapshot, film.replication) as trial:
        stretches = with_overtime(timing.stretches(model), timing.end, partial(_end_of_overtime, trial))
        end = trial.time if trial.is_finished else timing.end
    if shown := [(first, min(last, end)) for first, last in stretches if first < end]:
        return shown
    raise ModelError([Problem(f"The run ends at {end:,.6g} {model.time_unit}, before the film would start.")])


def _end_of_overtime(trial: Simulation, closing_time: float, latest: float) -> float:
    view, time = trial.view, closing_time
    pools = view.pools()
    while True:
        while not trial.is_finished and trial.advance(_STEPS, time) is not Status.RESTING:
            pass
        if trial.is_finished or time >= latest or not any(pool.overtime.current for pool in pools):
            return time
        time = min(view.in_units(view.next_ticks), latest)
