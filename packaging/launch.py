#!/usr/bin/env python3
"""Sets up whatever is missing, then starts Process Modeler from this checkout.

    python3 packaging/launch.py [ARGUMENTS]         as `modeler [ARGUMENTS]`
    python3 packaging/launch.py test [ARGUMENTS]    as `pytest [ARGUMENTS]`
    python3 packaging/launch.py compile             only sets up
    python3 packaging/launch.py bundle              builds the application for this Linux or macOS, in `dist`
    python3 packaging/launch.py windows             on Linux, builds the application and the wheel for Windows
    python3 packaging/launch.py wine                on Linux, builds those and checks them under wine

It needs only Python 3.11 or later. All that it sets up is in `.venv` and beside the engine's sources. The window opens
while the engine is being compiled; all else waits for that.
"""

import hashlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from textwrap import shorten

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Process Modeler needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

import tomllib

import build_progress
import c_compilers
import compile_engine
import system_libraries

ROOT = compile_engine.ROOT
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
TASKS = {
    "test": ("compile,test", ["-P", "-m", "pytest"]),
    "bundle": ("bundle", ["packaging/bundle.py"]),
    "windows": ("c-compiler,compile,windows", ["packaging/windows/build.py"]),
    "wine": ("c-compiler,compile,windows", ["packaging/windows/check.py"]),
}
"""The extras that each task needs, and Python's arguments for it. Tasks get the versions in constraints.txt."""

_PIP = ["-m", "pip", "install", "--disable-pip-version-check"]
_FETCHING = "Fetching the compiler"


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def work(title: str, command: list[str | Path], hear: Callable[[str], object] = bool, **variables: str) -> str | None:
    """Runs a step with a clock beside it, and passes each line of its output to `hear`. Returns the end if it fails."""
    say(f"{title} ...")
    started, lines, done = time.monotonic(), [], threading.Event()

    def tick() -> None:
        while not done.wait(1):
            print(f"  {time.monotonic() - started:.0f} s", end="\r", file=sys.stderr, flush=True)

    if sys.stderr.isatty():
        threading.Thread(target=tick, daemon=True).start()
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | variables
    with subprocess.Popen(command, cwd=ROOT, env=environment, encoding="utf-8", errors="replace", **pipes) as process:
        for line in process.stdout or ():
            lines.append(line)
            hear(line)
    done.set()
    return "".join(lines[-25:]) or "It gave no reason." if process.returncode else None


def show(line: str, *beginnings: str) -> None:
    if line.startswith(beginnings):
        say(f"  {shorten(line, 76)}")


def is_done(stamp: Path, value: str) -> bool:
    return stamp.is_file() and stamp.read_bytes() == os.fsencode(value)


def mark_done(stamp: Path, value: str) -> None:
    stamp.write_bytes(os.fsencode(value))


@contextmanager
def taking_turns() -> Iterator[None]:
    """Waits until no other launcher is installing or compiling. The system frees the lock however its holder ends."""
    with (ENVIRONMENT / "lock").open("ab") as file:
        if not _try_lock(file.fileno()):
            say("Waiting for another start, which is setting up ...")
            while not _try_lock(file.fileno()):
                time.sleep(0.2)
        yield


def _try_lock(descriptor: int) -> bool:
    with suppress(BlockingIOError, PermissionError):
        if os.name == "nt":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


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
    mark_done(stamp, wanted)


def install_libraries(task: str | None) -> None:
    extras, constraints = "optimise,film" + (f",{TASKS[task][0]}" if task else ""), Path("packaging", "constraints.txt")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + (ROOT / constraints).read_bytes()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extras}"
    if is_done(stamp, wanted):
        return
    command = [PYTHON, *_PIP, *(["-c", constraints] if task else []), "-e", f".[{extras}]"]
    with taking_turns():
        try:
            failure = work("Installing the libraries", command, lambda x: show(x, "Installing c"), MODELER_COMPILE="0")
        finally:
            name_checkout_in_ascii()
    if failure:
        sys.exit(failure)
    for each in (stamp, ENVIRONMENT / "installed-optimise,film"):
        mark_done(each, wanted)
    (ENVIRONMENT / "system-libraries").unlink(missing_ok=True)  # Another version of Qt may need others.


