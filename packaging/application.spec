# PyInstaller's recipe, which bundle.py runs. The part for macOS is untested.
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)
from bundle import ICON, NAME, ROOT, hidden_imports
from PyInstaller.utils.hooks import collect_data_files

from modeler import __version__

# What the libraries can use but the application doesn't. A cluster needs the same Python at both ends.
UNUSED = ["dask", "distributed", "hypothesis", "imageio_ffmpeg", "mypy", "mypyc", "pytest", "setuptools", "tkinter"]
# On a newer Linux, an old copy of these would clash with the desktop's own drivers and themes.
LEFT_OUT = ("libstdc++.so", "libgcc_s.so", "libqgtk3", "libgtk-3", "libgdk")
# These read their templates by paths such as parts/../templates, so the folders of their source must be there too.
TEMPLATES = [entry for package in ("docx", "pptx") for entry in collect_data_files(package, include_py_files=True)]

found = Analysis(
    [str(ROOT / "modeler" / "__main__.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / name), f"modeler/{name}") for name in ("resources", "docs")] + [(str(ROOT / "LICENSE"), ".")] + TEMPLATES,
    hiddenimports=hidden_imports(),
    excludes=UNUSED,
)
code = PYZ(found.pure)
icon = str(ICON) if sys.platform == "darwin" else None
program = EXE(code, found.scripts, exclude_binaries=True, name="modeler", console=sys.platform != "darwin", icon=icon)
libraries = [entry for entry in found.binaries if not Path(entry[0]).name.startswith(LEFT_OUT)]
folder = COLLECT(program, libraries, found.datas, name=NAME)

if sys.platform == "darwin":
    file_type = {
        "CFBundleTypeName": "Process model",
        "CFBundleTypeExtensions": ["pflow"],
        "CFBundleTypeIconFile": ICON.name,
        "CFBundleTypeRole": "Editor",
    }
    BUNDLE(
        folder,
        name="Process Modeler.app",
        icon=str(ICON),
        bundle_identifier=NAME,
        version=__version__,
        info_plist={"CFBundleDocumentTypes": [file_type]},
    )
