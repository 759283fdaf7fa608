"""The page that advises on the warm-up."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from modeler.analysis.execution.background import Study
from modeler.analysis.experiments.warmup_advice import CASES_UNDER_WAY, WarmupAdvice, advise_warmup
from modeler.model.elements.experiments import Optimisation
from modeler.model.fields import FigurePath, with_value
from modeler.model.figures import figure_unit, rounded
from modeler.model.model import Model
from modeler.model.responses import response_for, responses_of
from modeler.ui.experiments.fields import TextCombo
from modeler.ui.experiments.study_page import Page
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import framed, label


class WarmupPage(Page[WarmupAdvice]):
    """The page that estimates the warm-up from a chosen figure, and offers to set it."""

    title = "Warm-up"
    start_text = "Advise"
    about = (
        "A run starts empty, which flatters the figures of a process that is never empty. This finds how much of the"
        " start to leave out.\n\nA process that does start empty, such as a shop each morning, needs no warm-up."
    )

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._figures: dict[str, FigurePath] = {}
        self._figure = TextCombo("figure", "The figure to judge by")
        self.controls.addWidget(label("by watching"))
        self.controls.addWidget(self._figure)

    def study(self) -> Study:
        return partial(advise_warmup, figure=self._figures[self._figure.currentText()])

    def gist(self, model: Model) -> Model:
        model = with_value(model, ("run", "warmup"), 0)
        return replace(model, scenarios=(), sweeps=(), responses=(), precision=None, optimisation=Optimisation())

    def refresh(self) -> None:
        super().refresh()
        model = self.document.model
        responses = [response_for(model, (*CASES_UNDER_WAY, "mean"), ()), *responses_of(model)]
        self._figures = {each.name: each.figure for each in responses if each.figure[-1:] == ("mean",)}
        self._figure.offer_texts(list(self._figures))
        if not (found := self.findings):
            return
        if found.is_terminating and model.run.warmup and not self.is_running:
            self.verdict.say(found.verdict, "Remove the warm-up", partial(self._apply, 0))
        elif found.warmup is None or self.is_running:
            self.verdict.say(found.verdict)
        elif found.warmup == model.run.warmup:
            self.verdict.say(f"{found.verdict} That is how the model is set.")
        else:
            action = f"Set the warm-up to {rounded(found.warmup)} {model.time_unit}"
            self.verdict.say(found.verdict, action, partial(self._apply, found.warmup))

    def _apply(self, warmup: float) -> None:
        self.document.edit("Set the warm-up", lambda model: with_value(model, ("run", "warmup"), warmup))

    def make_results(self) -> QWidget:
        from modeler.ui.experiments.plots.progress import WelchPlot

        self.plot = WelchPlot()
        return framed(self.plot)

    def show_findings(self, model: Model, found: WarmupAdvice) -> None:
        self.plot.setVisible(bool(found.times))
        if not found.times:
            return
        figure = (*found.figure, "mean")
        name, unit = response_for(model, figure, ()).name, figure_unit(model, figure)
        self.plot.show_advice(found, f"Time ({model.time_unit})", name if unit in name.lower() else f"{name} ({unit})")
