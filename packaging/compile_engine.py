"""Compiles the engine with mypyc: `python packaging/compile_engine.py [FOLDER]`.

The extension modules go beside their sources, or into the same places under FOLDER.
"""

import hashlib
import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENGINE = ROOT / "modeler" / "engine"

_INTERPRETED = ("__init__.py", "errors.py", "simulation.py", "building", "reporting")
# Fused multiply-add would make results differ from the interpreter's. Without interposition, calls can be inlined.
_GCC_FLAGS = ["-ffp-contract=off", "-fno-semantic-interposition", "-w"]


def sources() -> list[Path]:
    return [path for path in sorted(ENGINE.rglob("*.py")) if not set(path.relative_to(ENGINE).parts) & {*_INTERPRETED}]


def fingerprint() -> str:
    """Changes when the extension modules would."""
    digest = hashlib.sha256(str(sysconfig.get_config_var("EXT_SUFFIX")).encode())
    for path in (Path(__file__), *sources()):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def extensions(folder: Path = ROOT) -> list[Path]:
    return [path for pattern in ("*.so", "*.pyd") for path in (folder / "modeler" / "engine").rglob(pattern)]


def remove_extensions() -> None:
    """A stale one would hide the source beside it."""
    for path in extensions():
        path.unlink()


def compile_into(folder: Path) -> None:
    from mypyc.build import mypycify
    from setuptools import setup

    os.chdir(ROOT)
    with tempfile.TemporaryDirectory() as scratch:
        print(f"Translating {len(sources())} modules to C", flush=True)
        # The libraries are not there when a wheel is built, and the compiled modules need none of their types.
        options = [
            "--config-file=",
            "--ignore-missing-imports",
            "--follow-imports=silent",
            f"--cache-dir={scratch}/mypy",
        ]
        modules = mypycify(
            [*options, *(str(path.relative_to(ROOT)) for path in sources())],
            group_name="modeler.engine.native",
            target_dir=f"{scratch}/c",
            debug_level="0",
            strip_asserts=True,
        )
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, *_GCC_FLAGS * (sys.platform != "win32")]
        print("Compiling the C code", flush=True)
        built = Path(scratch, "built")
        os.chdir(scratch)
        arguments = [
            "-q",
            "build_ext",
            f"--build-lib={built}",
            f"--build-temp={scratch}/objects",
            f"-j{os.cpu_count() or 1}",
        ]
        try:
            setup(name="engine", ext_modules=modules, packages=[], script_args=arguments)
        finally:
            os.chdir(ROOT)
        shutil.copytree(built, folder, dirs_exist_ok=True, copy_function=shutil.move)


if __name__ == "__main__":
    compile_into(Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT)
