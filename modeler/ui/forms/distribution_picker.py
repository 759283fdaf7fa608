"""The distribution picker."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from modeler.expressions.catalogue import FUNCTIONS
from modeler.expressions.draws import parameter_fault
from modeler.expressions.parser import ExpressionError, parse, split_arguments
from modeler.expressions.tree import Call
from modeler.expressions.typed_units import with_standard_units
from modeler.model.fixed_values import value_at_start
from modeler.model.workdays import with_workdays_resolved
from modeler.ui.forms import text_conversion, wording
from modeler.ui.forms.density_plot import PERCENTILES, DensityPlot, outline_of
from modeler.ui.forms.draft import Place
from modeler.ui.forms.hooks import DISTRIBUTION_TOOLS
from modeler.ui.help.manual import offer_help
from modeler.ui.widgets.controls import card, column, label, named, ok_and_cancel, row, text_button

_FIXED = "fixed"

_OFFERED: dict[str, tuple[str, Callable[[float], tuple[float, ...]]]] = {
    _FIXED: ("Always the same", lambda mean: (mean,)),
    "triangular": ("Triangular", lambda mean: (mean * 0.5, mean * 0.9, mean * 1.6)),
    "pert": ("PERT", lambda mean: (mean * 0.5, mean * 0.9, mean * 1.9)),
    "uniform": ("Uniform", lambda mean: (mean * 0.5, mean * 1.5)),
    "exponential": ("Exponential", lambda mean: (mean,)),
    "normal": ("Normal", lambda mean: (mean, mean * 0.2, 0)),
    "lognormal": ("Lognormal", lambda mean: (mean, mean * 0.4)),
    "erlang": ("Erlang", lambda mean: (mean, 3)),
    "gamma": ("Gamma", lambda mean: (2, mean / 2)),
    "weibull": ("Weibull", lambda mean: (2, mean * 1.1284)),
    "beta": ("Beta", lambda _: (2, 5)),
    "randint": ("Whole numbers", lambda mean: (round(mean * 0.5), round(mean * 1.5))),
    "poisson": ("Poisson", lambda mean: (mean,)),
    "discrete": ("Listed values", lambda mean: (mean * 0.5, 1, mean, 2, mean * 1.5, 1)),
}
"""The distributions on offer, each with its title and a function that gives its parameters for a wanted mean."""

_PARAMETERS = {"min": "Lowest", "max": "Highest", "mode": "Likeliest", "sd": "Standard deviation", "k": "Phases"}


class DistributionPicker(QDialog):
    """The dialog in which a distribution and its parameters are chosen. `expression` is the result."""

    def __init__(self, parent: QWidget, place: Place) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Distribution of {place.field.title.lower()}")
        self.setObjectName("distribution_picker")
        offer_help(self, "properties#distributions")
        self.expression = ""
        self._place, self._mean = place, 5.0
        self._list = QListWidget()
        self._list.addItems([title for title, _ in _OFFERED.values()])
        self._list.setFixedWidth(160)
        self._list.setMinimumHeight(self._list.sizeHintForRow(0) * len(_OFFERED) + 4)
        named(self._list, "distribution", "Distribution")
        self._help, self._fault = label("", "muted", wrap=True), label("", "error", wrap=True)
        self._captions, self._boxes = [label() for _ in range(4)], [QLineEdit() for _ in range(4)]
        self.figures = {title: label("", "heading") for title in ("Mean", *(f"{p}% below" for p in PERCENTILES))}
        self._plot, self._result = DensityPlot(), label("", "muted", wrap=True)
        self._buttons = ok_and_cancel(self)
        self._lay_out()
        self._list.currentRowChanged.connect(self._choose)
        self.show_expression(text_conversion.format_value(place.value))
        self.resize(720, 470)

    def _lay_out(self) -> None:
        parameters, figures, (frame, inside) = row(None, spacing=10), row(None), card()
        for number, (caption, box) in enumerate(zip(self._captions, self._boxes, strict=True), 1):
            box.setObjectName(f"parameter[{number}]")
            box.textEdited.connect(self._update)
            parameters.addLayout(column(None, caption, box, spacing=2))
        for title, figure in self.figures.items():
            figures.addLayout(column(None, label(title, "muted"), figure, spacing=0), 1)
        inside.addWidget(self._plot, 1)
        inside.addLayout(figures)
        right = column(None, self._help, spacing=8)
        right.addLayout(parameters)
        right.addWidget(self._fault)
        right.addWidget(frame, 1)
        middle = row(None, self._list, spacing=14)
        middle.addLayout(right, 1)
        tools = (text_button(text, text, partial(self._use_tool, text), flat=False) for text in DISTRIBUTION_TOOLS)
        bottom = row(None, *tools, self._result, self._buttons, spacing=10)
        bottom.setStretchFactor(self._result, 1)
        layout = column(self, spacing=12)
        layout.setContentsMargins(14, 14, 14, 12)
        layout.addLayout(middle, 1)
        layout.addLayout(bottom)

    @property
    def _function(self) -> str:
        return list(_OFFERED)[self._list.currentRow()]

    def _use_tool(self, text: str) -> None:
        if expression := DISTRIBUTION_TOOLS[text](self, self._place):
            self.show_expression(expression)

    def show_expression(self, text: str) -> None:
        """Anything but a single draw is shown whole, as the value of "Always the same"."""
        function, arguments = _FIXED, [text or "5"]
        with suppress(ExpressionError):
            tree = parse(text)
            is_draw = isinstance(tree, Call) and tree.function in _OFFERED.keys() - {_FIXED}
            if isinstance(tree, Call) and is_draw and text.strip().lower().startswith(tree.function):
                function, arguments = tree.function, split_arguments(text)
        self._list.setCurrentRow(list(_OFFERED).index(function))
        self._fill(arguments)

    def _choose(self) -> None:
        self._fill(
            [
                f"{value:.4g}" if abs(value) < 1e4 else f"{value:.0f}"
                for value in _OFFERED[self._function][1](self._mean)
            ]
        )

    def _fill(self, arguments: list[str]) -> None:
        function = FUNCTIONS.get(self._function)
        titles = [_PARAMETERS.get(name, name.capitalize()) for name in function.parameters] if function else ["Value"]
        if function and function.repeats:
            titles, arguments = ["Value, weight, value, weight, …"], [", ".join(arguments)]
        self._help.setText(function.help if function else "No randomness: a number, or any expression.")
        for place, (caption, box) in enumerate(zip(self._captions, self._boxes, strict=True)):
            caption.setText(titles[place] if place < len(titles) else "")
            box.setText(arguments[place] if place < min(len(arguments), len(titles)) else "")
            box.setAccessibleName(caption.text())
            for widget in (caption, box):
                widget.setVisible(place < len(titles))
        self._update()

    def _update(self) -> None:
        arguments = ", ".join(with_standard_units(box.text().strip()) for box in self._boxes).rstrip(", ")
        self.expression = arguments if self._function == _FIXED else f"{self._function}({arguments})"
        self._result.setText(self.expression)
        self._plot.outline = None
        try:
            self._fault.setText(self._work_out())
        except ExpressionError as fault:
            self._fault.setText(f"This cannot be read: {fault}.")
        self._fault.setVisible(bool(self._fault.text()))
        self._buttons.buttons()[0].setEnabled(not self._fault.text())
        outline, unit = self._plot.outline, wording.unit_of(self._place)
        values = (outline.mean, *outline.percentiles) if outline else (None,) * len(self.figures)
        for figure, value in zip(self.figures.values(), values, strict=True):
            text = "–" if value is None else f"{text_conversion.format_value(float(f'{value:.4g}'))} {unit}"
            figure.setText(text.strip())
        if outline and outline.mean > 0 and self._function != "beta":
            self._mean = outline.mean
        self._plot.update()

    def _work_out(self) -> str:
        """Sets the outline where the parameters are known before the run, and returns any fault."""
        model, tree = self._place.draft.model, parse(self.expression)
        tree = with_workdays_resolved(model, self._place.draft.owner, tree)
        if self._function == _FIXED or not isinstance(tree, Call):
            if (value := value_at_start(model, tree)) is not None:
                self._plot.outline = outline_of("discrete", (value, 1))
            return ""
        function = FUNCTIONS[self._function]
        if tree.function != function.name or not function.accepts(len(tree.arguments)):
            return f"Fill in {function.signature}."
        values = [value_at_start(model, argument) for argument in tree.arguments]
        if fault := parameter_fault(function.name, values):
            return f"In {function.signature}, {fault}."
        if None not in values:
            self._plot.outline = outline_of(function.name, [value or 0 for value in values])
        return ""
