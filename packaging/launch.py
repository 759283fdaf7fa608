#!/usr/bin/env python3
"""Sets up whatever is missing, then starts Process Modeler from this checkout.

    python3 packaging/launch.py [ARGUMENTS]         as `modeler [ARGUMENTS]`
    python3 packaging/launch.py test [ARGUMENTS]    as `pytest [ARGUMENTS]`

It needs only Python 3.11 or later. All that it makes is in `.venv` and beside the engine's sources.
"""

import hashlib
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Process Modeler needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

import compile_engine
import system_libraries

ROOT = compile_engine.ROOT
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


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
                say(f"  {line.strip()[:100]}")
    done.set()
    return "".join(lines[-25:]) or "It gave no reason." if process.returncode else None


def is_done(stamp: Path, value: str) -> bool:
    return stamp.is_file() and stamp.read_text() == value


def make_environment() -> None:
    stamp = ENVIRONMENT / "made"
    if is_done(stamp, str(ROOT)) and PYTHON.exists():
        return
    command = [sys.executable, "-m", "venv", *["--clear"] * stamp.exists(), ENVIRONMENT]
    failure = work("Making a Python environment in .venv", command)
    if failure and "ensurepip" in failure and system_libraries.install(["python3-venv"], say):
        failure = work("Making it again", command)
    if failure:
        sys.exit(failure)
    stamp.write_text(str(ROOT))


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


def install_system_libraries() -> None:
    stamp = ENVIRONMENT / "system-libraries"
    if sys.platform == "linux" and not stamp.exists() and system_libraries.provide(ENVIRONMENT, say):
        stamp.touch()


def compile_if_changed() -> None:
    if compile_engine.is_current():
        return
    compile_engine.remove_extensions()
    stamp, attempt = ENVIRONMENT / "not-compiled", f"{compile_engine.fingerprint()} {compile_engine.compiler()}"
    if is_done(stamp, attempt) or os.environ.get("MODELER_COMPILE") == "0":
        return
    title = "Compiling the engine, which takes a few minutes, once"
    if failure := work(
        title, [PYTHON, ROOT / "packaging" / "compile_engine.py"], ("Translating", "Compiling", "Running")
    ):
        say(f"{failure}\nThe engine could not be compiled, so it will run interpreted: the same results, far slower.")
        say(f"Install a C compiler and Python's headers, then delete {stamp} to try again.")
        stamp.write_text(attempt)


def main(arguments: list[str]) -> None:
    testing = arguments[:1] == ["test"]
    make_environment()
    install_libraries("compile,optimise,test" if testing else "compile,optimise")
    install_system_libraries()
    compile_if_changed()
    if testing:
        os.chdir(ROOT)
    # Without -P, a file in the current folder could stand in for a library.
    command = [str(PYTHON), "-P", "-m", *(["pytest", *arguments[1:]] if testing else ["modeler", *arguments])]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
