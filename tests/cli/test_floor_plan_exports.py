import base64
import io
import json
import zipfile

import imageio_ffmpeg
import numpy as np
import pytest

from tests.ui.floor.plans import green_share, store, with_floor

PURPLE = (0x74, 0x49, 0xD1)


def test_the_truck_moves_steadily_in_the_film(command, tmp_path, app):
    (tmp_path / "m.pflow").write_text(json.dumps(store()))
    assert command("film m.pflow -o f.mp4 --floor-plan --from 6.5 --to 8.5 --seconds 1")[0] == 0
    _, *film = imageio_ffmpeg.read_frames(str(tmp_path / "f.mp4"))

    def truck(frame):
        pixels = np.frombuffer(frame, np.uint8).reshape(1080, 1920, 3)[100:500].astype(int)
        return np.nonzero(abs(pixels - PURPLE).max(axis=2) < 30)[1].mean()

    first, middle, last = (truck(film[index]) for index in (0, 12, 24))
    assert last > first + 400 and middle == pytest.approx((first + last) / 2, abs=4)


def test_reports_have_the_plan(command, tmp_path, app):
    (tmp_path / "m.pflow").write_text(json.dumps(with_floor(tmp_path)))
    assert command("run m.pflow --report r.html --report r.docx --report r.pptx --report r.pdf")[0] == 0
    png = base64.b64decode((tmp_path / "r.html").read_text().partition("image/png;base64,")[2].partition('"')[0])
    assert green_share(png) > 0.3
    for name in ("r.docx", "r.pptx"):
        with zipfile.ZipFile(io.BytesIO((tmp_path / name).read_bytes())) as archive:
            assert png in map(archive.read, archive.namelist())
    assert b"/Subtype /Image" in (tmp_path / "r.pdf").read_bytes()
