"""File > Export of the animation: a film of a stretch of the run, or a picture of this moment."""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from modeler.atomic_write import open_atomically, write_atomically
from modeler.debugger.film_timing import LONGEST_SECONDS, SHORTEST_SECONDS, Timing, usual_stretch
from modeler.debugger.time_format import read_time
from modeler.diagram.floor.plan import Plan
from modeler.diagram.rendering.svg import paper
from modeler.exchange.video import find_encoder
from modeler.model.model import Model
from modeler.model.plain_words import format_duration
from modeler.model.problems import ModelError
from modeler.ui.canvas import Canvas
from modeler.ui.exchange.exporting import answer_of, runnable
from modeler.ui.exchange.film import Film, write_film
from modeler.ui.exchange.floor_pictures import FloorPictures
from modeler.ui.exchange.pictures import to_png
from modeler.ui.exchange.run_pictures import RunPictures, size_for
from modeler.ui.files.file_dialogs import export
from modeler.ui.floor import FloorCanvas
from modeler.ui.floor.actions import FloorActions
from modeler.ui.run import Runner
from modeler.ui.run.animation.view_options import ViewOptions
from modeler.ui.shell.window import FLOOR_VIEW, Window
from modeler.ui.widgets.controls import column, label, named, ok_and_cancel
from modeler.ui.widgets.messages import show_modal


class FilmDialog(QDialog):
    """Asks which stretch of the run to film, for how long, and what to show."""

    def __init__(self, window: Window, model: Model, now: float) -> None:
        super().__init__(window)
        self.setWindowTitle("Export a film")
        self.setProperty("help_page", "films")
        self.setMinimumWidth(460)
        self._model = model
        self._start, self._end = (QLineEdit(_as_typed(model, time)) for time in usual_stretch(model, now))
        self._seconds = QSpinBox()
        self._seconds.setRange(SHORTEST_SECONDS, LONGEST_SECONDS)
        self._seconds.setValue(30)
        self._seconds.setSuffix(" seconds")
        form = QFormLayout(fields := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        for field, name, title in (
            (self._start, "start", "From"),
            (self._end, "end", "To"),
            (self._seconds, "seconds", "The film lasts"),
        ):
            named(field, name, title)
            form.addRow(title, field)
        self._skip = _tick(form, "skip_closed", "Skip closed hours", bool(model.schedules))
        self._skip.setEnabled(bool(model.schedules))
        self._skip.setToolTip("Leaves out the time when no schedule is open and nobody works overtime.")
        self.clock = _tick(form, "clock", "Show a clock", True)
        self.heat = _tick(form, "heat_map", "", False)
        self.in_view = _tick(form, "in_view", "", False)
        self._shows = QComboBox()
        self._shows.addItems(["The diagram", "The floor plan"])
        self._shows.setCurrentIndex(window.view == FLOOR_VIEW and model.has_floor_plan)
        self._shows.currentIndexChanged.connect(lambda: self._follow_view(window))
        named(self._shows, "shows", "It shows")
        form.insertRow(0, "It shows", self._shows)
        form.setRowVisible(0, model.has_floor_plan)
        self._follow_view(window)
        self._pace, self._fault = label("", "muted", wrap=True), label("", "error", wrap=True)
        self._fault.setObjectName("fault")
        for note in (self._pace, self._fault):
            note.setMinimumHeight(2 * note.fontMetrics().lineSpacing())
        self._buttons = ok_and_cancel(self, self.reject)
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setText("Export…")
        layout = column(self, fields, self._pace, self._fault, self._buttons, spacing=10)
        layout.setContentsMargins(14, 14, 14, 14)
        for signal in (self._start.textChanged, self._end.textChanged, self._seconds.valueChanged, self._skip.toggled):
            signal.connect(self._judge)
        self._start.setFocus()
        self._judge()

    @property
    def shows_floor(self) -> bool:
        return self._shows.currentIndex() == 1

    def _follow_view(self, window: Window) -> None:
        heat, drawing = ("traffic", "floor plan") if self.shows_floor else ("waiting", "diagram")
        texts = f"Show the heat map of {heat}", f"Only the part of the {drawing} that is in view"
        for box, text in zip((self.heat, self.in_view), texts, strict=True):
            box.setText(text)
            box.setAccessibleName(text)
        self.heat.setChecked(_shows_heat(window, self.shows_floor))
        self.in_view.setChecked(False)
        self.in_view.setEnabled(self.shows_floor == (window.view == FLOOR_VIEW))

    def timing(self) -> Timing:
        """Raises `ValueError` if a time cannot be read."""
        start, end = (self._read(field) for field in (self._start, self._end))
        return Timing(start, end, self._seconds.value(), self._skip.isChecked())

    def _read(self, field: QLineEdit) -> float:
        try:
            return read_time(self._model, field.text())
        except ValueError as error:
            raise ValueError(f"{field.accessibleName()}: {error}") from None

    def _judge(self) -> None:
        try:
            fault = (timing := self.timing()).fault(self._model)
        except ValueError as error:
            fault = str(error)
        if not fault:
            shown = sum(last - first for first, last in timing.stretches(self._model))
            pace = format_duration(self._model, shown / timing.seconds)
            self._pace.setText(f"Each second shows about {pace}. The film is an MP4 file, which PowerPoint plays.")
        self._fault.setText(fault)
        self._pace.setVisible(not fault)
        self._fault.setVisible(bool(fault))
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not fault)


