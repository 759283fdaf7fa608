import os
import shutil

import compile_engine
import launch
import pytest


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """The launcher on a pretended checkout. `steps` lists what it would have run, and `failure` is how they end."""
    engine = tmp_path / "modeler" / "engine"
    for folder in (engine / "core", tmp_path / "packaging", tmp_path / ".venv"):
        folder.mkdir(parents=True)
    for name in ("modeler/engine/core/kernel.py", "pyproject.toml", "packaging/constraints.txt", ".venv/python"):
        (tmp_path / name).touch()
    places = {"ENGINE": engine, "STAMP": engine / "native.stamp"}
    for name, value in (places | {"extensions": lambda: list(engine.glob("*.so")), "compiler": lambda: "cc"}).items():
        monkeypatch.setattr(compile_engine, name, value)

    class Checkout:
        root, source, extension = tmp_path, engine / "core" / "kernel.py", engine / "kernel.so"
        failure = None

        def __init__(self):
            self.steps = []

        def work(self, title, command, *_, **__):
            self.steps.append(title.split()[0])
            if title.startswith("Compiling") and not self.failure:
                self.extension.touch()
                compile_engine.STAMP.write_text(compile_engine.fingerprint())
            return self.failure

        def start(self, *arguments):
            self.steps = []
            launch.main(list(arguments))
            return self.steps

    made = Checkout()
    places = {"ROOT": tmp_path, "ENVIRONMENT": tmp_path / ".venv", "PYTHON": tmp_path / ".venv" / "python"}
    for name, value in (places | {"work": made.work, "install_system_libraries": lambda: None}).items():
        monkeypatch.setattr(launch, name, value)
    monkeypatch.setattr(os, "execv", lambda _, command: setattr(made, "command", command[1:]))
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.delenv("MODELER_COMPILE", raising=False)
    monkeypatch.chdir(tmp_path)
    return made


def test_only_the_first_start_sets_up(checkout):
    assert checkout.start() == ["Making", "Installing", "Compiling"]
    assert checkout.start("run", "test") == []
    assert checkout.command == ["-P", "-m", "modeler", "run", "test"]


def test_a_task_installs_its_own_tools_once(checkout):
    checkout.start()
    assert checkout.start("test", "-q") == ["Installing"]
    assert checkout.command == ["-P", "-m", "pytest", "-q"]
    assert checkout.start("bundle") == ["Installing"]
    assert checkout.start("test") == checkout.start() == []


def test_what_has_changed_is_done_again(checkout, monkeypatch):
    checkout.start()
    checkout.source.write_text("changed = True")
    assert checkout.start() == ["Compiling"]
    (checkout.root / "pyproject.toml").write_text("# changed")
    assert checkout.start() == ["Installing"]
    shutil.copy(checkout.source, checkout.source.with_name("simulation.py"))
    assert checkout.start() == []
    monkeypatch.setattr("sys.implementation.cache_tag", "cpython-399")
    assert checkout.start()[0] == "Making"


def test_a_failed_build_leaves_no_stale_engine_and_is_not_repeated(checkout, capsys):
    checkout.start()
    checkout.source.write_text("changed = True")
    checkout.failure = "Python.h: No such file"
    assert checkout.start() == ["Compiling"]
    assert "Python.h" in capsys.readouterr().err
    assert not checkout.extension.exists()
    assert checkout.start() == []


def test_it_starts_without_a_compiler_and_compiles_once_there_is_one(checkout, monkeypatch, capsys):
    with monkeypatch.context() as without:
        without.setattr(compile_engine, "compiler", lambda: None)
        assert checkout.start() == ["Making", "Installing"]
    assert "no C compiler" in capsys.readouterr().err
    assert checkout.start() == ["Compiling"]
