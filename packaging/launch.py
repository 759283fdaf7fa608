#!/usr/bin/env python3
"""Sets up whatever is missing, then starts Process Modeler from this checkout.

    python3 packaging/launch.py [ARGUMENTS]         as `modeler [ARGUMENTS]`
    python3 packaging/launch.py test [ARGUMENTS]    as `pytest [ARGUMENTS]`
    python3 packaging/launch.py bundle              builds the standalone application in `dist`

It needs only Python 3.11 or later. All that it sets up is in `.venv` and beside the engine's sources.
"""

import hashlib
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from textwrap import shorten

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Process Modeler needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

import compile_engine
import system_libraries

ROOT = compile_engine.ROOT
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
TASKS = {"test": ["-P", "-m", "pytest"], "bundle": [str(ROOT / "packaging" / "bundle.py")]}
"""Python's arguments for each task, which is also the name of the extra that it needs."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def work(title: str, command: list[str | Path], shown: tuple[str, ...] = (), **variables: str) -> str | None:
    """Runs a step with a clock beside it. Returns its output if it fails. Lines that start with `shown` are shown."""
    say(f"{title} ...")
    started, lines, done = time.monotonic(), [], threading.Event()

    def tick() -> None:
        while not done.wait(1):
            print(f"  {time.monotonic() - started:.0f} s", end="\r", file=sys.stderr, flush=True)

    if sys.stderr.isatty():
        threading.Thread(target=tick, daemon=True).start()
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | variables, errors="replace", **pipes) as process:
        for line in process.stdout or ():
            lines.append(line)
            if line.startswith(shown):
                say(f"  {shorten(line, 76)}")
    done.set()
    return "".join(lines[-25:]) or "It gave no reason." if process.returncode else None


def is_done(stamp: Path, value: str) -> bool:
    return stamp.is_file() and stamp.read_text() == value


def make_environment() -> None:
    # An environment cannot be moved, and the engine is compiled for one version of Python.
    stamp, wanted = ENVIRONMENT / "made", f"{ROOT} {sys.implementation.cache_tag}"
    if is_done(stamp, wanted) and PYTHON.exists():
        return
    command = [sys.executable, "-m", "venv", *["--clear"] * stamp.exists(), ENVIRONMENT]
    failure = work("Making a Python environment in .venv", command)
    if failure and "ensurepip" in failure and system_libraries.provide_venv(say):
        failure = work("Making it again", command)
    if failure:
        sys.exit(failure)
    stamp.write_text(wanted)


def install_libraries(extras: str) -> None:
    constraints = ROOT / "packaging" / "constraints.txt"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + constraints.read_bytes()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extras}"
    if is_done(stamp, wanted):
        return
    command = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-c", constraints, "-e", f".[{extras}]"]
    if failure := work("Installing the libraries", command, ("Installing collected",), MODELER_COMPILE="0"):
        sys.exit(failure)
    stamp.write_text(wanted)
    (ENVIRONMENT / "system-libraries").unlink(missing_ok=True)  # Another version of Qt may need others.


def install_system_libraries() -> None:
    """It looks until nothing is missing, but tries to install only once, since a failure can take minutes."""
    stamp = ENVIRONMENT / "system-libraries"
    if sys.platform == "linux" and not is_done(stamp, "complete"):
        is_complete = system_libraries.provide(ENVIRONMENT, say, may_try=not stamp.exists())
        stamp.write_text("complete" if is_complete else "tried")


def compile_if_changed() -> None:
    if compile_engine.is_current():
        return
    compile_engine.remove_extensions()
    compiler = compile_engine.compiler()
    stamp, attempt = ENVIRONMENT / "not-compiled", f"{compile_engine.fingerprint()} {compiler}"
    if is_done(stamp, attempt) or os.environ.get("MODELER_COMPILE") == "0":
        return
    if compiler is None and sys.platform != "win32":  # There only the build itself can find it.
        failure, advice = "There is no C compiler.", "Once you install one, the next start will use it."
    else:
        command = [PYTHON, ROOT / "packaging" / "compile_engine.py"]
        stages = ("Translating", "Compiling", "Running")
        failure = work("Compiling the engine, which takes a few minutes, once", command, stages)
        advice = f"Install a C compiler and Python's headers, then delete {stamp} to try again."
    if failure:
        say(f"{failure}\nThe engine will run interpreted: the same results, far slower.\n{advice}")
        stamp.write_text(attempt)


def main(arguments: list[str]) -> None:
    task = arguments[0] if arguments and arguments[0] in TASKS else None
    make_environment()
    install_libraries(f"compile,optimise,film,{task}" if task else "compile,optimise,film")
    install_system_libraries()
    compile_if_changed()
    if task:
        os.chdir(ROOT)
    # Without -P, a file in the current folder could stand in for a library.
    command = [str(PYTHON), *([*TASKS[task], *arguments[1:]] if task else ["-P", "-m", "modeler", *arguments])]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
