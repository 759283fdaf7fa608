"""Whatever a file holds, what comes out is a clear error or something that works. FUZZ_ROUNDS multiplies the cases."""

import io
import os
import random
import re
import zipfile
from contextlib import suppress
from datetime import datetime

import pytest

from modeler.analysis.fitting.ranking import FitError, rank_fits
from modeler.engine.errors import RunError
from modeler.engine.simulation import Simulation
from modeler.exchange.bpmn.exporter.exporting import to_bpmn
from modeler.exchange.logs.columns import LogColumns, guess_columns
from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import read_log
from modeler.expressions.parser import parse
from modeler.model.checks import check
from modeler.model.data.loader import load_data
from modeler.model.problems import ModelError
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data
from modeler.tables.errors import TableError
from modeler.tables.sheet import read_sheet
from tests.exchange.bpmn.diagrams import bimp, document, imported, steps
from tests.exchange.bpmn.exporter.test_exporting import LOAN
from tests.exchange.bpmn.tangles import tangle
from tests.tables.workbooks import write_workbook

ODD = (
    *("", " ", "0", "-1", "1e999", "1e-320", "1e14", "NaN", "9" * 30, "1,5", "1.234", "٣", "²", "\t", "\n", ";", ","),
    *("2024-02-30", "01/02/2024", "0001-01-01", "9999-12-31T23:59-23:59", "25:61", "999999:00", "1 Foo 2024", "P9999Y"),
    *("true", "Total", "time", "start", "complete", "[", "'", "&lt;", "é" * 300, "A", "main", "log(", "x + 1"),
)
LOG = "case,activity,start,end,resource\n" + "".join(
    f"{n // 3},{'ABC'[n % 3]},2024-01-{n + 1:02} 08:00,2024-01-{n + 1:02} 09:{n:02},r{n % 2}\n" for n in range(12)
)
TABLES = ("time,weight,due\n1,2.5,31/01/2024\n3,4,\n", "Title\n\nTime;Count\n08:30;1,5\n09:00;2\nTotal;3,5", LOG)


def each_case(count):
    return map(random.Random, range(count * int(os.environ.get("FUZZ_ROUNDS", "1"))))


def spoiled(text, values, dice):
    """With some of the stretches that match `values` replaced, and now and then a piece cut out."""
    share = 3 / max(len(re.findall(values, text)), 6)
    text = re.sub(values, lambda old: dice.choice(ODD) if dice.random() < share else old[0], text)
    cut = dice.randrange(len(text))
    return text[:cut] + text[cut + dice.randrange(40) :] if dice.random() < 0.15 else text


def assert_runs(model):
    """As saved and opened again, it passes the check. Absurd numbers in the file get their own errors."""
    model = from_data(to_data(model))
    errors = [str(problem) for problem in check(model, load_data(model)) if problem.severity == "error"]
    assert all("clock's range" in error or "largest amount" in error for error in errors), errors
    if not errors:
        with suppress(RunError), Simulation(take_snapshot(model)) as simulation:
            simulation.advance(3000)


def test_tangled_diagrams_always_import_and_nearly_always_finish_cases(tmp_path):
    finishing = []
    for dice in each_case(60):
        model = imported(tmp_path, tangle(dice)).model
        with Simulation(take_snapshot(from_data(to_data(model)))) as simulation:
            simulation.advance(5000)
            finishing.append(simulation.results().statistics["cases"]["finished"] > 0)
    assert sum(finishing) >= 0.97 * len(finishing)


@pytest.mark.parametrize("kind", ["BPSim", "BIMP"])
def test_spoiled_diagrams(tmp_path, kind):
    bimps = document(steps("start>A>xor>end; xor>A"), bimp('type="GAMMA" mean="600" arg1="14400"'))
    text, read = to_bpmn(LOAN).decode() if kind == "BPSim" else bimps, 0
    for dice in each_case(80):
        try:
            model = imported(tmp_path, spoiled(text, r'(?<==")(?!http|UTF)[^"]*(?=")', dice)).model
        except ModelError as error:
            assert "diagram.bpmn" in str(error)
        else:
            assert_runs(model)
            read += 1
    assert read > 40


def spoiled_workbook(path, dice):
    rows = [["time", "weight"], [datetime(2024, 1, 2), 1.5], [datetime(2024, 1, 3), True]]
    original = zipfile.ZipFile(io.BytesIO(write_workbook(path, Data=rows).read_bytes()))
    victim = dice.choice(
        ("xl/worksheets/sheet1.xml", "xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/sharedStrings.xml")
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in original.namelist():
            text = original.read(name).decode()
            archive.writestr(name, spoiled(text, r'(?<==")[^"]*(?=")|(?<=<v>)[^<]*', dice) if name == victim else text)
    if dice.random() < 0.3:
        content = bytearray(path.read_bytes())
        content[dice.randrange(len(content))] = dice.randrange(256)
        path.write_bytes(content)


def test_spoiled_tables(tmp_path):
    sources = [
        {"kind": "source", "name": "A", "file": "t"},
        {"kind": "source", "name": "R", "rates": {"period": 1, "file": "t"}},
    ]
    model = from_data({"format": 1, "blocks": sources, "tables": [{"name": "T", "file": "t"}]})
    for dice in each_case(300):
        if dice.random() < 0.2:
            spoiled_workbook(tmp_path / "t", dice)
        else:
            (tmp_path / "t").write_bytes(spoiled(dice.choice(TABLES), r"[^,;\n]+", dice).encode())
        data = load_data(model, tmp_path)
        errors = [problem for problem in data.problems if problem.severity == "error"]
        assert len(errors) + len(data.arrivals) + len(data.rates) + len(data.tables) == 3
        for arrivals in data.arrivals.values():
            assert 0 <= arrivals.times[0] <= arrivals.times[-1] < float("inf")


def test_spoiled_logs(tmp_path):
    read = 0
    for dice in each_case(80):
        (path := tmp_path / "log.csv").write_bytes(spoiled(LOG, r"[^,\n]+", dice).encode())
        with suppress(TableError):
            assert_runs(discover(read_log(sheet := read_sheet(path), guess_columns(sheet, LogColumns()))).model)
            read += 1
    assert read > 10


def test_odd_samples_fit():
    for dice in each_case(30):
        pool = [dice.choice((0, 1, -1, 1e-12, 1e12, 7, 7 + 1e-7)) * dice.choice((1, dice.random())) for _ in range(12)]
        with suppress(FitError):
            fits = rank_fits(dice.choices(pool[: dice.randint(1, 12)], k=dice.choice((5, 6, 30))))
            assert fits
            assert all(parse(fit.expression) and not re.search("nan|inf", fit.expression) for fit in fits)
