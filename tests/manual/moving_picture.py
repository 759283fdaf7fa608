"""Makes the README's moving picture: `python -m tests.manual.moving_picture`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from imageio_ffmpeg import get_ffmpeg_exe

from modeler.assets import DOCS, RESOURCES

STRETCH = ["--from", "182", "--to", "190", "--seconds", "12"]
AS_GIF = "fps=15,scale=880:-1:flags=lanczos,split[a][b];[a]palettegen[colours];[b][colours]paletteuse=dither=none"


def main():
    with tempfile.TemporaryDirectory() as folder:
        model, film = RESOURCES / "examples" / "walking-clinic.pflow", Path(folder, "clinic.mp4")
        subprocess.run(
            [sys.executable, "-m", "modeler", "film", model, "--floor-plan", *STRETCH, "-o", film], check=True
        )
        picture = DOCS / "images" / "clinic-on-foot.gif"
        subprocess.run(
            [get_ffmpeg_exe(), "-v", "error", "-y", "-i", film, "-filter_complex", AS_GIF, picture], check=True
        )


if __name__ == "__main__":
    main()
