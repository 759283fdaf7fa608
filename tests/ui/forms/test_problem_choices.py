from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from modeler.model.storage.reading import from_data
from modeler.ui.docks.problems import ProblemsPanel
from tests.model.test_changeover_checks import shop, step
from tests.ui.driving import LEFT
from tests.ui.running import wait_until


def test_each_choice_of_a_problem_has_its_own_button(window):
    window.document.load(from_data(shop(step("Operator", "M1"))))
    panel = window.findChild(ProblemsPanel)
    panel.check()
    wait_until(lambda: [button for button in panel.findChildren(QPushButton, "fix") if button.isVisible()])
    first, second = panel.findChildren(QPushButton, "fix")
    assert (first.text(), second.text()) == ('Set up "Operator"', 'Set up "M1"')
    QTest.mouseClick(second, LEFT)
    assert window.document.model.by_name["Mill"].setup.on == "M1"
