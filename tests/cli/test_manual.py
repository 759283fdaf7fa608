"""The manual's commands and code run as they are written, and its links lead somewhere."""

import json
import re
import shutil
from pathlib import Path

import pytest

import modeler
from modeler.ui.help.manual import anchor_of

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fenced(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def commands_of(page):
    lines = "".join(fenced(page, "sh")).replace("\\\n", "").splitlines()
    # Those of installing.md change the machine.
    return [
        line.removeprefix("modeler ") for line in lines if line.startswith("modeler ") and page.stem != "installing"
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)], ids=lambda page: page.name)
def test_its_commands_run(command, app, page):
    shutil.copytree(ROOT / "resources" / "examples", "resources/examples")
    for line in commands_of(page):
        before = set(Path().iterdir())
        status, output, errors = command(line)
        assert not status, errors
        assert output or set(Path().iterdir()) - before, f"{line} gave nothing"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            assert anchor in map(anchor_of, re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE))


def test_the_readme_and_the_contents_list_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []
    contents = (ROOT / "docs" / "index.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"]({page.name}) |" not in contents] == ["index.md"]


def test_every_picture_is_shown():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    assert [path.name for path in (ROOT / "docs" / "images").iterdir() if f"images/{path.name})" not in text] == []


def test_the_manuals_file_runs():
    (fields,) = fenced("experiments.md", "json")
    bank = modeler.build(modeler.load(ROOT / "resources/examples/bank.pflow").to_data() | json.loads(fields))
    assert len(bank.changed(until=100).experiment(jobs=1).scenarios) == 4
    assert not bank.problems()


def test_the_manuals_scenario_runs():
    (fields,) = fenced("scenarios.md", "json")
    office = modeler.load(ROOT / "resources/examples/loan-office.pflow").to_data() | json.loads(fields)
    assert "Sign off" not in modeler.build(office).scenario("To be").run().statistics["blocks"]


def test_the_manuals_python_runs(command, capsys):
    exec("\n".join(fenced("python.md", "python")), {})
    assert "{'nurses': 5}" in capsys.readouterr().out
