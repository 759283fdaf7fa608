import json

import imageio_ffmpeg
import numpy as np
import pytest

from modeler.debugger.film_timing import Timing, frame_times, usual_stretch
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from modeler.ui.exchange.film import Film, shown_stretches
from tests.engine.models import activity, arrivals, model, sink

HOURS = [{"name": "Day", "weekly": [{"days": ["mon", "tue"], "from": "08:00", "to": "16:00"}]}]
SHOP = model(
    [arrivals(950, 1930, kind="urgent"), activity("Serve", 40, "Clerk"), sink()],
    resources=[{"name": "Clerk", "schedule": "Day", "at_shift_end": "finish"}],
    schedules=HOURS,
    run={"until": 2880},
    colour_by="kind",
)


def test_closed_hours_are_skipped_but_overtime_is_not():
    snapshot = take_snapshot(from_data(SHOP))
    assert usual_stretch(snapshot.model) == (480, 1920)
    assert shown_stretches(Film(snapshot, Timing(0, 9000))) == [(480, 990), (1920, 2400)]
    assert shown_stretches(Film(snapshot, Timing(0, 9000, skips_closed=False))) == [(0, 2880)]


def test_frames_are_spread_evenly_over_the_stretches():
    assert frame_times([(0, 10), (100, 114)], 1) == [*range(10), *range(100, 115)]


def test_the_film_is_h264_and_shows_the_token_in_its_colour(command, tmp_path, app):
    (tmp_path / "m.pflow").write_text(json.dumps(SHOP))
    assert command('film m.pflow -o f.mp4 --from "2024-01-01 15:45" --to 985 --seconds 1')[0] == 0
    facts, *frames = imageio_ffmpeg.read_frames(str(tmp_path / "f.mp4"))
    assert (facts["codec"], facts["pix_fmt"][:7], facts["size"], len(frames)) == ("h264", "yuv420p", (1920, 1080), 25)

    def red_pixels(frame):
        diagram = np.frombuffer(frame, np.uint8).reshape(1080, 1920, 3)[100:980].astype(int)
        return (abs(diagram - (0xD1, 0x2F, 0x2F)).max(axis=2) < 20).sum()

    assert red_pixels(frames[0]) == 0 and red_pixels(frames[-1]) > 100


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("-o f.avi", "End the name"),
        ("-o f.mp4 --from soon", "--from soon: Give a number of minutes"),
        ("-o f.mp4 --from 600 --to 500", "must end later"),
        ("-o f.mp4 --from 0 --to 60", "Every schedule is closed"),
        ("-o f.mp4 --from 5000", "after the run has ended"),
        ("-o f.mp4 --seconds 0", "from 1 to 600 seconds"),
    ],
)
def test_a_film_that_cannot_be_made_is_explained_and_leaves_no_file(command, tmp_path, app, options, says):
    (tmp_path / "m.pflow").write_text(json.dumps(SHOP))
    status, _, errors = command(f"film m.pflow {options}")
    assert status and says in errors
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["m.pflow"]
