"""Finds the system's C compiler and Python's headers, and builds extension modules with Zig's compiler instead."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any

FETCHED_HEADERS = Path(__file__).resolve().parent.parent / ".venv" / "headers"
"""Where the launcher unpacks Python's headers, if the system lacks them."""

_MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}
_FLAGS = ["-shared", "-O2", "-g0", "-s", "-fwrapv", "-fno-strict-aliasing", "-fvisibility=hidden", "-DNDEBUG"]


def system_compiler() -> str | None:
    """Where the C compiler that Python names is, if it works. On Windows Python names none."""
    command = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "")
    if sys.platform == "win32" or not command or not (path := shutil.which(command[0])):
        return None
    # Without the developer tools, macOS has a stand-in that would open a dialog.
    if sys.platform == "darwin" and subprocess.run(["xcode-select", "-p"], capture_output=True).returncode:
        return None
    trial = subprocess.run([*command, "-E", "-"], input=b"#include <stdio.h>", capture_output=True)
    return None if trial.returncode else path


def is_gcc() -> bool:
    path = system_compiler()
    return path is not None and b"Free Software" in subprocess.run([path, "--version"], capture_output=True).stdout


def headers() -> Path | None:
    """The folder of Python.h."""
    fetched = FETCHED_HEADERS / "usr" / "include" / f"python{sysconfig.get_python_version()}"
    return next((each for each in (Path(sysconfig.get_path("include")), fetched) if (each / "Python.h").exists()), None)


def header_flags() -> list[str]:
    """Debian's pyconfig.h includes another, by its path from the folder above."""
    return [f"-I{folder}", "-idirafter", str(folder.parent)] if (folder := headers()) else []


def build_with_zig(modules: list[Any], tree: Path, flags: list[str], windows_python: Path | None) -> None:
    """Builds setuptools' `Extension`s into their places in `tree`: for this Python, or for that one for Windows."""
    if not (package := find_spec("ziglang")) or not package.origin:
        sys.exit("There is no C compiler. Install one, or the ziglang package.")
    suffix, target = _for_windows(windows_python, "x86_64") if windows_python else _for_this_python()
    # A cache of its own, which is gone afterwards: each build would leave another engine in the user's.
    environment = os.environ | dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), str(tree / "cache"))
    command = [Path(package.origin).with_name("zig"), "cc", *_FLAGS, *flags]

    def build(module: Any) -> None:
        output = tree / (module.name.replace(".", "/") + suffix)
        included = [f"-I{folder}" for folder in module.include_dirs]
        subprocess.run([*command, *included, *module.sources, *target, "-o", output], env=environment, check=True)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(build, modules))


def _for_this_python() -> tuple[str, list[str]]:
    """The suffix of an extension module, and the compiler's arguments for its system."""
    if sys.platform == "win32":  # The processor may be emulating another.
        return _for_windows(Path(sys.base_prefix), _MACHINES.get(sysconfig.get_platform()[4:], "x86"))
    machine = _MACHINES.get(platform.machine(), platform.machine())
    if sys.platform == "darwin":
        system = ["-target", f"{machine}-macos", "-undefined", "dynamic_lookup"]
    else:
        system = ["-target", f"{machine}-linux-{'gnu' if platform.libc_ver()[0] == 'glibc' else 'musl'}", "-fPIC"]
    return sysconfig.get_config_var("EXT_SUFFIX"), [*system, *header_flags()]


def _for_windows(python: Path, machine: str) -> tuple[str, list[str]]:
    version = sysconfig.get_config_var("py_version_nodot")
    system = {"x86_64": "win_amd64", "aarch64": "win_arm64", "x86": "win32"}[machine]
    arguments = ["-target", f"{machine}-windows-gnu", f"-I{python / 'include'}", f"{python}/libs/python{version}.lib"]
    return f".cp{version}-{system}.pyd", arguments + ["-DMS_WIN64"] * (machine != "x86")
