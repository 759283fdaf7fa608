from datetime import datetime

import pytest
import xlsxwriter

from modeler.tables import files
from modeler.tables.errors import TableError
from modeler.tables.sheet import read_sheet
from tests.tables.workbooks import write_workbook


@pytest.fixture
def sheet_of(tmp_path):
    def read(text, **how):
        (path := tmp_path / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_sheet(path, **how)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "x\n1234.5\n7",
        "x\n1234,5\n7",
        'x,y\n"1,234.5",a\n7,b',
        "x;y\n1.234,5;a\n7;b",
        "x;y\n1\u00a0234,5;a\n7;b",
        "x\ty\n1.2345e3\ta\n700%\tb",
        "Weights\nx\n1234.5\n7\nTotal",
        "Weights, in kg\n\nx;y\n1234,5;a\n7;b\nTotal;",
        "Exported:,today\nBy,office\n\nx,y\n1234.5,a\n7,b",
        "sep=|\nx|y\n1234.5|a\n7|b",
        'x,y\n"$1,234.50",a\n$7,b',
        "x;y\n1.234,50 €;a\n7 €;b",
        "x,y\n(kg),\n1234.5,a\n7,b",
        "y,x\n-,min\na,1234.5\nb,7",
        "x,tags\n1234.5,a;b\n7,c;d",
    ],
)
def test_spellings_of_one_column(sheet_of, text):
    assert sheet_of(text).numbers("x") == [1234.5, 7]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "windows-1252", "utf-16"])
@pytest.mark.parametrize("rows_before", [0, 30_000])
def test_text_as_excel_saves_it(sheet_of, encoding, rows_before):
    text = "Größe\twho\r\n" + "1\tAnn\r\n" * rows_before + "€5\tO’Neill – Müller\r\n"
    sheet = sheet_of(text.encode(encoding))
    assert (sheet.numbers("Größe")[-1], sheet.values("who")[-1]) == (5, "O’Neill – Müller")


def test_plain_csv_is_in_the_code_page_of_the_computer(sheet_of, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "cp1251")
    assert sheet_of("x;кто\r\n1;Склад\r\n".encode("cp1251")).values("кто") == ["Склад"]


def test_an_assumed_encoding_is_named_with_a_cell_that_depends_on_it(sheet_of):
    content = "x,miasto\n1,Opole\n2,Łódź".encode("cp1250")
    (guess,) = sheet_of(content).notes
    assert guess.is_guess
    assert 'Western European (Windows-1252), a cell says "£ódŸ"' in guess.text
    chosen = sheet_of(content, encoding="cp1250")
    assert (chosen.values("miasto")[1], chosen.notes[0].is_guess) == ("Łódź", False)
    with pytest.raises(TableError, match="Unknown encoding 'zlib'"):
        sheet_of(content, encoding="zlib")


@pytest.mark.parametrize("text", ["x\nŁódź", "x\n€5", "x\nplain"])
def test_unicode_needs_no_note_whatever_encoding_is_stored(sheet_of, text):
    sheet = sheet_of(text, encoding="cp1251")
    assert (sheet.columns["x"], sheet.notes) == ([text[2:]], [])


def test_an_accent_at_the_very_end(sheet_of):
    assert sheet_of(b"x\ncaf\xe9").values("x") == ["café"]


def test_null_is_no_value_but_na_may_be_a_name(sheet_of):
    sheet = sheet_of("region,size\nNA,NA\nNULL,\\N\nEU,2")
    assert (sheet.values("region"), sheet.values("size")) == (["NA", None, "EU"], [None, None, 2])


def test_negative_amounts_as_accountants_write_them(sheet_of):
    cells = ["-3.5", "−3.5", "(3.5)", "3.5-", "-$3.50", "$-3.5", "($3.50)", "$(3.50)", "(350%)"]
    assert sheet_of("\n".join(["x", *cells])).numbers("x") == [-3.5] * len(cells)
    assert sheet_of("x\n(3\n-3-\n3-4\n3)").values("x") == ["(3", "-3-", "3-4", "3)"]


def test_a_first_row_that_only_resembles_units_is_kept(sheet_of):
    assert sheet_of("size,stock\nm,\nl,4").values("size") == ["m", "l"]
    assert sheet_of("part,time\nGear,-\nShaft,4").values("time") == [None, 4]


def test_numbers_without_a_header_are_all_kept(sheet_of):
    assert sheet_of("3.5\n4\n5").numbers("Column 1") == [3.5, 4, 5]


def test_a_matrix_may_have_numbers_for_headings(sheet_of):
    assert list(sheet_of("from,1,2\na,5,6\nb,7,8").columns) == ["from", "1", "2"]


