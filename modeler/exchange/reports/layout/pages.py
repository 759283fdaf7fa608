"""Places the content of a report on pages or slides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Literal, NamedTuple

from modeler.diagram.geometry import Box
from modeler.exchange.reports.document import Diagram, Document, Image, Item, Paragraph, Section, Table, Tile, Tiles
from modeler.exchange.reports.figure import Figure
from modeler.exchange.reports.layout.drawings import Drawing, pieces_of, read_drawing
from modeler.exchange.reports.layout.tables import Grid, fitted
from modeler.exchange.reports.layout.text import LEADING, Measure, at_most, lines_of
from modeler.model.fields import Point

_CHART_TEXTS: tuple[Literal["heading", "note"], ...] = ("heading", "note")
_FEWEST_ROWS = 3
"""A table that goes on overleaf leaves at least so many rows on each page."""
PAPER_MARGIN = 48
BULLET_INDENT, TILE_PAD = 1.2, 0.8
"""As multiples of the size of the text."""


class Style(NamedTuple):
    """The room on a page or a slide, and the sizes of what stands there."""

    room: Point
    turned_room: Point | None
    """The room on a page that lies on its side. None for slides, of which each section starts a new one."""
    text: float
    small: float
    chart_scale: float
    """Points for each pixel of a chart."""
    least_scale: float
    """The fewest points for each pixel at which a diagram can be read."""
    measure: Measure


class Text(NamedTuple):
    """A paragraph as it is set."""

    text: str
    size: float
    ink: str = "text"
    is_bold: bool = False
    has_bullet: bool = False


class Card(NamedTuple):
    """Texts in a box, one below the other: a tile, or the title and caption of a chart."""

    texts: Sequence[Text]
    pad: float
    is_shaded: bool = True


class Picture(NamedTuple):
    """A drawing, with what a screen reader calls it."""

    drawing: Drawing
    description: str
    png: bytes = b""
    """An image that fills the drawing's area. Such a drawing has no shapes."""


Placed = tuple[Box, Text | Card | Grid | Picture]


@dataclass
class Page:
    """A page or a slide. Its boxes are measured from the corner of its room."""

    title: str
    is_turned: bool = False
    placed: list[Placed] = field(default_factory=list)


def paper_style(width: float, height: float, measure: Measure) -> Style:
    """The style for sheets of this size, with `PAPER_MARGIN` all round."""
    room = width - 2 * PAPER_MARGIN, height - 2 * PAPER_MARGIN
    return Style(room, (room[1], room[0]), 10, 8, 0.68, 0.37, measure)


def set_text(paragraph: Paragraph, style: Style) -> Text:
    text, size = paragraph.text, style.text
    return {
        "plain": Text(text, size),
        "lead": Text(text, size * 1.15),
        "point": Text(text, size, has_bullet=True),
        "warning": Text(text, size, "warning"),
        "note": Text(text, style.small, "muted"),
        "heading": Text(text, size, is_bold=True),
    }[paragraph.style]


def text_lines(text: Text, width: float, measure: Measure) -> list[str]:
    indent = BULLET_INDENT * text.size if text.has_bullet else 0
    return lines_of(text.text, width - indent, text.size, measure, text.is_bold)


def card_rows(tiles: Tiles, style: Style) -> Iterator[tuple[list[Card], float]]:
    """Rows of at most four cards, each row with the width of one, gap included."""
    across = ceil(len(tiles.tiles) / ceil(len(tiles.tiles) / 4))
    width, pad = (style.room[0] + style.small) / max(across, 3), TILE_PAD * style.small
    room = width - style.small - 2 * pad

    def card(tile: Tile) -> Card:
        size = min(1.8 * style.text, room / max(style.measure(tile.value, 10, True) / 10, 1))
        title, remark = (at_most(3, text, room, style.small, style.measure) for text in (tile.title, tile.remark))
        value = Text(at_most(1, tile.value, room + 1, size := max(size, 6), style.measure, True), size, "accent", True)
        return Card([value, Text(title, style.small), Text(remark, style.small, "muted")], pad)

    for start in range(0, len(tiles.tiles), across):
        yield [card(tile) for tile in tiles.tiles[start : start + across]], width


def grouped(items: Sequence[Item]) -> Iterator[Item | list[Figure]]:
    """The items, with the charts in rows of one or two."""
    row: list[Figure] = []
    for item in items:
        if row and (len(row) == 2 or not isinstance(item, Figure) or item.is_wide or row[0].is_wide):
            yield row
            row = []
        if isinstance(item, Figure):
            row.append(item)
        else:
            yield item
    if row:
        yield row


