"""The colour and the pattern of each state of a resource's unit. The pattern tells states apart without colour."""

from collections.abc import Callable
from typing import NamedTuple

from modeler.diagram.rendering.renderer import STATE_INKS

PATTERN_SIZE = 6


def _solid(_x: int, _y: int) -> bool:
    return False


class StateLook(NamedTuple):
    """How a state is drawn."""

    ink: str
    is_light: Callable[[int, int], bool] = _solid
    """Whether the pixel at this place of the pattern, which repeats, is of a lighter shade."""


_PATTERNS: dict[str, Callable[[int, int], bool]] = {
    "setup": lambda x, y: (x + y) % 6 < 2,
    "wrap_up": lambda x, _y: x % 3 == 0,
    "travelling_loaded": lambda x, _y: x == 0,
    "travelling_empty": lambda x, y: x < 3 and y == 2,
    "blocked": lambda x, y: (x - y) % 6 < 2,
    "waiting": lambda x, y: x % 3 == 1 and y % 3 == 1,
    "down": lambda x, y: (x + y) % 6 == 0 or (x - y) % 6 == 0,
    "maintenance": lambda _x, y: y % 3 == 1,
}
STATE_LOOKS = {state: StateLook(ink, _PATTERNS.get(state, _solid)) for state, ink in STATE_INKS.items()}
