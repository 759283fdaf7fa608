import pytest

from tests.ui.monkey import Monkey


@pytest.mark.qt_no_exception_capture
def test_random_use_raises_no_error_and_no_warning(window):
    monkey = Monkey(window, seed=1)
    assert monkey.run(steps=300) == []
    assert monkey.done.keys() >= {"drop", "drag", "menu", "control", "dialog"}


@pytest.mark.qt_no_exception_capture
def test_the_monkey_notices_an_error(window):
    window.document.changed.connect(lambda: 1 / 0)
    assert "ZeroDivisionError" in Monkey(window, seed=1).run(steps=5)[0]
