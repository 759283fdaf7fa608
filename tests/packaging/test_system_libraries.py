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


def test_a_user_who_may_not_install_is_given_the_command(monkeypatch, tmp_path):
    monkeypatch.setattr("os.geteuid", lambda: 1000, raising=False)
    monkeypatch.setattr("shutil.which", lambda name: name == "apt-get")
    monkeypatch.setattr(system_libraries, "missing_libraries", lambda _: ["libSM.so.6", "libxcb-cursor.so.0"])
    said = []
    assert not system_libraries.provide(tmp_path, said.append)
    assert "sudo apt-get update && sudo apt-get install -y libsm6 libxcb-cursor0" in said[-1]
