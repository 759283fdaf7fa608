import ast
from pathlib import Path

from importlinter.cli import lint_imports


def test_layers_import_only_downwards_and_only_the_window_imports_qt():
    assert lint_imports(str(Path(__file__).parents[1] / "pyproject.toml"), no_cache=True) == 0


def nodes_in(*packages):
    for path in sorted((Path(__file__).parents[1] / "modeler").rglob("*.py")):
        if not packages or any(package in path.parts for package in packages):
            yield from ((path, node) for node in ast.walk(ast.parse(path.read_text("utf-8"))))


def test_a_run_is_read_only_through_its_view():
    users = nodes_in("analysis", "cli", "debugger", "exchange", "ui")
    reaching = [(path, node.lineno) for path, node in users if getattr(node, "attr", "") in ("kernel", "context")]
    assert reaching == []


def test_every_public_class_has_a_docstring():
    classes = [(path, node) for path, node in nodes_in() if isinstance(node, ast.ClassDef) and node.name[0] != "_"]
    assert [(path.name, node.name) for path, node in classes if not ast.get_docstring(node)] == []
