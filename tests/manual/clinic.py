"""Does what docs/clinic.md says, with mouse and keyboard: from an empty canvas to the slides."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QToolButton

from modeler.ui.canvas import Canvas
from modeler.ui.docks.palette import Palette
from modeler.ui.exchange.report_dialog import ReportDialog
from modeler.ui.experiments.compare_page import ComparePage
from modeler.ui.panels.charts import ChartsPanel
from modeler.ui.scenarios import Changes, ScenarioPicker
from tests.manual.views import without_palette
from tests.ui import filling
from tests.ui.driving import LEFT, PLAIN, at, click, connect, drag, move, press, press_pad, type_text
from tests.ui.exchange.test_exchange import in_dialogs
from tests.ui.filling import fill, pick, quick
from tests.ui.running import key, wait_until


def drop(window, title, place):
    """Drags from the palette, and leaves the focus where the window puts it."""
    tile, canvas = window.part(Palette).tiles[title], window.part(Canvas)
    drag(tile, tile.rect().center(), tile.mapFromGlobal(canvas.mapToGlobal(at(window, place))))


def enter(*values):
    """Types values into one field after another."""
    for value in values[:-1]:
        type_text(value, enter=False)
        press("Tab")
    type_text(values[-1])


def activate(window):
    window.activateWindow()
    wait_until(window.isActiveWindow)


def from_menu_of(widget, text, point=None):
    """Clicks a widget, and then the entry of its menu that starts with the text."""
    QTest.mouseClick(widget, LEFT, PLAIN, point or widget.rect().center())
    menu = QApplication.activePopupWidget()
    entry = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(entry).center())


def describe_the_run(window, length, replications):
    QTest.mouseClick(filling.field(quick(window), "name"), LEFT)
    enter("Outpatient clinic", "patient", "", "$", length, "", str(replications))


def book_the_appointments(window, shoot):
    drop(window, "Source", (60, 200))
    type_text("Appointments")
    pick(quick(window), "kind", "By appointment")
    fill(quick(window), "appointments.per_slot", 2)
    press("Tab")
    enter("uniform(-5, 5)", "10%")
    filling.press(quick(window), "appointments.schedule:open")
    form = filling.dialog()
    type_text("Sessions")
    week = filling.field(form, "weekly:grid")
    drag(week, week.area(0, 720, 750).center().toPoint(), week.area(4, 750, 780).center().toPoint())
    shoot("clinic-sessions", form)
    filling.close(form)


def draw_the_visit(window):
    def append(name, duration):
        press_pad(window, "Append Activity")
        enter(name, duration)

    append("Reception", "lognormal(3, 1) min")
    drop(window, "Enter zone", "Reception")
    type_text("Take a seat")
    append("See the nurse", "lognormal(6, 2)")
    append("See a doctor", "lognormal(11, 5)")
    pick(quick(window), "leaves_zone", "Zone")
    press_pad(window, "Append Decide")
    type_text("X-ray needed?")
    append("X-ray", "lognormal(13, 4)")
    append("Review", "lognormal(4, 1.5)")
    press_pad(window, "Append Sink")
    type_text("Home")
    press("Ctrl+0")
    click(window, "Zone")
    enter("Waiting room", "12")
    connect(window, "X-ray needed?", "Home")
    fill(quick(window), "chance", 70)
    drop(window, "Source", (60, 340))
    enter("Walk-ins", "exponential(60)")
    pick(quick(window), "schedule", "Sessions")
    connect(window, "Walk-ins", "Reception")


def add_staff(window, step, name, units, wage, shifts):
    drop(window, "People", step)
    enter(name, *units)
    fill(quick(window), "wage", wage)
    is_new = shifts not in window.document.model.by_name
    pick(quick(window), "schedule", "+ New" if is_new else shifts)
    if is_new:
        form = filling.dialog()
        type_text(shifts)
        filling.close(form)
    pick(quick(window), "at_shift_end", "Stay until the last patient has gone")


def pin_the_waits(window, shoot):
    key(window, "F4")
    click(window, "See a doctor")
    charts = window.findChild(ChartsPanel)
    for period in ("hour", "weekday"):
        filling.press(charts, f"breakdown:{period}")
        if period == "hour":
            pick(charts, "breakdown:measure", "90th")
            wait_until(lambda: all(card.chart for card in charts.card_grid.cards))
            shoot("clinic-waits", without_palette(window))
        from_menu_of(charts.card_grid.cards[0].findChild(QToolButton, "card_menu"), "Pin to the dashboard")
        activate(window)


def new_scenario(window, name):
    with in_dialogs((QDialog, lambda _: (filling.dialog(), type_text(name)))):
        from_menu_of(window.part(ScenarioPicker).button, "New scenario")
    activate(window)


def lead_elsewhere(window, source, old, new):
    [flow] = (flow for flow in window.document.model.flows_from[source] if flow.to == old)
    click(window, flow.label)
    move(window, window.part(Canvas).page.routes[flow.id][-1], new)


def draw_the_scenarios(window):
    for name, resource, units in (("Third doctor", "Doctor", 3), ("Second nurse", "Nurse", 2)):
        new_scenario(window, name)
        click(window, resource)
        fill(quick(window), "units", units)
    new_scenario(window, "X-ray before the visit")
    click(window, "Review")
    press("Del")
    lead_elsewhere(window, "Reception", "Take a seat", "X-ray needed?")
    lead_elsewhere(window, "X-ray", "Home", "Take a seat")
    lead_elsewhere(window, "X-ray needed?", "Home", "Take a seat")
    lead_elsewhere(window, "See a doctor", "X-ray needed?", "Home")
    press("Ctrl+L")
    filling.press(window.part(Changes), "scenario_compare")
    wait_until(lambda: (page := window.findChild(ComparePage)) and page.findings and not page.is_running)


def export_the_slides(window, path, shoot):
    def compose(dialog):
        QTest.mouseClick(dialog.summary.viewport(), LEFT)
        QTest.keyClicks(dialog.summary, "Book X-rays before the visit.")
        shoot("clinic-report", dialog)
        filling.press(dialog, "export")

    bar = window.menuBar()
    with in_dialogs((ReportDialog, compose), (QFileDialog, lambda _: (filling.dialog(), type_text(str(path))))):
        from_menu_of(bar, "Report", bar.actionGeometry(bar.actions()[0]).center())
    wait_until(path.exists)


def follow(window, shoot, slides, length="4 weeks", replications=10):
    describe_the_run(window, length, replications)
    book_the_appointments(window, shoot)
    draw_the_visit(window)
    add_staff(window, "Reception", "Clerk", [], 22, "Sessions")
    add_staff(window, "See the nurse", "Nurse", [], 38, "Clinic day")
    add_staff(window, "See a doctor", "Doctor", ["2"], 110, "Clinic day")
    add_staff(window, "X-ray", "Radiographer", [], 45, "Clinic day")
    move(window, "Doctor", "Review")
    click(window, "Review")
    pick(quick(window), "resources[1].resource", "The same Doctor as at See a doctor")
    shoot("clinic-model", without_palette(window))
    pin_the_waits(window, shoot)
    draw_the_scenarios(window)
    tabs = window.findChild(ComparePage).tabs.tabBar()
    QTest.mouseClick(tabs, LEFT, PLAIN, tabs.tabRect(0).center())
    shoot("clinic-compared", window)
    export_the_slides(window, slides, shoot)
