"""Writes frames as H.264 in an MP4 file, which PowerPoint plays. The encoder is FFmpeg, run as a program of its own."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from modeler.analysis.optional_libraries import import_extra
from modeler.model.problems import ModelError, Problem

_OUTPUT = (
    # Players take a film of this size to be BT.709, and FFmpeg would convert by BT.601, which shifts the colours.
    "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709"
    " -c:v libx264 -profile:v high -preset veryfast -crf 20 -movflags +faststart -f mp4"
)


def find_encoder() -> str:
    """The FFmpeg of the imageio-ffmpeg library, or else the computer's own. Raises `ModelError` if there is none."""
    try:
        return str(import_extra("imageio_ffmpeg", "Making a film").get_ffmpeg_exe())
    except ModelError:
        if found := shutil.which("ffmpeg"):
            return found
        raise
    except RuntimeError:
        raise ModelError([Problem("Making a film needs FFmpeg. See Installing, in the manual.")]) from None


@contextmanager
def video_writer(
    path: Path, width: int, height: int, rate: int
) -> Iterator[Callable[[bytes | bytearray | memoryview], object]]:
    """Gives a function that adds a frame, with four bytes to a pixel: blue, green, red and one that is unused.

    The width and height must be even. Raises `ModelError` if the encoder is missing or fails.
    """
    source = f"-v error -y -f rawvideo -pix_fmt bgr0 -s {width}x{height} -r {rate} -i -"
    command = [find_encoder(), *source.split(), *_OUTPUT.split(), f"file:{path}"]
    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with TemporaryFile() as complaints:
        encoder = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=complaints, creationflags=flags)
        assert encoder.stdin
        try:
            with suppress(BrokenPipeError), encoder.stdin:  # The encoder has given up, and has said why.
                yield encoder.stdin.write
            if encoder.wait():
                complaints.seek(0)
                reason = complaints.read().decode(errors="replace").strip().partition("\n")[0]
                raise ModelError([Problem(f"FFmpeg could not write the film. {reason}".strip())])
        finally:
            encoder.kill()
            encoder.wait()
