"""Two of the examples. `python -m tests.ui.rebuilding` builds them all."""

import pytest

from modeler.model.storage.reading import load
from modeler.ui.files.gallery import EXAMPLES
from tests.ui.rebuilding import meaning, rebuild


@pytest.mark.parametrize("name", ["job-shop", "loan-office"])
def test_an_example_can_be_built_from_an_empty_canvas(window, name):
    example = load(EXAMPLES / f"{name}.pflow")
    rebuild(window, example)
    assert meaning(window.document.model) == meaning(example)
