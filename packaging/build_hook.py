"""Puts the compiled engine, the resources and the manual into a wheel. Without a compiler the wheel is pure Python."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EngineHook(BuildHookInterface):
    scratch: Path | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if version == "editable":
            self._compile_into(root)
            return
        included = build_data["force_include"]
        included |= {str(root / name): f"modeler/{name}" for name in ("resources", "docs")}
        self.scratch = Path(tempfile.mkdtemp())
        if self._compile_into(self.scratch):
            built = (path for path in self.scratch.rglob("*") if path.suffix in (".so", ".pyd"))
            included |= {str(path): path.relative_to(self.scratch).as_posix() for path in built}
            build_data.update(pure_python=False, infer_tag=True)

    def _compile_into(self, folder: Path) -> bool:
        if os.environ.get("MODELER_COMPILE") == "0":
            return False
        failed = subprocess.call([sys.executable, Path(self.root, "packaging", "compile_engine.py"), folder])
        if failed:
            self.app.display_warning("The engine could not be compiled, so it will run interpreted.")
        return not failed

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch)
