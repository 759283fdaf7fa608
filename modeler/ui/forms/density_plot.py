"""What a distribution with given parameters looks like, and the picture of it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget
from scipy import special  # Each is given by its quantiles, since scipy.stats takes most of a second to import.

from modeler.diagram.rendering.axis_ticks import ticks
from modeler.expressions.draws import mean_of_draw
from modeler.ui.widgets.theme import theme

PERCENTILES = (5, 50, 90, 95)
_POINTS, _MOST_BARS = 600, 60
_NO_PICTURE = "There is a picture when all values are numbers or variables."


def _normal(p: Any, mean: float, sd: float, least: float = -np.inf, most: float = np.inf) -> Any:
    return mean - sd * special.ndtri((1 - p) * special.ndtr((mean - least) / sd) + p * special.ndtr((mean - most) / sd))


def _lognormal(p: Any, mean: float, sd: float) -> Any:
    variance = np.log1p((sd / mean) ** 2)
    return mean * np.exp(np.sqrt(variance) * special.ndtri(p) - variance / 2)


def _triangular(p: Any, least: float, mode: float, most: float) -> Any:
    span = most - least
    rising = least + np.sqrt(p * span * (mode - least))
    return np.where(p * span < mode - least, rising, most - np.sqrt((1 - p) * span * (most - mode)))


def _pert(p: Any, least: float, mode: float, most: float) -> Any:
    span = most - least
    return least + span * special.betaincinv(1 + 4 * (mode - least) / span, 1 + 4 * (most - mode) / span, p)


def _discrete(p: Any, *pairs: float) -> Any:
    values, weights = np.array(sorted(zip(pairs[::2], pairs[1::2], strict=True))).T
    return values[np.searchsorted(np.cumsum(weights) / weights.sum(), p - 1e-12)]


_QUANTILES: dict[str, Callable[..., Any]] = {
    "uniform": lambda p, least, most: least + p * (most - least),
    "exponential": lambda p, mean: -mean * np.log1p(-p),
    "normal": _normal,
    "lognormal": _lognormal,
    "triangular": _triangular,
    "pert": _pert,
    "erlang": lambda p, mean, k: special.gammaincinv(k, p) * mean / k,
    "gamma": lambda p, shape, scale: special.gammaincinv(shape, p) * scale,
    "weibull": lambda p, shape, scale: scale * (-np.log1p(-p)) ** (1 / shape),
    "beta": lambda p, a, b: special.betaincinv(a, b, p),
    "randint": lambda p, least, most: least + np.ceil(p * (most - least + 1) - 1e-9) - 1,
    "poisson": lambda p, mean: np.maximum(0, np.ceil(special.pdtrik(p, mean))),
    "discrete": _discrete,
}
_IN_STEPS = ("randint", "poisson", "discrete")
_BOUNDED = ("triangular", "pert")
"""These distributions are drawn to their very ends. Of the others, the far tails are cut off."""


class Outline(NamedTuple):
    """A distribution's density as points of a curve or as bars, with its mean and percentiles."""

    xs: Sequence[float]
    heights: Sequence[float]
    is_bars: bool
    mean: float
    percentiles: Sequence[float]


def outline_of(function: str, values: Sequence[float]) -> Outline | None:
    """The outline of a distribution, or None if these parameters give no distribution."""
    if (mean := mean_of_draw(function, values)) is None:
        return None
    numbers, is_bars = np.array(values, dtype=float), function in _IN_STEPS
    reach = (-14, 14) if function in _BOUNDED else (-7, 6)
    shares = (np.arange(4000) + 0.5) / 4000 if is_bars else special.expit(np.linspace(*reach, _POINTS))
    with np.errstate(all="ignore"):
        xs = _QUANTILES[function](shares, *numbers)
        percentiles = _QUANTILES[function](np.array(PERCENTILES) / 100, *numbers)
        if not np.isfinite(xs).all() or xs[0] == xs[-1]:
            return Outline([mean], [1], True, mean, [mean] * len(PERCENTILES)) if np.isfinite(mean) else None
        if not is_bars:
            rising = np.diff(xs) > 0
            heights, xs = (np.diff(shares) / np.diff(xs))[rising], ((xs[1:] + xs[:-1]) / 2)[rising]
            if function not in _BOUNDED:  # A density may have no top, as at gamma's 0.
                heights = np.minimum(heights, 3 * np.quantile(heights, 0.6))
        elif len(np.unique(xs)) <= _MOST_BARS:
            xs, heights = np.unique(xs, return_counts=True)
        else:
            heights, edges = np.histogram(xs, _MOST_BARS // 2)
            xs = (edges[1:] + edges[:-1]) / 2
    return Outline(xs.tolist(), heights.tolist(), is_bars, mean, percentiles.tolist())


class DensityPlot(QWidget):
    """Draws a distribution's density, with its mean marked."""

    def __init__(self) -> None:
        super().__init__()
        self.outline: Outline | None = None
        self.setAccessibleName("Density plot")
        self.setMinimumSize(360, 170)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.outline:
                self._paint(painter, self.outline)
            else:
                painter.setPen(theme.colour("muted"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, _NO_PICTURE)

    def _paint(self, painter: QPainter, outline: Outline) -> None:
        area, top = QRectF(self.rect()).adjusted(14, 22, -14, -24), max(outline.heights)
        first, last = min(outline.xs[0], outline.mean), max(outline.xs[-1], outline.mean)
        margin = max((last - first) * 0.07 or 1, abs(last) * 1e-9)
        low, high = first - margin, last + margin
        if not np.isfinite(high - low):
            return

        def at(x: float, height: float = 0) -> QPointF:
            return QPointF(
                area.left() + (x - low) / (high - low) * area.width(), area.bottom() - height / top * area.height()
            )

        def caption(point: QPointF, text: str) -> None:
            painter.drawText(QRectF(point.x() - 50, point.y(), 100, 20), Qt.AlignmentFlag.AlignCenter, text)

        painter.setPen(QPen(theme.colour("accent"), 1.5))
        painter.setBrush(theme.colour("accent", 0.22))
        points = [at(x, height) for x, height in zip(outline.xs, outline.heights, strict=True)]
        if outline.is_bars:
            half = min(14, area.width() / len(points) / 3)
            for point in points:
                painter.drawRect(QRectF(point.x() - half, point.y(), 2 * half, area.bottom() - point.y()))
        else:
            painter.drawPolygon(QPolygonF([at(outline.xs[0]), *points, at(outline.xs[-1])]))
        painter.setPen(theme.colour("muted"))
        painter.drawLine(at(low), at(high))
        for tick in ticks(low, high):
            painter.drawLine(at(tick), at(tick) + QPointF(0, 4))
            caption(at(tick) + QPointF(0, 4), f"{tick:g}")
        painter.setPen(QPen(theme.colour("text"), 1, Qt.PenStyle.DashLine))
        painter.drawLine(at(outline.mean), at(outline.mean, top))
        caption(at(outline.mean, top) - QPointF(0, 21), "mean")
