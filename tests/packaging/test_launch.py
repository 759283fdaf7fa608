import json
import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import build_progress
import c_compilers
import compile_engine
import launch
import pytest
import system_libraries

from modeler.ui.run.engine_status import PROGRESS_VARIABLE

EXTRAS = '[project.optional-dependencies]\ncompile = ["mypy"]\nc-compiler = ["ziglang"]\n'


class Checkout:
    """A pretended checkout. `steps` has each command that would have run, by the first word of its title."""

    def __init__(self, root):
        self.root, self.engine = root, root / "modeler" / "engine"
        self.source, self.extension = self.engine / "core" / "kernel.py", self.engine / "kernel.so"
        for file in (self.source, root / "packaging" / "constraints.txt", root / ".venv" / "python"):
            file.parent.mkdir(parents=True)
            file.touch()
        (root / "pyproject.toml").write_text(EXTRAS)
        self.steps, self.failures, self.command = {}, {}, None

    def work(self, title, command, *_, **__):
        step = title.split()[0]
        self.steps[step] = command
        if step == "Compiling" and step not in self.failures:
            self.extension.touch()
            compile_engine.STAMP.write_text(compile_engine.fingerprint())
        return self.failures.get(step)

    def start_in_background(self, command, **_):
        self.steps["Background"] = command

    def hand_over(self, command):
        self.command = command[1:]
        raise SystemExit(0)

    def start(self, *arguments):
        self.steps, self.command = {}, None
        with pytest.raises(SystemExit) as end:
            launch.main(list(arguments))
        self.status = end.value.code
        return list(self.steps)

    def progress(self):
        return json.loads((self.root / ".venv" / "progress").read_bytes())


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    made = Checkout(tmp_path / "Zoë's Modèler")
    environment = made.root / ".venv"
    stand_ins = {
        compile_engine: {"ENGINE": made.engine, "STAMP": made.engine / "native.stamp"}
        | {"extensions": lambda: list(made.engine.glob("*.so"))},
        c_compilers: {"system_compiler": lambda: "cc", "is_gcc": lambda: False, "headers": lambda: Path("include")},
        launch: {"ROOT": made.root, "ENVIRONMENT": environment, "PYTHON": environment / "python"}
        | {"work": made.work, "install_system_libraries": lambda: None},
        subprocess: {"Popen": made.start_in_background, "call": made.hand_over},
        os: {"execv": lambda _, command: made.hand_over(command), "environ": {}},
    }
    for module, names in stand_ins.items():
        for name, value in names.items():
            monkeypatch.setattr(module, name, value)
    monkeypatch.chdir(made.root)
    return made


def test_only_the_first_start_sets_up(checkout):
    assert checkout.start("self-test") == ["Making", "Installing", "Fetching", "Compiling"]
    assert checkout.start() == checkout.start("run", "test") == []
    assert checkout.command == ["-P", "-m", "modeler", "run", "test"]


@pytest.mark.parametrize("arguments", [[], ["open"], ["pyproject.toml"]], ids=["alone", "open", "a file"])
def test_the_window_does_not_wait_for_the_engine(checkout, arguments):
    assert checkout.start(*arguments) == ["Making", "Installing", "Background"]
    assert checkout.command == ["-P", "-m", "modeler", *arguments]
    assert json.loads(Path(os.environ[PROGRESS_VARIABLE]).read_bytes()) == {"stage": "Fetching the compiler", "done": 0}
    assert checkout.start(*checkout.steps["Background"][2:]) == ["Fetching", "Compiling"]
    assert (checkout.status, checkout.command, checkout.start()) == (0, None, [])


def test_a_task_waits_for_the_engine_and_installs_its_own_pinned_tools_once(checkout):
    assert checkout.start("test", "-q") == ["Making", "Installing", "Fetching", "Compiling"]
    assert Path("packaging", "constraints.txt") in checkout.steps["Installing"]
    assert checkout.command == ["-P", "-m", "pytest", "-q"]
    assert checkout.start("bundle") == ["Installing"]
    assert checkout.start("test") == checkout.start() == []


def test_each_task_has_its_script():
    scripts = [arguments[0] for _, arguments in launch.TASKS.values() if arguments[0].endswith(".py")]
    assert scripts and [script for script in scripts if not (launch.ROOT / script).is_file()] == []


