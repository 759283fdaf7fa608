import re
from datetime import datetime
from xml.etree import ElementTree

import numpy as np
import pytest

from modeler.analysis.replications import replicate
from modeler.exchange.charts.description import Bars, Clock, HeatMap, Series, StackedBars, Table
from modeler.exchange.charts.drawing import Block, Words
from modeler.exchange.charts.histograms import figure_histogram
from modeler.exchange.charts.layout import chart_picture, slide_picture
from modeler.exchange.charts.pins import charts_of_pins
from modeler.exchange.charts.time_axis import TimeAxis
from modeler.model.edits.renaming import rename
from modeler.model.elements.dashboards import Pin
from modeler.model.figures import figure_at, figure_paths
from modeler.model.model import Model
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, arrivals, model, sink
from tests.engine.random_models import random_model
from tests.exchange.clinic import DOCTOR_WAIT, clinic

CLOCK = Clock(datetime(2024, 1, 1), 60, "minutes")
WAIT = ("blocks", "Work", "wait")


def charts(data, *pins):
    snapshot = take_snapshot(from_data(data))
    return charts_of_pins(snapshot, pins, replicate(snapshot))


def counter(days=3):
    """Waits of 0, 10 and 20 begin on Monday at 09:00, and of 0 and 10 on Tuesday at 11:00."""
    source = arrivals(540, 540, 540, 2100, 2100, size=[10, 2, 10, 2, 9])
    return model([source, activity("Work", 10, capacity=1), sink()], run={"until": days * 1440})


def texts(picture):
    return [mark.text for mark in picture.marks if isinstance(mark, Words)]


def test_bars_by_hour_keep_a_short_break_and_take_any_percentile():
    mean, top = charts(counter(), *(Pin(figure=f, show="bars", over="hour") for f in (WAIT, (*WAIT, "p100"))))
    assert (mean.title, mean.unit) == ("Work: wait, mean, by hour of the day", "minutes")
    assert (mean.categories, mean.series[0].values) == (["09:00", "10:00", "11:00"], [10, None, 5])
    assert (top.title, top.series[0].values) == ("Work: wait, 100th percentile, by hour of the day", [20, None, 10])


def test_a_heat_map_has_only_the_days_and_hours_that_are_used():
    [chart] = charts(counter(), Pin(figure=(*WAIT, "max"), show="heat_map"))
    assert list(chart.rows()) == [
        ["Hour of the day", "Mon (minutes)", "Tue (minutes)"],
        ["09:00", 20, None],
        ["11:00", None, 10],
    ]


def test_the_values_of_a_label_sort_as_numbers_alone_and_within_periods():
    alone, within = charts(
        counter(), Pin(figure=WAIT, show="bars", by="size"), Pin(figure=WAIT, show="table", over="weekday", by="size")
    )
    assert (alone.categories, alone.series[0].values) == (["2", "9", "10"], [5, 10, 10])
    assert within.categories == ["Mon", "Tue"]
    assert {each.name: each.values for each in within.series} == {
        "size = 2": [10, 0],
        "size = 9": [None, 10],
        "size = 10": [10, None],
    }


def test_the_total_of_a_part_of_a_week_is_marked():
    created = Pin(figure=("cases", "created"), show="bars", over="week")
    assert [charts(counter(days), created)[0].categories for days in (3, 7)] == [["1 Jan*"], ["1 Jan"]]


def test_a_breakdown_has_the_replications_of_the_model_s_own_results():
    [chart] = charts(clinic(7, 3), Pin(figure=(*DOCTOR_WAIT, "mean"), show="bars", over="weekday"))
    own = replicate(take_snapshot(from_data(clinic(7, 3, statistics_over=["weekday"])))).all_cases
    paths = [("over", "weekday", day, *DOCTOR_WAIT, "mean") for day in "12345"]
    assert chart.categories == ["Mon", "Tue", "Wed", "Thu", "Fri"]
    assert chart.series[0].values == [figure_at(own.statistics, path) for path in paths]
    assert chart.series[0].half_widths == [figure_at(own.half_widths, path) for path in paths]


def test_a_pin_follows_its_label_and_only_warns_when_that_is_gone():
    data = clinic(1, dashboards=[{"pins": [{"figure": list(DOCTOR_WAIT), "show": "bars", "by": "lost"}]}])
    assert any('"lost"' in each.message for each in take_snapshot(from_data(data)).warnings)
    assert rename(from_data(data), "See doctor", "Consult").dashboards[0].pins[0].figure[1] == "Consult"


