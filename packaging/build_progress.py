"""Tells the window, through a file, how far compiling has come. `modeler/ui/run/engine_status.py` reads it."""

import json
import math
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

VARIABLE = "MODELER_BUILD_PROGRESS"


class BuildProgress:
    """Writes the file every second. The tools tell only their stage, so the way through one is judged by the clock."""

    def __init__(self, file: Path, stages: dict[str, float]) -> None:
        """`stages` has the usual seconds of each stage, in their order."""
        self._file, self._stages = file, stages
        self._stage = next(iter(stages)), time.monotonic()
        self._ended = threading.Event()
        self._writer = threading.Thread(target=self._keep_writing, daemon=True)

    def __enter__(self) -> Self:
        self._writer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._writer.join()

    def hear(self, line: str) -> None:
        """Takes a line that a tool has printed, which may begin a stage."""
        if line.strip() in self._stages:
            self._stage = line.strip(), time.monotonic()

    def state(self) -> dict[str, object]:
        stage, began = self._stage
        seconds = list(self._stages.values())
        place = list(self._stages).index(stage)
        within = seconds[place] * (1 - math.exp((began - time.monotonic()) / seconds[place]))
        return {"stage": stage, "done": min((sum(seconds[:place]) + within) / sum(seconds), 0.99)}

    def _keep_writing(self) -> None:
        write(self._file, **self.state())
        while not self._ended.wait(1):
            write(self._file, **self.state())


def write(file: Path, **state: object) -> None:
    with suppress(OSError):
        file.write_text(json.dumps(state), encoding="ascii")