def name_checkout_in_ascii() -> None:
    """Makes the .pth file's path relative. It is in UTF-8, but Python 3.11 reads it in the system's encoding."""
    for pattern in ("Lib/site-packages", "lib/python*/site-packages"):
        for file in ENVIRONMENT.glob(f"{pattern}/*process_modeler.pth"):
            file.write_text(os.path.relpath(ROOT, file.parent) + "\n", encoding="ascii")


def install_system_libraries() -> None:
    """It looks until nothing is missing, but tries to install only once, since a failure can take minutes."""
    stamp = ENVIRONMENT / "system-libraries"
    if sys.platform == "linux" and not is_done(stamp, "complete"):
        is_complete = system_libraries.provide(ENVIRONMENT, say, may_try=not stamp.exists())
        mark_done(stamp, "complete" if is_complete else "tried")


def _attempt() -> str:
    """What a failure to compile depends on. It is not tried again until this changes."""
    return f"{compile_engine.fingerprint()} {c_compilers.system_compiler()} {c_compilers.headers()}"


def needs_compiling() -> bool:
    """Also removes a stale engine."""
    if compile_engine.is_current():
        return False
    if compile_engine.extensions():
        with taking_turns():
            if compile_engine.is_current():
                return False
            try:
                compile_engine.remove_extensions()
            except PermissionError:
                sys.exit("The engine has changed, and Process Modeler is using the old one. Close it and start again.")
    return os.environ.get("MODELER_COMPILE") != "0" and not is_done(ENVIRONMENT / "not-compiled", _attempt())


def compile_now() -> None:
    with taking_turns():
        if compile_engine.is_current():
            return
        stages = {_FETCHING: 15, compile_engine.TRANSLATING: 30, compile_engine.COMPILING: 90}
        if c_compilers.is_gcc():
            stages |= {compile_engine.TRAINING: 20, compile_engine.OPTIMISING: 90}
        with build_progress.BuildProgress(ENVIRONMENT / "progress", stages) as progress:
            failure = _fetch_compiler() or _compile(lambda line: (progress.hear(line), show(line, *stages)))
        if failure:
            say(f"{failure}\nThe engine will run interpreted: the same results, far slower.")
            build_progress.write(ENVIRONMENT / "progress", failure=failure)


def _fetch_compiler() -> str | None:
    """Installs mypyc, and what the system lacks for compiling C. After a failure, the next start tries again."""
    if not c_compilers.headers() and not system_libraries.fetch_headers(c_compilers.FETCHED_HEADERS):
        return "Python's C headers are missing. Install the system's python3-dev or python3-devel package."
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    packages = extras["compile"] + ([] if c_compilers.system_compiler() else extras["c-compiler"])
    return work(_FETCHING, [PYTHON, *_PIP, *packages])


def _compile(hear: Callable[[str], object]) -> str | None:
    stamp, command = ENVIRONMENT / "not-compiled", [PYTHON, ROOT / "packaging" / "compile_engine.py"]
    if failure := work("Compiling the engine, which takes a few minutes, once", command, hear):
        mark_done(stamp, _attempt())
    return failure and f"{failure}\nDelete {stamp} to try again."


def compile_in_background() -> None:
    """Starts a launcher that only compiles, at a low priority. It goes on if the window is closed."""
    say("Compiling the engine in the background. The status bar shows how far it is.")
    build_progress.write(ENVIRONMENT / "progress", stage=_FETCHING, done=0)
    os.environ[build_progress.VARIABLE] = str(ENVIRONMENT / "progress")
    command = [sys.executable, ROOT / "packaging" / "launch.py", "compile"]
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    if os.name == "nt":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        subprocess.Popen(command, creationflags=flags, **quiet)
    else:
        subprocess.Popen(command, start_new_session=True, preexec_fn=lambda: os.nice(5), **quiet)


def opens_window(arguments: list[str]) -> bool:
    return not arguments or arguments[0] == "open" or Path(arguments[0]).is_file()


def main(arguments: list[str]) -> None:
    task = arguments[0] if arguments and arguments[0] in TASKS else None
    make_environment()
    install_libraries(task)
    install_system_libraries()
    if task != "windows" and needs_compiling():
        compile_in_background() if not task and arguments != ["compile"] and opens_window(arguments) else compile_now()
    if arguments == ["compile"]:
        sys.exit(not compile_engine.is_current())
    if task:
        os.chdir(ROOT)
    # Without -P, a file in the current folder could stand in for a library.
    command = [str(PYTHON), *([*TASKS[task][1], *arguments[1:]] if task else ["-P", "-m", "modeler", *arguments])]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
