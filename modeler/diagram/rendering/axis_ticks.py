"""Round numbers for an axis."""

import math


def ticks(low: float, high: float, most_steps: int = 7) -> list[float]:
    power = 10.0 ** math.floor(math.log10((high - low) / most_steps))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= most_steps + 0.001)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