def _shows_heat(window: Window, of_floor: bool) -> bool:
    return window.part(FloorActions).heat.isChecked() if of_floor else window.part(ViewOptions).shows_heat


def _tick(form: QFormLayout, name: str, text: str, is_on: bool) -> QCheckBox:
    box = QCheckBox(text)
    named(box, name, text)
    box.setChecked(is_on)
    form.addRow("", box)
    return box


def _as_typed(model: Model, time: float) -> str:
    """A time as a date, to the second."""
    try:
        moment = model.start_time + timedelta(seconds=round(time * model.unit_seconds))
    except OverflowError:
        return f"{time:g}"
    return moment.isoformat(" ", "seconds" if moment.second else "minutes")


def export_film(window: Window) -> None:
    """Films the run on show or, if there is none or it is out of date, the model as it is."""
    try:
        find_encoder()
    except ModelError as error:
        window.warn(str(error))
        return
    runner = window.part(Runner)
    session = None if runner.is_stale else runner.session
    replication, now = (session.replication, session.now.time) if session else (1, 0.0)
    variant = runner.snapshot if session and runner.title else None
    del session
    if not (snapshot := variant or runnable(window)):
        return
    dialog = FilmDialog(window, snapshot.model, now)
    if not show_modal(dialog):
        return
    canvas = window.part(FloorCanvas) if dialog.shows_floor else window.part(Canvas)
    area = canvas.visible_box if dialog.in_view.isChecked() else None
    shows = (dialog.heat.isChecked(), dialog.clock.isChecked(), dialog.shows_floor)
    film = Film(snapshot, dialog.timing(), replication, window.document.page, area, *shows)

    def write(path: Path) -> None:
        # An encoder that is cut off takes a moment to let go of its file, so that is not beside the user's.
        with open_atomically(path) as file, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            draft = Path(folder, "film.mp4")
            answer_of(window, "Making the film…", partial(write_film, film, draft))
            file.buffer.write(draft.read_bytes())

    export(window, "Export a film", "MP4 film", ".mp4", write)


def export_moment(window: Window) -> None:
    """Writes the page as the canvas shows it, with the run's tokens, counts and heat map."""
    runner, page = window.part(Runner), window.part(Canvas).page
    if not (session := runner.session) or runner.is_stale:
        window.warn("There is no run to show.", "Run the model, and pause it at the moment that you want.")
        return
    area = paper(page)
    pictures = RunPictures(page, window.document.folder, area, size_for(area), window.part(ViewOptions).shows_heat)
    pictures.lay_out(session.now)
    image = pictures.image(session.now)
    del session
    export(window, "Export the diagram", "PNG image", ".png", lambda path: write_atomically(path, to_png(image)))


def export_floor_plan(window: Window) -> None:
    """Writes the whole floor plan, with this moment of the run if there is one."""
    window.flushing.emit()
    window.document.check_if_due()
    runner, model = window.part(Runner), window.document.model
    if not (model.has_floor_plan or model.floor_picture):
        window.warn("The model has no floor plan yet.", "Draw one in the Floor plan view.")
        return
    now = runner.session.now if runner.session and not runner.is_stale else None
    plan = Plan(model, replace(window.document.data, folder=window.document.folder))
    pictures = FloorPictures(plan, shows_heat=bool(now) and _shows_heat(window, True))
    pictures.lay_out(now)
    image = pictures.image(now)
    del now
    export(window, "Export the floor plan", "PNG image", ".png", lambda path: write_atomically(path, to_png(image)))