def test_what_has_changed_is_done_again(checkout, monkeypatch):
    checkout.start("compile")
    checkout.source.write_text("changed = True")
    assert checkout.start("compile") == ["Fetching", "Compiling"]
    (checkout.root / "pyproject.toml").write_text(EXTRAS + "# changed")
    assert checkout.start() == ["Installing"]
    shutil.copy(checkout.source, checkout.source.with_name("simulation.py"))
    assert checkout.start() == []
    monkeypatch.setattr("sys.implementation.cache_tag", "cpython-399")
    assert checkout.start()[0] == "Making"


def test_a_failed_build_leaves_no_stale_engine_and_is_not_repeated(checkout, capsys):
    checkout.start("compile")
    checkout.source.write_text("changed = True")
    checkout.failures["Compiling"] = "Python.h: No such file"
    assert (checkout.start("compile"), checkout.status) == (["Fetching", "Compiling"], 1)
    assert "Python.h" in capsys.readouterr().err and "Python.h" in checkout.progress()["failure"]
    assert not checkout.extension.exists()
    assert checkout.start() == []


def test_a_failed_download_is_tried_again_at_the_next_start(checkout):
    checkout.failures["Fetching"] = "No network"
    assert checkout.start("run")[-1] == "Fetching"
    assert checkout.command == ["-P", "-m", "modeler", "run"]
    checkout.failures.clear()
    assert checkout.start("run") == ["Fetching", "Compiling"]


@pytest.mark.parametrize("compiler", ["cc", None])
def test_a_compiler_is_fetched_only_where_there_is_none(checkout, monkeypatch, compiler):
    monkeypatch.setattr(c_compilers, "system_compiler", lambda: compiler)
    assert checkout.start("compile")[-1] == "Compiling"
    assert ("ziglang" in checkout.steps["Fetching"]) == (compiler is None)


def test_headers_that_cannot_be_had_are_named(checkout, monkeypatch):
    monkeypatch.setattr(c_compilers, "headers", lambda: None)
    monkeypatch.setattr(system_libraries, "fetch_headers", lambda _: False)
    assert checkout.start("compile") == ["Making", "Installing"]
    assert "python3-dev" in checkout.progress()["failure"]


def test_compiling_can_be_turned_off(checkout):
    os.environ["MODELER_COMPILE"] = "0"
    assert checkout.start() == ["Making", "Installing"]


def test_python_finds_a_checkout_whose_name_has_accents(checkout, monkeypatch):
    libraries = checkout.root / ".venv" / "Lib" / "site-packages"
    libraries.mkdir(parents=True)
    (libraries / "_editable_impl_process_modeler.pth").write_text(str(checkout.root), encoding="utf-8")
    checkout.start()
    assert (libraries / "_editable_impl_process_modeler.pth").read_bytes().isascii()
    monkeypatch.setattr(sys, "path", [])
    site.addsitedir(str(libraries))
    assert str(checkout.root) in sys.path


def test_two_starts_take_turns(checkout):
    with (checkout.root / ".venv" / "lock").open("ab") as other:
        with launch.taking_turns():
            assert not launch._try_lock(other.fileno())
        assert launch._try_lock(other.fileno())


def test_a_failed_step_gives_the_end_of_its_output_with_its_accents():
    assert launch.work("Trying", [sys.executable, "-c", r"raise SystemExit('No \u0141\xf3d\u017a')"]) == "No Łódź\n"


def test_the_compiler_is_not_found_off_the_path(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CC", "gcc")
    assert (c_compilers.system_compiler(), c_compilers.is_gcc()) == (None, False)


def test_progress_follows_the_stages_and_never_overtakes_one(tmp_path, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(build_progress.time, "monotonic", lambda: clock[0])
    progress = build_progress.BuildProgress(tmp_path / "progress", {"First": 10, "Second": 30})
    clock[0] = 5
    assert 0 < progress.state()["done"] < 0.125
    clock[0] = 1000
    progress.hear("a warning\n")
    assert progress.state() == {"stage": "First", "done": 0.25}
    progress.hear("Second\n")
    clock[0] = 2000
    assert progress.state() == {"stage": "Second", "done": 0.99}
