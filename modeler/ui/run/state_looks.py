"""The colour and the pattern of each state of a resource's unit. The pattern tells states apart without colour."""

from collections.abc import Callable
from typing import NamedTuple

PATTERN_SIZE = 6


class StateLook(NamedTuple):
    """How a state is drawn."""

    ink: str
    is_light: Callable[[int, int], bool] = lambda _x, _y: False
    """Whether the pixel at this place of the pattern, which repeats, is of a lighter shade."""


STATE_LOOKS = {
    "processing": StateLook("busy"),
    "setup": StateLook("series0", lambda x, y: (x + y) % 6 < 2),
    "travelling_loaded": StateLook("series1", lambda x, _y: x == 0),
    "travelling_empty": StateLook("series6", lambda x, y: x < 3 and y == 2),
    "blocked": StateLook("series3", lambda x, y: (x - y) % 6 < 2),
    "waiting": StateLook("waiting", lambda x, y: x % 3 == 1 and y % 3 == 1),
    "down": StateLook("down", lambda x, y: (x + y) % 6 == 0 or (x - y) % 6 == 0),
    "maintenance": StateLook("series5", lambda _x, y: y % 3 == 1),
    "idle": StateLook("idle"),
}
