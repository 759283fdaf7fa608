"""The Summary's table of key figures, with the baseline's and the differences if there is one."""

from html import escape

from modeler.analysis.results.headline import headline
from modeler.analysis.results.key_figures import key_figures
from modeler.debugger.kept.baselines import difference, time_factor
from modeler.debugger.kept.results_file import Baseline
from modeler.engine.reporting.results import Results
from modeler.model.model import Model
from modeler.ui.panels.linked_text import LinkedText, linked
from modeler.ui.widgets.theme import theme

_NOTHING = "–"


class KeyFigureTable(LinkedText):
    """A small table of a run's key figures. `lines` has its cells as text, for copying."""

    lines: tuple[list[str], ...] = ()

    def show_run(self, model: Model, results: Results, baseline: Baseline | None) -> None:
        runs = [(headline(results), 1.0)]
        if baseline:
            runs.append((headline(baseline.results), time_factor(baseline, model)))
        lines = [["", "This run", "Baseline", "Difference"]] if baseline else []
        rows = [_row("", lines[0][1:], f"color: {theme.colours['muted']}")] if lines else []
        for figure in key_figures(model, results, *([baseline.results] if baseline else [])):
            cells, exact = [], []
            for shown, factor in runs:
                if (value := figure.value(shown)) is None:
                    cells.append(_NOTHING)
                    continue
                value *= factor if figure.kind in ("time", "effort") else 1
                is_bound = figure.is_lower_bound(shown)
                cells.append(f"{'at least ' if is_bound else ''}{figure.format(model, value)}")
                exact += [] if is_bound else [value]
            if baseline:
                cells.append(figure.format_difference(model, difference(*exact)) if len(exact) == 2 else _NOTHING)
            lines.append([figure.title, *cells])
            rows.append(_row(linked(model, figure.title, [figure.element]), cells, "font-weight: 600"))
        self.lines = tuple(lines)
        self.setText(f'<table width="100%" cellspacing="0" cellpadding="1">{"".join(rows)}</table>')


def _row(title: str, cells: list[str], style: str) -> str:
    """`title` is HTML already. `style` is for the run's own value and the difference, and for all of a heading."""
    styles = [style if place != 1 or not title else "" for place in range(len(cells))]
    values = (
        f'<td align="right" style="white-space: pre; padding-left: 10px; {each}">{escape(cell)}</td>'
        for cell, each in zip(cells, styles, strict=True)
    )
    return f"<tr><td>{title}</td>{''.join(values)}</tr>"
