"""From an empty canvas to the figures, with the mouse and the keyboard alone."""

import json
import subprocess
import sys
from itertools import pairwise

from modeler.model.figures import figure_at, figure_paths, rounded
from modeler.ui.panels.statistics import MEASURES
from tests.ui import filling
from tests.ui.driving import click, connect, double_click, drop, move
from tests.ui.running import key, panel, shown


def draw_the_dock(window):
    drop(window, "Zone", (420, 70), "Yard")
    drop(window, "Resource", (200, 70), "Forklift")
    filling.fill(filling.quick(window), "units", 2)
    names = {
        "Source": "Trucks",
        "Enter zone": "Drive in",
        "Activity": "Unload",
        "Exit zone": "Drive out",
        "Sink": "Done",
    }
    for place, (title, name) in enumerate(names.items()):
        drop(window, title, (70 + 160 * place, 260), name)
    for start, end in pairwise(names.values()):
        connect(window, start, end)
    move(window, "Forklift", "Unload")
    click(window, "Trucks")
    form = filling.quick(window)
    filling.fill(form, "every", "exponential(5)")
    filling.press(form, "labels:add")
    filling.fill(form, "labels[1].name", "weight")
    filling.fill(form, "labels[1].value", "uniform(20, 200)")
    click(window, "Unload")
    filling.fill(form, "duration", "weight / 20")


def limit_the_load(window):
    double_click(window, "Yard")
    form = filling.dialog()
    filling.press(form, "subsets:add")
    filling.fill(form, "subsets[1].name", "All")
    filling.press(form, "subsets[1].calculations:add")
    filling.fill(form, "subsets[1].calculations[1].name", "Load")
    filling.fill(form, "subsets[1].calculations[1].value", "weight")
    filling.press(form, "constraints:add")
    filling.fill(form, "constraints[1].limit", 300)
    filling.close(form)


def test_the_statistics_panel_agrees_with_the_command(window, tmp_path):
    draw_the_dock(window)
    limit_the_load(window)
    key(window, "Ctrl+S", str(path := tmp_path / "dock.pflow"))
    key(window, "F4")
    table = panel(window, "Statistics").table
    printed = subprocess.run([sys.executable, "-m", "modeler", "run", path, "--json"], capture_output=True, check=True)
    statistics = json.loads(printed.stdout)["statistics"]

    yard = statistics["zones"]["Yard"]
    assert 250 < yard["subsets"]["All"]["calculations"]["Load"]["total"]["max"] <= 300
    assert yard["request_staytime"]["max"] > 0
    assert statistics["resources"]["Forklift"]["content"]["max"] == 2
    assert table.rows.items == list(figure_paths(statistics))
    for figure, texts, cells in zip(table.rows.items, shown(table), list(table.lines())[1:], strict=True):
        value = figure_at(statistics, figure)
        values = value if isinstance(value, dict) else {"current": value * (100 if texts[2] == "%" else 1)}
        expected = [values.get(measure) for measure in MEASURES]
        assert list(cells[3:]) == expected, figure
        assert texts[3:] == ["" if number is None else rounded(number) for number in expected]
