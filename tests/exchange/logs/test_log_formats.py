"""XES, packed files, and their limits."""

import gzip
import zipfile

import pytest

from modeler.exchange.logs.events import load_log
from modeler.exchange.logs.reading import files
from modeler.tables.errors import TableError
from tests.exchange.logs.log_files import log_in, log_of, work_in

CSV = "case,activity,time\n1,Prüfen,2024-01-08 09:00\n1,B,2024-01-08 09:30\n"
WORK = [("Prüfen", 0, 0), ("B", 30, 30)]


def event(name, clock, more=""):
    time = f'<date key="time:timestamp" value="2024-01-08T{clock}:00.000+10:00"/>'
    return f'<event><string key="concept:name" value="{name}"/>{time}{more}</event>'


def trace(name, *events):
    return f'<trace><string key="concept:name" value="{name}"/>{"".join(events)}</trace>'


def xes(*parts, head='<?xml version="1.0" encoding="UTF-8"?>'):
    return f'{head}<log xmlns="http://www.xes-standard.org/">{"".join(parts)}</log>'


XES = xes(trace("1", event("Prüfen", "09:00"), event("B", "09:30")))


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(("name", "text"), [("a.csv", CSV), ("a.xes", XES)])
def test_plain_and_packed_files_give_the_same(tmp_path, name, text):
    (plain := tmp_path / name).write_bytes(content := text.encode())
    (packed := tmp_path / f"{name}.gz").write_bytes(gzip.compress(content))
    archives = [
        zipped(tmp_path / "a.zip", {"README.txt": "About", f"data/{name}": content, f"__MACOSX/._{name}": "x"}),
        zipped(tmp_path / "b.zip", {packed.name: packed.read_bytes()}),
    ]
    for log in map(log_in, (plain, packed, *archives)):
        assert (work_in(log), log.name, log.origin.hour) == (WORK, name, 9)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1", "windows-1252"])
def test_xes_in_other_encodings(tmp_path, encoding):
    (path := tmp_path / "a.xes").write_bytes(XES.replace("UTF-8", encoding.removesuffix("-sig")).encode(encoding))
    assert work_in(log_in(path)) == WORK


def test_defaults_and_nested_attributes_are_no_values(tmp_path):
    default = '<global scope="event"><string key="org:resource" value="UNKNOWN"/></global>'
    nested = '<list key="notes"><values><string key="concept:name" value="Note"/></values></list>'
    log = log_of(tmp_path, xes(default, trace("1", event("A", "09:00", nested))), "a.xes")
    assert (log.activity_names, log.resource_names) == (["A"], [])


def test_traces_of_one_name_are_separate_cases_with_their_attributes(tmp_path):
    traces = (trace("1", event("A", f"09:0{n}"), f'<int key="size" value="{n}"/>') for n in (3, 4))
    assert log_of(tmp_path, xes(*traces), "a.xes").attributes["size"].tolist() == [3, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (XES[:-20], "line 1: it ends too soon"),
        (XES.replace("</event>", "</trace>", 1), "line 1: mismatched tag"),
        (xes(head='<!DOCTYPE log [<!ENTITY a "aaaa">]>'), "DOCTYPE"),
        (xes("<a>" * 100_000), "nested more than 200 deep"),
        (xes(trace("1")), "no XES events"),
        (xes(head='<?xml version="1.0" encoding="klingon"?>'), "unknown encoding"),
        (xes(trace("x" * 9_000_000)), "tag of more than"),
        (xes(trace("1", event("A", "09:00", "".join(f'<id key="{n}" value=""/>' for n in range(3000))))), "attributes"),
    ],
    ids=range(8),
)
def test_faulty_xes(tmp_path, text, message):
    with pytest.raises(TableError, match=f"a.xes: .*{message}"):
        log_of(tmp_path, text, "a.xes")


def test_faulty_packed_files(tmp_path):
    (cut := tmp_path / "a.csv.gz").write_bytes(gzip.compress(CSV.encode())[:-12])
    (false := tmp_path / "false.zip").write_bytes(b"PK\x03\x04 and no more")
    faults = {
        cut: "cannot be unpacked",
        false: "cannot be unpacked",
        zipped(tmp_path / "two.zip", {"a.csv": CSV, "b.xes": XES}): r"2 files that could be the log \(a.csv, b.xes\)",
        zipped(tmp_path / "none.zip", {"a.pdf": ""}): "holds no CSV, XLSX or XES file",
    }
    for path, message in faults.items():
        with pytest.raises(TableError, match=message):
            log_in(path)


@pytest.mark.parametrize(("limit", "text"), [("MAX_TABLE_BYTES", CSV), ("MAX_XES_BYTES", XES)])
def test_unpacking_stops_at_the_limit(tmp_path, monkeypatch, limit, text):
    monkeypatch.setattr(files, limit, 1_000_000)
    (path := tmp_path / "a.gz").write_bytes(gzip.compress(text.encode() + b"\n" * 20_000_000))
    shares = []
    with pytest.raises(TableError, match="larger than 1 MB"):
        load_log(path, progress=shares.append)
    assert len(shares) < 5
