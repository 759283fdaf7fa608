"""The recipe in CONTRIBUTING.md is followed on a copy of the source, and the new block must then pass as any other."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

ROOT = Path(__file__).parents[1]
STEP = re.compile(r"^ *```(\w+) title=(\S+)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def follow(folder, language, path, text):
    """A diff puts its `+` lines after the line before them. Any other block goes at the end of its file."""
    file, text = folder / path, dedent(text)
    source = file.read_text("utf-8") if file.exists() else ""
    if language != "diff":
        source += text
    for anchor, added in re.findall(r"^ (.*\n)((?:\+.*\n)+)", text, re.MULTILINE) if language == "diff" else ():
        assert source.count(anchor) == 1, f"{path} no longer has the line {anchor!r} once"
        source = source.replace(anchor, anchor + re.sub(r"^\+", "", added, flags=re.MULTILINE))
    file.write_text(source, "utf-8")


def outcome(folder, without=None):
    for name in ("modeler", "resources"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.so", "*.pyd", "__pycache__"))
    for language, path, text in STEP.findall((ROOT / "CONTRIBUTING.md").read_text("utf-8")):
        follow(folder, language, path, re.sub(without, "", text, flags=re.DOTALL) if without else text)
    test = shutil.copy(ROOT / "tests" / "test_every_kind.py", folder)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:pytest-qt", "-k", "Hold]", test]
    return subprocess.run(
        command, cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)}, capture_output=True, text=True
    )


def test_a_block_that_holds_tokens_works_when_added_by_the_recipe(tmp_path):
    done = outcome(tmp_path)
    assert "4 passed" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("without", "message"),
    [
        (r"holds_tokens = True", "must declare `holds_tokens`"),
        (r"def wait_queues.*?\n\n +", "must say in which queues"),
        (r"@reason_at.register", "No reason for waiting is registered"),
        (r'(?<=formula\(")un', "no attribute 'til'"),
    ],
)
def test_a_step_that_is_left_out_or_misspelt_fails_with_its_cause(tmp_path, without, message):
    done = outcome(tmp_path, without)
    assert done.returncode == 1
    assert message in done.stdout