def chart_picture(figure: Figure, width: float, height: float, style: Style) -> Picture:
    return Picture(read_drawing(figure.svg(width / style.chart_scale, height / style.chart_scale)), figure.title)


def is_turned(section: Section, style: Style) -> bool:
    """Whether a section has a diagram that can be read only on a page that lies on its side."""
    areas = (read_drawing(item.svg, True).area for item in section.items if isinstance(item, Diagram))
    return bool(style.turned_room) and (
        any(area.width > area.height and style.room[0] / area.width < 1.1 * style.least_scale for area in areas)
        or any(isinstance(item, Image) and item.size[0] > item.size[1] for item in section.items)
    )


def diagram_views(diagram: Diagram | Image, room: Point, style: Style) -> Iterator[tuple[str, Picture, Point]]:
    """The whole diagram and then, if that is too small to read, its pieces. Each has a title and a size."""
    if isinstance(diagram, Image):
        scale = min(room[0] / diagram.size[0], room[1] / diagram.size[1])
        size = diagram.size[0] * scale, diagram.size[1] * scale
        yield "", Picture(Drawing(Box(0, 0, *size), ()), diagram.description, diagram.png), size
        return
    whole = read_drawing(diagram.svg, is_trimmed=True)
    views = [(diagram.title, whole, whole.scale_in(room, style.chart_scale * 1.2))]
    if views[0][2] < style.least_scale:
        scale = style.least_scale * 1.1
        pieces = pieces_of(whole, (room[0] / scale, room[1] / scale))
        scale = min((piece.scale_in(room, style.chart_scale) for piece in pieces), default=scale)
        name = f"{diagram.title}, part" if diagram.title else "Part"
        views += [(f"{name} {at} of {len(pieces)}", piece, scale) for at, piece in enumerate(pieces, 1)]
    for title, drawing, scale in views:
        yield title, Picture(drawing, title or "Diagram"), (drawing.area.width * scale, drawing.area.height * scale)


def least_height(picture: Picture, share_used: float, style: Style) -> float:
    """How small a diagram may get to fit on a page. It gives way further rather than leave a page nearly empty."""
    return picture.drawing.area.height * style.least_scale * (0.8 if share_used < 0.35 and not style.turned_room else 1)


def paginate(document: Document, style: Style) -> list[Page]:
    """On paper the first page opens with the title. Slides have the titles of their sections in `Page.title`."""
    flow = _Flow(style)
    if style.turned_room:
        flow.start(document.title)
        flow.add_text(Text(document.title, 2.2 * style.text, is_bold=True))
        flow.add_text(Text(document.subtitle, style.small, "muted"))
    for section in document.sections:
        flow.add_section(section)
    return flow.pages


