from xml.etree import ElementTree

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QToolButton

from modeler.model.elements.dashboards import Pin
from modeler.ui.panels.breakdown import BreakdownPanel
from modeler.ui.panels.plotting.breakdown_store import store_of
from modeler.ui.widgets.controls import Combo
from tests.debugger.sessions import queue
from tests.exchange.clinic import clinic
from tests.exchange.test_charts import WAIT, counter
from tests.ui.driving import LEFT, PLAIN, choose, click, drag, type_text
from tests.ui.filling import dialog
from tests.ui.run.test_panels import filter_by
from tests.ui.running import click_row, from_menu, key, load, panel, settle, wait_until


def press_button(owner, name):
    QTest.mouseClick(owner.findChild(QToolButton, name), LEFT)


def pick(owner, name, text):
    combo = owner.findChild(Combo, name)
    combo.activated.emit(combo.findText(text))


def values(card):
    wait_until(lambda: card.chart)
    return dict(zip(card.chart.categories, card.chart.series[0].values, strict=True))


def from_submenu(owner, title, text):
    owner.fill_menu(menu := QMenu())
    inner = next(each for each in menu.findChildren(QMenu) if each.title() == title)
    next(entry for entry in inner.actions() if entry.text() == text).trigger()


def test_one_click_breaks_the_selection_down_and_a_pin_keeps_it(window):
    runner = load(window, counter())
    key(window, "F4")
    click(window, "Work")
    before, charts = window.document.model, panel(window, "Charts")
    press_button(charts, "breakdown:hour")
    card = charts.card_grid.cards[0]
    assert values(card) == {"09:00": 10, "10:00": None, "11:00": 5}
    pick(charts, "breakdown:measure", "Maximum")
    assert card.chart.series[0].values == [20, None, 10], "The other measures need no further run."
    QTimer.singleShot(0, lambda: (dialog(), type_text("100 %")))
    pick(charts, "breakdown:measure", "Other percentile…")
    pick(charts, "breakdown:label", "By size")
    press_button(charts, "breakdown:none")
    assert values(card) == {"2": 10, "9": 10, "10": 20}
    assert window.document.model is before
    from_menu(card, "Pin to the dashboard")
    assert window.document.model.dashboards[0].pins == (Pin(figure=(*WAIT, "p100"), show="bars", by="size"),)
    [pinned] = panel(window, "Dashboard").card_grid.cards
    assert values(pinned) == {"2": 10, "9": 10, "10": 20}
    from_submenu(pinned, "By the calendar", "Hour and weekday")
    assert window.document.model.dashboards[0].pins == (Pin(figure=(*WAIT, "p100"), show="heat_map"),)
    assert not runner.is_stale


def test_any_row_of_the_statistics_opens_a_breakdown_that_follows_the_model(window):
    load(window, counter())
    key(window, "F4")
    table = panel(window, "Statistics").table
    filter_by(table, "cases created")
    click_row(table, 0)
    from_submenu(table, "By the calendar", "Weekday")
    card = window.findChild(BreakdownPanel).card
    assert values(card) == {"Mon": 3, "Tue": 2}
    window.document.edit("Start later", lambda model: replace(model, start="2024-01-04T00:00"))
    settle(window).rush()
    assert values(card) == {"Thu": 3, "Fri": 2}


def test_the_menu_breaks_down_a_model_that_has_not_run(window):
    load(window, counter())
    choose(window, "Run", "Break down by the calendar")
    assert values(window.findChild(BreakdownPanel).card) == {"09:00": 20, "10:00": None, "11:00": 15}


def test_a_breakdown_that_cannot_be_made_says_why_and_spares_the_others(window):
    pins = [{"figure": ["cases", "created"], "show": "bars", "over": over} for over in ("day", "month")]
    load(window, counter(11_000) | {"dashboards": [{"pins": pins}]})
    key(window, "F4")
    by_day, by_month = panel(window, "Dashboard").card_grid.cards
    assert values(by_month) == {"Jan 2024": 5}
    assert by_day.view.message == "The run has more than 10,000 days. Choose a longer period."


def test_a_breakdown_is_given_up_when_it_is_out_of_sight(window):
    runner = load(window, queue(0.001, 0.0005, 1e7))
    key(window, "F6")
    press_button(charts := panel(window, "Charts"), "breakdown:hour")
    wait_until(lambda: store_of(runner)._study)
    press_button(charts, "breakdown:none")
    wait_until(lambda: not store_of(runner).is_busy)


def test_dragging_and_the_wheel_zoom_and_a_click_still_goes_to_the_moment(window):
    runner = load(window, clinic(7))
    key(window, "F4")
    content, times, _ = panel(window, "Charts").card_grid.cards
    view, week = content.view, (0, 7 * 1440)
    drag(view, view.point_of(1440).toPoint(), view.point_of(2880).toPoint())
    assert content.chart.span == times.chart.span == pytest.approx((1440, 2880), abs=60)
    assert runner.session.now.time == week[1]
    QTest.mouseClick(view, LEFT, PLAIN, view.point_of(2020).toPoint())
    assert settle(window).session.now.time == pytest.approx(2020, abs=10)
    press_button(content, "whole_run")
    assert content.chart.span == week

    def turn(notches):
        at, phase = view.point_of(3000), Qt.ScrollPhase.NoScrollPhase
        wheel = QWheelEvent(
            at, QPointF(), QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, PLAIN, phase, False
        )
        QApplication.sendEvent(view, wheel)

    turn(1)
    assert content.chart.span == pytest.approx((1000, 7720))
    turn(-2)
    assert content.chart.span == week


def test_a_chart_is_exported_and_copied_at_slide_size(window, tmp_path, monkeypatch):
    load(window, counter())
    key(window, "F4")
    monkeypatch.setattr("modeler.ui.files.file_dialogs.choose_file_to_write", lambda *asked: tmp_path / f"c{asked[-1]}")
    card = panel(window, "Charts").card_grid.cards[0]
    for entry in ("Export as PNG", "Export as SVG", "Copy as an image"):
        from_menu(card, entry)
    image, drawing = QImage(str(tmp_path / "c.png")), ElementTree.parse(tmp_path / "c.svg").getroot()
    assert image.size().toTuple() == QGuiApplication.clipboard().image().size().toTuple() == (1920, 1080)
    assert drawing.get("viewBox") == "0 0 960 540"
    assert {"Cases: content", "Tue 00:00"} <= set(drawing.itertext())


def test_a_queue_in_open_hours_stands_beside_the_utilization(window):
    runner = load(window, clinic(7))
    key(window, "F4")
    doctor = runner.results().statistics["resources"]["Doctor"]
    assert list(panel(window, "Resources").lines())[1][1:3] == (doctor["utilization"], doctor["waiting_when_open"])