def test_ambiguous_number_needs_the_decimal_mark(sheet_of):
    text = "x;y\n1.234;a\n7;b"
    with pytest.raises(TableError, match=r'row 2, column "x": "1.234" could be 1.234 or 1234'):
        sheet_of(text).numbers("x")
    assert sheet_of(text, decimal="comma").numbers("x") == [1234, 7]
    assert sheet_of("x;y\n1.234;0,5\n7;1").numbers("x") == [1234, 7]


def test_a_list_in_another_column_does_not_change_the_decimal_mark(sheet_of):
    assert sheet_of('x,y\n1.234,"1,5"').numbers("x") == [1.234]


def test_values_keep_codes_as_text(sheet_of):
    sheet = sheet_of("part,ok,size\n007,TRUE,1\n12,false,n/a")
    assert [sheet.values(heading) for heading in sheet.columns] == [["007", 12], [True, False], [1, None]]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31T14:30",
        "2024/01/31 14:30:00.000",
        "31.01.2024 14:30",
        "31/1/24 14:30",
        "1/31/2024 2:30 PM",
        "31-Jan-24 14:30",
        "2024-01-31 14.30",
        "31.1.2024 14.30",
        "31-JAN-24 02.30.00.000000 P.M.",
        "2024-01-31-14.30.00.000000",
        "31JAN2024:14:30:00",
        '"Wed, January 31, 2024 14:30"',
        "2024-01-31 14:30:00 +01:00",
    ],
)
def test_spellings_of_one_date(sheet_of, cell):
    assert sheet_of(f"at,x\n{cell},1").dates("at") == [datetime(2024, 1, 31, 14, 30)]


def test_summer_time_keeps_the_clock_time_unless_elapsed_time_is_wanted(sheet_of):
    sheet = sheet_of("at\n2024-03-31T01:30+01:00\n2024-03-31T03:30+02:00\n2024-11-01 09:00 CET")
    assert [moment.hour for moment in sheet.dates("at")] == [1, 3, 9]
    assert [moment.hour for moment in sheet.dates("at", elapsed=True)] == [1, 2, 9]


@pytest.mark.parametrize(("other", "hour"), [("+01:00", 9), ("-05:00", 15)])
def test_times_from_several_places_are_counted_in_one_zone(sheet_of, other, hour):
    sheet = sheet_of(f"at\n2024-01-08T08:00Z\n2024-01-08T10:00{other}\n2024-01-08T18:00Z")
    assert [moment.hour for moment in sheet.dates("at")] == [8, hour, 18]
    assert "several time zones" in sheet.notes[0].text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("a,a\n1,2", 'two columns are headed "a"'),
        ("a,b\n1,2\n1,2,5\n3,4\n5,6", "row 3: it has 3 cells for 2 headings"),
        ('a,b\n1,"x\n2,y\n', "quote in row 2 is not closed"),
        (b"\x89PNG\r\n\x81\x8d", "not text in"),
        (b"PK\x03\x04broken", "not a sound XLSX"),
    ],
)
def test_bad_files_say_why(sheet_of, text, message):
    with pytest.raises(TableError, match=message):
        sheet_of(text)


def test_sheets_are_chosen_by_name(tmp_path):
    path = write_workbook(tmp_path / "w.xlsx", Blank=[], First=[["x"], [1.234]], Second=[["x"], [2]])
    assert read_sheet(path).numbers("x") == [1.234]
    assert read_sheet(path, "second").numbers("x") == [2]
    with pytest.raises(TableError, match="Its sheets are: Blank, First, Second"):
        read_sheet(path, "Third")
    with pytest.raises(TableError, match=r"no column .* another of its sheets \(Blank, First, Second\)"):
        read_sheet(path).require("y")


def test_a_sheet_of_remarks_is_passed_over(tmp_path):
    sheet = read_sheet(write_workbook(tmp_path / "w.xlsx", About=[["Exported"], ["today"]], Data=[["x"], [2]]))
    assert (sheet.numbers("x"), '"Data"' in sheet.notes[0].text) == ([2], True)


def test_numbers_that_a_workbook_holds_as_text(tmp_path):
    sheet = read_sheet(write_workbook(tmp_path / "w.xlsx", Data=[["x", "y"], ["1.234", "2,5"], [1.234, "3"]]))
    assert sheet.numbers("x") == [1234, 1.234]


def test_a_stray_cell_far_away_is_refused_before_it_fills_memory(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "w.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "x")
        sheet.write("XFD1048576", 1)
    with pytest.raises(TableError, match="column XFD and row 1048576"):
        read_sheet(path)


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_CELLS", "MAX_ROWS"])
def test_limits(sheet_of, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 3)
    with pytest.raises(TableError, match=r"larger than|more than"):
        sheet_of("a,b\n1,2\n3,4\n5,6\n")