class _Flow:
    """Fills pages from top to bottom."""

    def __init__(self, style: Style) -> None:
        self.pages: list[Page] = []
        self._style, self._gap, self._y = style, 0.6 * style.text, 0.0
        self._title, self._is_turned = "", False
        self._headings: list[Text] = []
        """Headings wait here, so that they go on the same page as what follows them."""

    @property
    def _room(self) -> Point:
        return self._style.turned_room if self._is_turned and self._style.turned_room else self._style.room

    def start(self, title: str) -> None:
        self.pages.append(Page(title, self._is_turned))
        self._y = 0

    def add_section(self, section: Section) -> None:
        style, was_turned = self._style, self._is_turned
        self._title, self._is_turned = section.title, is_turned(section, style)
        if not style.turned_room or self._is_turned or was_turned:
            self.start(section.title)
        if style.turned_room:
            self._y += 2 * self._gap if self._y else 0
            self._add_heading(Text(section.title, 1.5 * style.text, "accent", True))
        for item in grouped(section.items):
            if isinstance(item, list):
                self._add_charts(item)
            elif isinstance(item, Table):
                self._add_table(item)
            elif isinstance(item, Tiles):
                self._add_tiles(item)
            elif isinstance(item, Diagram | Image):
                self._add_diagram(item)
            elif isinstance(item, Paragraph):
                (self._add_heading if item.style == "heading" else self.add_text)(set_text(item, style))

    def _height(self, text: Text, width: float) -> float:
        return len(text_lines(text, width, self._style.measure)) * LEADING * text.size

    def _add_heading(self, text: Text) -> None:
        if text.text:
            short = at_most(2, text.text, self._room[0], text.size, self._style.measure, True)
            self._headings.append(text._replace(text=short))

    def _add_title(self, title: str) -> None:
        self._add_heading(set_text(Paragraph(title, "heading"), self._style))

    def _headings_height(self) -> float:
        return sum(self._height(text, self._room[0]) + self._gap for text in self._headings)

    def _make_room(self, height: float) -> float:
        """Starts a new page unless this much fits below the waiting headings, sets those, and says what is left."""
        if self._y and self._y + self._headings_height() + height > self._room[1] + 0.01:
            self.start(self._title)
        for text in self._headings:
            self._place(text, self._room[0], self._height(text, self._room[0]))
        self._headings = []
        return self._room[1] - self._y

    def _place(self, what: Text | Grid | Picture, width: float, height: float, left: float = 0) -> None:
        self.pages[-1].placed.append((Box(left, self._y, left + width, self._y + height), what))
        self._y += height + self._gap

    def add_text(self, text: Text) -> None:
        line = LEADING * text.size
        lines = text_lines(text, self._room[0], self._style.measure)
        while lines:
            count = max(int((self._make_room(min(len(lines), 4) * line) + 0.02) // line), 1)
            now, lines = lines[:count], lines[count:]
            self._place(text._replace(text="".join(now).rstrip()), self._room[0], len(now) * line)

    def _add_tiles(self, tiles: Tiles) -> None:
        for cards, step in card_rows(tiles, self._style):
            width, pad = step - self._style.small, cards[0].pad
            height = 2 * pad + max(sum(self._height(text, width - 2 * pad) for text in each.texts) for each in cards)
            self._make_room(height)
            for at, card in enumerate(cards):
                self.pages[-1].placed.append((Box(at * step, self._y, at * step + width, self._y + height), card))
            self._y += height + self._style.small
        self._y += self._gap

    def _add_table(self, table: Table) -> None:
        title = table.title
        for grid in fitted(table, self._room[0], self._style.small, self._style.measure):
            head, *rows = grid.rows
            while rows:
                self._add_title(title)
                title = f"{table.title or self._title} (continued)"
                whole = head.height + sum(row.height for row in rows)
                is_short = whole + self._headings_height() <= self._room[1] * (0.3 if self._style.turned_room else 1)
                least = sum(row.height for row in (head, *rows[:_FEWEST_ROWS]))
                left = self._make_room(whole if is_short else least)
                count, height = 1, head.height + rows[0].height
                while count < len(rows) and height + rows[count].height <= left + 0.02:
                    count, height = count + 1, height + rows[count].height
                if len(rows) >= 2 * _FEWEST_ROWS and 0 < len(rows) - count < _FEWEST_ROWS:
                    count = len(rows) - _FEWEST_ROWS
                    height = sum(row.height for row in (head, *rows[:count]))
                self._place(grid._replace(rows=[head, *rows[:count]]), self._room[0], height)
                self._y, rows = self._y + self._gap, rows[count:]

    def _add_charts(self, figures: list[Figure]) -> None:
        style, gap = self._style, 3 * self._gap
        width = (self._room[0] + gap) / len(figures) - gap
        texts = [
            [
                set_text(Paragraph(at_most(3, text, width, style.text, style.measure, True), look), style)
                for text, look in zip((figure.title, figure.caption), _CHART_TEXTS, strict=True)
            ]
            for figure in figures
        ]
        head = max(sum(self._height(text, width) for text in each) for each in texts) + self._gap / 2
        natural = [figure.height_at(width / style.chart_scale) * style.chart_scale for figure in figures]
        left = self._make_room(head + max(natural) * (0.85 if style.turned_room else 0.8)) - head
        heights = [min(each * (1 if style.turned_room else 1.5), left) for each in natural]
        for at, (figure, above, height) in enumerate(zip(figures, texts, heights, strict=True)):
            x, y = at * (width + gap), self._y + head
            self.pages[-1].placed += [
                (Box(x, self._y, x + width, y), Card(above, 0, is_shaded=False)),
                (Box(x, y, x + width, y + height), chart_picture(figure, width, height, style)),
            ]
        self._y += head + max(heights) + 2 * self._gap

    def _add_diagram(self, diagram: Diagram | Image) -> None:
        title_height = 2 * LEADING * self._style.text + self._gap
        room = self._room[0], self._room[1] - self._headings_height() - title_height
        for title, picture, (width, height) in diagram_views(diagram, room, self._style):
            self._add_title(title)
            least = min(height, least_height(picture, self._y / self._room[1], self._style))
            shrink = min(self._make_room(least) / height, 1)
            self._place(picture, width * shrink, height * shrink, (self._room[0] - width * shrink) / 2)
            self._y += self._gap
