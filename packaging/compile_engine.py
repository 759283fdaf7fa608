"""Compiles the engine with mypyc: `python packaging/compile_engine.py [FOLDER [WINDOWS_PYTHON]]`.

The extension modules go beside their sources, or into the same places under FOLDER. With GCC the C code is compiled
twice, the second time guided by a run of the examples, which makes the engine about half as fast again. Where the
system has no C compiler, and always for Windows, the `ziglang` package is used.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from copy import copy
from pathlib import Path
from typing import Any

import c_compilers

ROOT = Path(__file__).resolve().parent.parent
ENGINE = ROOT / "modeler" / "engine"
STAMP = ENGINE / "native.stamp"

TRANSLATING, COMPILING, TRAINING, OPTIMISING = (
    "Translating the engine to C",
    "Compiling the C code",
    "Running the examples, to find the hot paths",
    "Compiling the C code for speed",
)
"""The stages, each of which is printed as it begins."""

_INTERPRETED = {"__init__.py", "errors.py", "fields.py", "run_out.py", "simulation.py", "building", "reporting"}
_EXACT = ["-ffp-contract=off", "-w"]
"""Fused multiply-add would make results differ from the interpreter's."""
_PARALLEL = ["-flto=auto"]
_GUIDED = [
    "-fprofile-use",
    "-fprofile-correction",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fno-plt",
    "-fomit-frame-pointer",
    # Nearly all loops turn once or twice.
    "-fno-unroll-loops",
    "-fno-peel-loops",
    "-fno-tracer",
    "--param=hot-bb-count-ws-permille=999",
    # mypyc's error paths make every function look too large to inline.
    "--param=max-inline-insns-auto=400",
    "--param=max-inline-insns-single=400",
    "--param=inline-unit-growth=100",
    "--param=large-function-growth=1000",
    "--param=large-function-insns=20000",
]


def sources() -> list[Path]:
    return [path for path in sorted(ENGINE.rglob("*.py")) if _INTERPRETED.isdisjoint(path.relative_to(ENGINE).parts)]


def fingerprint() -> str:
    """Changes when the extension modules would."""
    digest = hashlib.sha256(str(sysconfig.get_config_var("EXT_SUFFIX")).encode())
    for path in (Path(__file__), Path(c_compilers.__file__), *sources()):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def is_current() -> bool:
    return bool(extensions()) and STAMP.is_file() and STAMP.read_text(encoding="ascii") == fingerprint()


def extensions(folder: Path = ROOT) -> list[Path]:
    """The shared library comes last, since the program takes it as the sign that all the others are there."""
    found = [path for pattern in ("*.so", "*.pyd") for path in (folder / "modeler" / "engine").rglob(pattern)]
    return sorted(found, key=lambda path: path.name.startswith("native__mypyc"))


def remove_extensions() -> None:
    """A stale one would hide the source beside it."""
    for path in reversed(extensions()):
        path.unlink()


def compile_into(folder: Path, windows_python: Path | None = None) -> None:
    """Compiles for this Python, or for the same version for Windows in that folder. Exits with a message on failure."""
    with tempfile.TemporaryDirectory() as name:
        scratch, compiled = Path(name), fingerprint()
        # Working on a copy keeps the half-built engine away from any window or run that is using this one.
        tree = scratch / "tree"
        shutil.copytree(ROOT / "modeler", tree / "modeler", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
        os.chdir(tree)
        try:
            _compile(tree, scratch, windows_python)
        finally:
            os.chdir(ROOT)
        for path in extensions(tree):
            target = folder / path.relative_to(tree)
            target.parent.mkdir(parents=True, exist_ok=True)
            Path(shutil.copy(path, target.with_suffix(".part"))).replace(target)
        (folder / STAMP.relative_to(ROOT)).write_text(compiled, encoding="ascii")


def _compile(tree: Path, scratch: Path, windows_python: Path | None) -> None:
    from mypyc.build import mypycify

    print(TRANSLATING, flush=True)
    # Most libraries are not there when a wheel is built, and the compiled modules need none of their types.
    options = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent", f"--cache-dir={scratch}/mypy"]
    modules = mypycify(
        [*options, *(str(path.relative_to(ROOT)) for path in sources())],
        group_name="modeler.engine.native",
        target_dir=str(scratch / "c"),
        debug_level="0",
        strip_asserts=True,
    )
    native, *shims = modules
    print(COMPILING, flush=True)
    if windows_python or not c_compilers.system_compiler():
        c_compilers.build_with_zig([native, *shims], tree, _EXACT, windows_python)
        return
    _build(shims, tree, scratch, [])
    if c_compilers.is_gcc():
        try:
            _build_guided(native, tree, scratch)
            return
        except (SystemExit, subprocess.CalledProcessError) as failure:
            print(f"Compiling without a profile instead, since that failed: {failure}", flush=True)
    _build([native], tree, scratch, _EXACT)


def _build_guided(native: Any, tree: Path, scratch: Path) -> None:
    _build([native], tree, scratch, [*_EXACT, *_PARALLEL, "-fprofile-generate"])
    print(TRAINING, flush=True)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, [str(tree), os.environ.get("PYTHONPATH")]))}
    subprocess.run([sys.executable, str(ROOT / "packaging" / "train_engine.py")], check=True, env=environment)
    print(OPTIMISING, flush=True)
    _build([native], tree, scratch, [*_EXACT, *_PARALLEL, *_GUIDED])


def _build(modules: list[Any], tree: Path, scratch: Path, flags: list[str]) -> None:
    from setuptools import setup

    modules = list(map(copy, modules))
    for module in modules:
        module.extra_compile_args = [*module.extra_compile_args, *c_compilers.header_flags(), *flags]
        module.extra_link_args = [*module.extra_link_args, *flags]
    folders = [f"--build-lib={tree}", f"--build-temp={scratch / 'objects'}"]
    arguments = ["-q", "build_ext", "--force", *folders, f"-j{os.cpu_count() or 1}"]
    setup(name="engine", ext_modules=modules, packages=[], script_args=arguments)


if __name__ == "__main__":
    compile_into(*[Path(argument).resolve() for argument in sys.argv[1:]] or [ROOT])
