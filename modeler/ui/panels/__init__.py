"""The panels that show a run. Each is imported and built when it first has something to show."""

from modeler.ui.panels.base import PanelSlot
from modeler.ui.panels.token_dock import TokenDock
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window

_PANELS = {
    "Charts": ("charts", "Run the model to see charts of whatever you select."),
    "Summary": (
        "summary",
        "Run the model to see its service levels and cost, where the time goes, and the bottleneck.",
    ),
    "Statistics": ("statistics", "Run the model to see all its figures."),
    "Resources": ("resources", "Run the model to see what its resources spend their time on, and when."),
    "Dashboard": ("dashboard", "Run the model, and pin any chart or any figure of the Statistics here."),
    "Activations": ("activations", "Step through the model (F6) to have each step told, and to see what is due."),
    "Tokens": ("tokens", "Run the model to see its tokens, and why each waits."),
    "Console": ("console", "What log() writes, and the warnings of a run, appear here."),
}
_WITH_KEPT_RESULTS = ("Summary", "Statistics")
"""The panels that need only the final figures of a run."""


def install(window: Window) -> None:
    runner = window.part(Runner)
    for title, (module, advice) in _PANELS.items():
        panel_class = f"{__name__}.{module}:{title}Panel"
        window.add_panel(title, PanelSlot(window, runner, panel_class, advice, title in _WITH_KEPT_RESULTS))
    TokenDock(window, runner)
    window.add_action(
        "Run", "Break down by the calendar…", lambda: _break_down_selection(window), icon="chart", group=80
    )


def _break_down_selection(window: Window) -> None:
    from modeler.ui.panels.breakdown import break_down_selection

    break_down_selection(window)
