from pathlib import Path

from importlinter.cli import lint_imports


def test_layers_import_only_downwards_and_only_the_window_imports_qt():
    assert lint_imports(str(Path(__file__).parents[1] / "pyproject.toml"), no_cache=True) == 0
