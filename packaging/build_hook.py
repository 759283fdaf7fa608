"""Puts the compiled engine, the resources and the manual into a wheel. If compiling fails, the wheel is pure Python.

With MODELER_WINDOWS_PYTHON naming the folder of a Python for Windows, the wheel is for that one.
"""

import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_ENGINE_LIBRARIES = ("lark", "librt", "msgspec", "numpy")
"""GCC is guided by a run of the examples, which needs these."""


class EngineHook(BuildHookInterface):
    scratch: Path | None = None

    def dependencies(self) -> list[str]:
        if os.environ.get("MODELER_COMPILE") == "0":
            return []
        project = self.metadata.config["project"]
        extras = project["optional-dependencies"]
        has_compiler = runpy.run_path(str(Path(self.root, "packaging", "c_compilers.py")))["system_compiler"]()
        libraries = [each for each in project["dependencies"] if each.startswith(_ENGINE_LIBRARIES)]
        return [*libraries, *extras["compile"], *([] if has_compiler else extras["c-compiler"])]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if version == "editable":
            self._compile_into(root)
            return
        included = build_data["force_include"]
        included |= {str(root / name): f"modeler/{name}" for name in ("resources", "docs")}
        self.scratch = Path(tempfile.mkdtemp())
        if windows_python := os.environ.get("MODELER_WINDOWS_PYTHON"):
            python = f"cp{sysconfig.get_config_var('py_version_nodot')}"
            build_data["tag"] = f"{python}-{python}-win_amd64"
            if not self._compile_into(self.scratch, windows_python):
                self.app.abort("A wheel for Windows must have the compiled engine.")
        elif not self._compile_into(self.scratch):
            return
        built = (path for path in self.scratch.rglob("*") if path.suffix in (".so", ".pyd"))
        included |= {str(path): path.relative_to(self.scratch).as_posix() for path in built}
        build_data.update(pure_python=False, infer_tag=True)

    def _compile_into(self, *folders: Path | str) -> bool:
        if os.environ.get("MODELER_COMPILE") == "0":
            return False
        failed = subprocess.call([sys.executable, Path(self.root, "packaging", "compile_engine.py"), *folders])
        if failed:
            self.app.display_warning("The engine could not be compiled, so it will run interpreted.")
        return not failed

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch)
