import shutil
import sys

import launch
import pytest
import system_libraries


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libEGL.so.1", "libegl1"),
        ("libX11-xcb.so.1", "libx11-xcb1"),
        ("libdbus-1.so.3", "libdbus-1-3"),
        ("libglib-2.0.so.0", "libglib2.0-0"),
        ("libxcb-render-util.so.0", "libxcb-render-util0"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ],
)
def test_debian_names(library, package):
    assert system_libraries.package_of(library, "apt-get") == package


class Machine:
    """Its PATH holds only stand-ins, so nothing is really installed. It lacks two libraries at first."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.said, self._monkeypatch = folder, [], monkeypatch
        for program in ("env", "true"):
            (folder / program).symlink_to(shutil.which(program))
        (folder / "font.ttf").touch()
        monkeypatch.setenv("PATH", str(folder))
        monkeypatch.setattr(system_libraries, "_FONT_FOLDER", folder)
        monkeypatch.setattr(launch, "ENVIRONMENT", folder)
        monkeypatch.setattr(launch, "say", self.said.append)
        monkeypatch.setattr("sys.platform", "linux")
        listing = r"\tlibSM.so.6 => not found\n\tlibc.so.6 => /lib/libc.so.6 (0x1)\n\tlibxcb-cursor.so.0 => not found\n"
        self.has("ldd", f"[ -f '{folder}/installed' ] || printf '{listing}'")
        self.is_used_by(0)

    def has(self, program, script):
        (self.folder / program).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / program).chmod(0o755)

    def has_manager(self, name, on_install=None):
        install = on_install or f": > '{self.folder}/installed'"
        self.has(
            name, f"""echo "$DEBIAN_FRONTEND $*" >> '{self.folder}/calls'; [ "$1" = install ] || exit 1; {install}"""
        )

    def is_used_by(self, user):
        self._monkeypatch.setattr("os.geteuid", lambda: user)

    def start(self):
        """What the package manager was asked."""
        self.said.clear()
        (self.folder / "calls").write_text("")
        launch.install_system_libraries()
        return (self.folder / "calls").read_text().splitlines()


@pytest.fixture
def machine(tmp_path, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("The stand-ins are shell scripts.")
    return Machine(tmp_path, monkeypatch)


@pytest.mark.parametrize("user", [0, 1000], ids=["as root", "by sudo"])
def test_what_is_missing_is_installed_once_even_if_the_update_fails(machine, user):
    machine.is_used_by(user)
    machine.has("sudo", '[ "$1" = -n ] && shift && exec "$@"')
    machine.has_manager("apt-get")
    assert machine.start() == ["noninteractive update", "noninteractive install -y libsm6 libxcb-cursor0"]
    assert (machine.start(), machine.said) == ([], [])


@pytest.mark.parametrize(("manager", "fonts"), [("dnf", "dejavu-sans-fonts"), ("zypper", "dejavu-fonts")])
def test_other_managers_are_asked_by_the_library_and_for_fonts_too(machine, manager, fonts):
    machine.has_manager(manager)
    (machine.folder / "font.ttf").unlink()
    assert machine.start() == [f"noninteractive install -y libSM.so.6()(64bit) libxcb-cursor.so.0()(64bit) {fonts}"]


@pytest.mark.parametrize("has_sudo", [False, True], ids=["without sudo", "with a password"])
def test_a_user_who_may_not_install_is_given_the_command(machine, has_sudo):
    machine.is_used_by(1000)
    machine.has_manager("apt-get")
    if has_sudo:
        machine.has("sudo", "echo 'a password is required' >&2; exit 1")
    assert machine.start() == []
    assert machine.said[-1] == "  sudo apt-get update && sudo apt-get install -y libsm6 libxcb-cursor0"
    (machine.folder / "installed").touch()
    assert (machine.start(), machine.said) == ([], [])


def test_a_failure_gives_its_reason_and_does_not_hold_up_each_start(machine):
    machine.has_manager("apt-get", "echo 'E: Could not get lock' >&2; exit 100")
    assert len(machine.start()) == 2
    assert "E: Could not get lock" in machine.said
    assert machine.start() == []
    assert machine.said[-1] == "  apt-get update && apt-get install -y libsm6 libxcb-cursor0"


@pytest.mark.parametrize("has_manager", [False, True], ids=["unknown system", "wrong packages"])
def test_libraries_that_stay_missing_are_named(machine, has_manager):
    if has_manager:
        machine.has_manager("apt-get", "true")
    machine.start()
    assert machine.said[-1] == "The window needs these system libraries: libSM.so.6 libxcb-cursor.so.0"


def test_venv_is_installed_for_the_python_in_use(machine):
    machine.has_manager("apt-get")
    assert system_libraries.provide_venv(machine.said.append)
    assert f"install -y python3.{sys.version_info.minor}-venv" in (machine.folder / "calls").read_text()
