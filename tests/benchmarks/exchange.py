"""Large files in and out, each as a whole command. The figures are processor time and peak memory."""

import csv
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from itertools import groupby, islice
from pathlib import Path

from tests.exchange.bpmn.diagrams import document, steps
from tests.tables.workbooks import write_workbook

ROWS = 1_000_000
START = datetime(2024, 1, 1)
TIMES = {
    "numbers": lambda row: f"{row * 0.7:.3f}",
    "ISO dates": lambda row: START + timedelta(seconds=42 * row),
    "day-first dates": lambda row: f"{START + timedelta(seconds=42 * row):%d/%m/%Y %H:%M:%S}",
}


def timed(title, *arguments):
    command = subprocess.Popen([sys.executable, "-m", "modeler", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(command.pid, 0)
    assert status == 0, title
    print(f"{title:<52}{used.ru_utime + used.ru_stime:6.1f} s{used.ru_maxrss / 1000:7.0f} MB", flush=True)


def reading(file):
    blocks = [
        {"kind": "source", "name": "In", "file": file.name},
        {"kind": "activity", "name": "Work", "duration": "weight / 100", "resources": [{"resource": "Crane"}]},
        {"kind": "sink", "name": "Out"},
    ]
    flows = [{"from": "In", "to": "Work"}, {"from": "Work", "to": "Out"}]
    model = {"format": 1, "blocks": blocks, "flows": flows, "resources": [{"name": "Crane"}]}
    (path := file.with_suffix(".pflow")).write_text(json.dumps(model))
    return path


def write_lines(path, header, lines):
    with path.open("w") as file:
        file.write(header + "\n")
        file.writelines(lines)
    return path


def arrivals(folder, dice):
    for title, spell in TIMES.items():
        rows = (f"{spell(row)},{dice.uniform(0, 100):.2f},{'abc'[row % 3]}\n" for row in range(ROWS))
        model = reading(write_lines(folder / "in.csv", "time,weight,kind", rows))
        timed(f"Load and run a million arrivals, {title}", "run", model)
    timed("Fit a million values", "fit", folder / "in.csv", "--column", "weight")
    rows = [("time", "weight"), *((row * 0.7, dice.uniform(0, 100)) for row in range(ROWS // 10))]
    model = reading(write_workbook(folder / "in.xlsx", Data=rows))
    timed("Load and run 100,000 arrivals from XLSX", "run", model)


def events(dice):
    for case in range(ROWS // 10):
        time = START + timedelta(minutes=20 * case)
        for step in range(10):
            start = time + timedelta(minutes=dice.expovariate(0.1))
            time = start + timedelta(minutes=dice.expovariate(0.1))
            yield f"{case},Step {step}{dice.choice('ab')},{start},{time},R{step}-{dice.randrange(3)}\n"


def as_xes(log):
    """The first half of the rows, as each makes two events."""
    with log.open() as lines, gzip.open(path := log.with_suffix(".xes.gz"), "wt", compresslevel=1) as file:
        file.write("<log>\n")
        for case, rows in groupby(islice(csv.reader(lines), 1, 1 + ROWS // 2), key=lambda row: row[0]):
            file.write(f'<trace><string key="concept:name" value="{case}"/>\n')
            for _, name, start, end, who in rows:
                for transition, time in (("start", start), ("complete", end)):
                    file.write(
                        f'<event><string key="concept:name" value="{name}"/><string key="org:resource" value="{who}"/>'
                        f'<string key="lifecycle:transition" value="{transition}"/>'
                        f'<date key="time:timestamp" value="{time.replace(" ", "T")}+01:00"/></event>\n'
                    )
            file.write("</trace>\n")
        file.write("</log>\n")
    return path


def logs(folder, dice):
    log, model = write_lines(folder / "log.csv", "case,activity,start,end,resource", events(dice)), folder / "log.pflow"
    timed("Model and fit from a million events, CSV", "import", log, "-o", model)
    timed("Model and fit from a million events, XES.gz", "import", as_xes(log), "-o", folder / "xes.pflow")
    timed("Write that log from a run", "run", model, "--replications", 1, "--event-log", folder / "out.csv")


def diagrams(folder):
    parts = (f"T{n}>and{n}>A{n}>xor{n}>B{n}>and0{n}>T{n + 1}; and{n}>C{n}>and0{n}; xor{n}>A{n}" for n in range(1, 286))
    (path := folder / "big.bpmn").write_text(document(steps(f"start>T1; {'; '.join(parts)}; T286>end")))
    timed("Import 2,000 BPMN nodes without a layout", "import", path, "-o", model := folder / "big.pflow")
    timed("Export them", "export", model, "-o", path)
    timed("Import them with their layout", "import", path, "-o", model, "--replace")
    for suffix in ("html", "xlsx"):
        timed(
            f"Run 3 replications, with the {suffix} report",
            "run",
            model,
            "--replications",
            3,
            "--jobs",
            1,
            "--report",
            folder / f"r.{suffix}",
        )


def main():
    with tempfile.TemporaryDirectory() as folder:
        diagrams(Path(folder))
        logs(Path(folder), random.Random(1))
        arrivals(Path(folder), random.Random(1))


if __name__ == "__main__":
    main()
