"""Text with numbers in it sorts as people expect."""

import pytest

from modeler.model.natural_order import natural_key


@pytest.mark.parametrize(
    "texts",
    [
        ["8", "9", "10", "11"],
        ["-10", "-2", "0", "1e-05", "0.25", "0.5", "2", "10"],
        ["Room 2", "room 3", "Room 10", "Room-1", "Room-2"],
        ["8:30", "9:05", "10:00"],
        ["", "3", "3a", "A", "a", "b"],
    ],
)
def test_numbers_sort_by_value_and_letters_without_case(texts: list[str]) -> None:
    assert sorted(texts[1::2] + texts[::2], key=natural_key) == texts