def test_closed_hours_take_no_room_but_overtime_does():
    [chart] = charts(clinic(7), Pin(figure=("cases", "content"), skips_closed=True))
    axis, points = TimeAxis(CLOCK, chart.span, chart.left_out, 0, 600), chart.curves[0].points
    assert axis.at(480) == 0
    assert axis.at(4 * 1440 + 1380) == axis.at(7 * 1440) == 600
    nights = [(start, end) for start, end in chart.left_out if end - start > 600]
    assert all(points.values[points.times.searchsorted(start, "right") - 1] == 0 for start, _ in nights)
    assert axis.time_at(axis.at(2020)) == pytest.approx(2020)


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ((2020, 2060), ["Tue 09:40", "09:50", "10:00", "10:10", "10:20"]),
        ((0, 4 * 1440), ["Mon 1 Jan", "Tue 2", "Wed 3", "Thu 4", "Fri 5"]),
        ((0, 366 * 1440), ["Jan 2024", "Apr", "Jul", "Oct", "Jan 2025"]),
        ((0, 1e13), ["0G minutes", "5,000G minutes", "10,000G minutes"]),
    ],
)
def test_a_time_axis_reads_as_dates(span, expected):
    assert [text for _, text in TimeAxis(CLOCK, span, (), 0, 300).ticks(12)] == expected


def histogram(values):
    return figure_histogram(Model(), WAIT, np.array(values, float), np.ones(len(values)), of_time=False)


def test_outliers_do_not_flatten_a_histogram():
    chart = histogram([*np.linspace(1, 19.5, 98), 900, 5000])
    assert (chart.edges[-1], sum(chart.percents)) == (20, pytest.approx(98))
    assert chart.note.startswith("2 of 100 above 20, up to 5,000")


def test_waits_that_are_mostly_zero_are_no_outliers():
    assert sum(histogram([0] * 950 + list(np.linspace(0.5, 30, 50))).percents) == pytest.approx(100)


@pytest.mark.parametrize("values", [[], [0], [3.5] * 9, [-1e200, 1e200], [1e-9, 2e-9], [1e15, 1e15 + 2], [-4, -3, 900]])
def test_any_values_make_a_histogram(values):
    ElementTree.fromstring(slide_picture(histogram(values)).svg())


def test_a_bar_s_length_is_its_value():
    chart = Bars("T", ["a", "b"], [Series("x", [2, 6], [1, 1])])
    first, second = (m.box for m in chart_picture(chart).marks if isinstance(m, Block) and m.opacity == 0.85)
    assert (second.height / first.height, second.bottom) == (pytest.approx(3), first.bottom)


@pytest.mark.parametrize("kind", [Bars, StackedBars, HeatMap, Table])
def test_names_stay_text(kind):
    chart = kind("<b>&\x01", ["<i>"], [Series("<u>", [1]), Series("", [-2.5])])
    root = ElementTree.fromstring(slide_picture(chart).svg())
    assert {"<b>& ", "<i>", "<u>"} <= set(root.itertext())


def test_a_table_says_how_many_rows_do_not_fit():
    chart = Table("T", [str(row) for row in range(400)], [Series("x", [0.5] * 400)])
    assert texts(chart_picture(chart)).count("0.5") == 400
    shown = texts(slide_picture(chart))
    assert shown[-1] == f"and {400 - shown.count('0.5')} more"


@pytest.mark.parametrize("seed", range(6))
def test_every_kind_of_figure_can_be_drawn_in_every_way(seed):
    snapshot = take_snapshot(from_data(random_model(seed)))
    results = replicate(snapshot)
    kinds = {(path[0], path[-1]): path for path in figure_paths(results.statistics)}
    shows = ("time", "histogram", "tile", "bars", "heat_map", "table")
    pins = [Pin(figure=path, show=show) for path in (*kinds.values(), ("blocks", "Gone", "wait")) for show in shows]
    for chart in charts_of_pins(snapshot, pins, results):
        assert not re.search(r"\b(nan|inf)\b", chart_picture(chart, 170, 60).svg())
        assert list(chart.rows())


def test_a_rare_wait_after_closing_is_named_and_does_not_flatten_the_others():
    times = [*range(0, 120, 5), 130]
    data = model(
        [arrivals(*times), activity("Work", 6, "R"), sink()],
        resources=[{"name": "R", "schedule": "Day", "at_shift_end": "finish"}],
        schedules=[{"name": "Day", "cycle": 1440, "periods": [{"from": 0, "to": 140}]}],
        run={"until": 2000},
    )
    bars, table = charts(
        data, *(Pin(figure=("blocks", "Work", "wait", "mean"), show=show) for show in ("bars", "table"))
    )
    assert (bars.unit, bars.series[0].values) == ("minutes", [5.5, 17.5, None])
    assert "not drawn, as rare and up to 21.83 h: 02:00" in bars.note
    assert table.series[0].values[2] == pytest.approx(1310 / 60)
