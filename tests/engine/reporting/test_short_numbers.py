import pytest

from modeler.engine.reporting.short_numbers import format_above, shortened


@pytest.mark.parametrize(("number", "short"), [(162.086626403343, 162.087), (123456789.4, 123456789), (-0.5, -0.5)])
def test_a_label_keeps_six_digits_and_all_of_a_whole_number(number, short):
    assert shortened(number) == short


@pytest.mark.parametrize(("number", "text"), [(337.950456, "338"), (300.004321, "300.004"), (300.000001, "300.000001")])
def test_an_amount_is_never_rounded_down_to_its_limit(number, text):
    assert format_above(number, 300) == text
