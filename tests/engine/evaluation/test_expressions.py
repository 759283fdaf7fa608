"""What expressions give in a run, and the streams that they draw from."""

import re

import pytest

from modeler.engine.errors import RunError
from modeler.expressions.catalogue import FUNCTIONS
from tests.engine.models import activity, arrivals, block, end_times, figures, flow, model, results, sink
from tests.engine.pieces import assign, enter, hours, leave, pool


def value_of(expression):
    """For token 4 at 90, while 1 works, 2 waits for the resource and 3 waits for the zone."""
    data = model(
        [arrivals(0, 0, 0, w=[5, 7, 9]), enter(), activity("Work", 100, "R"), leave(), sink()],
        [
            arrivals(30, name="Asker", x=[3], colour=["red"], **{"Due date": [8]}),
            activity("Wait", 60),
            block("record", "Note", tallies={"X": expression}),
            "Out",
        ],
        zones=[{"name": "Z", "max_content": 2}],
        resources=[pool(), pool("Idle", 2.5)],
        materials=[{"name": "M", "stock": 1.5, "reorder_at": 2, "order_quantity": 4, "lead_time": 500}],
        schedules=[hours((0, 90)), hours((90, 91), name="Late")],
        tables=[{"name": "T", "columns": ["key", "a", "b"], "rows": [["red", 1, 2], [3, 10, "ten"]]}],
        variables={"zero": 0, "sum_text": "1 + 1", "sizes": [4, 8]},
        start="2024-01-07T23:00",
        run={"until": 100},
    )
    return figures(data, "tallies.X.max")[0]


VALUES = {
    "sum(range(1.5, x + 1)) + count(range(2, 1))": 9,
    "best(range(1, 9), abs(item - x - 0.5))": 3,
    "best(members('Z'), -w).w": 7,
    "best(members('Z'), abs(w - 2 * x - token.x / 3)).id + best(members('Z'), item.w).id * 10": 12,
    "best(list('b', 'a'), item) = 'a'": 1,
    "sum(filter(range(1, 5), item > x), item * item)": 41,
    "best(range(5, 7), -count(filter(members('Z'), w = item and item > 5)))": 7,
    "content(best(list('Z', 'R'), content(item))) + stock(if(x, 'M', '')) + is_open(text('La', if(x, 'te', '')))": 3.5,
    "lookup(if(x, 'T', ''), colour, 'b') + count(tokens_at(if(x, 'Work', '')))": 4,
    "-x ^ 2 + 2 ^ x ^ 2 + 2 ^ -1": 503.5,
    "10 - x - 2 + 12 / x / 2 * 3": 11,
    "-7 % x": 2,
    "7.5 % x": 1.5,
    "NOT x = 4 AND !false": 1,
    "true OR false AND false": 1,
    "(x && 5) + (zero || 7)": 2,
    "(x <> 3) + (x != 4) * 2 + (x == 3) * 4 + (x <= 3) * 8 + (x > 3) * 16": 14,
    "x + 1 in (2, 4)": 1,
    "(colour = 'red') + (colour = 'blue') * 2 + (colour != 'red') * 4 + (colour != sum_text) * 8 + (x = 'red') * 16": 9,
    "colour IN ('blue', \"red\", 3) AND colour != 'Red' AND colour < 'yellow' AND colour != 3": 1,
    "if(zero, 1 / zero, 2) + (zero AND 1 / zero) + (x OR 1 / zero)": 3,
    "[Due date] + priority + preempt + 90 s + 1 d": 1449.5,
    "sum_text = '1 + 1' AND sizes[2] = 8": 1,
    "MIN(x, 2, 9) + max(list(x, 1)) * 10 + abs(-x) * 100": 332,
    "round(x - 0.5) * 10 + round(0.5 - x)": 27,
    "round(x / 24, 2)": 0.13,
    "round(x * 50, -2)": 200,
    "floor(-x / 2) * 10 + ceil(-x / 2)": -21,
    "sqrt(x * 3) + ln(exp(x))": 6,
    "now() + hour() * 100 + weekday() * 1000": 1090,
    "log('seen', x) + (text(colour, x, '-', 0.5) = 'red3-0.5')": 2,
    "token.id * 10 + token.case + (token.block = 'Note')": 45,
    "token.created * 100 + token.age + count(token.children)": 3060,
    "token = token AND token != members('Z')[1]": 1,
    "contains(list(1, x), x) * 10 + contains(list(1, x), 2)": 10,
    "sum(append(sizes, x)) * 10 + count(sizes)": 152,
    "all(list()) + any(list()) * 2 + all(list(1, zero)) * 4 + any(list(zero, x)) * 8 + sum(list())": 9,
    "sum(members('Z'), w * token.id)": 19,
    "filter(tokens_at('Work'), w > 5)[1].id + tokens_at('Enter')[1].w * 10": 92,
    "content('Work') * 100 + content('Z') * 10 + content('R')": 221,
    "waiting('Work') * 1000 + waiting('Z') * 100 + waiting('R') * 10 + waiting('Enter')": 1111,
    "cases_under_way()": 4,
    "available('R') + available('Idle')": 2.5,
    "stock('M') + on_order('M') * 10": 41.5,
    "is_open('S') + is_open('Late') * 2": 2,
    "lookup('T', colour, 'b') + lookup('T', x, 1) + (lookup('T', x, 'b') = 'ten')": 13,
    "uniform(x, x) + triangular(x, x, x) + pert(x, x, x) + normal(x, zero) + lognormal(x, zero) + randint(x, x)": 18,
    "exponential(zero) + poisson(zero) + chance(zero) + chance(zero + 1) + series(x, 1) + discrete(9, zero, x, 1)": 7,
}


@pytest.mark.parametrize(("expression", "wanted"), VALUES.items())
def test_value(expression, wanted):
    assert value_of(expression) == pytest.approx(wanted)


def test_every_function_but_the_draws_has_a_worked_value():
    """That of `copy` is among the tests of copies."""
    draws = {"erlang", "gamma", "weibull", "beta", "empirical"}
    assert set(FUNCTIONS) - set(re.findall(r"(\w+)\(", " ".join(VALUES).lower())) == {*draws, "copy"}


@pytest.mark.parametrize(
    "expression",
    [
        *("x / zero", "x % zero", "zero ^ -1", "(-x) ^ 0.5", "sqrt(-x)", "ln(zero)", "exp(x * 1000)", "x ^ 1000"),
        *("w", "colour + 1", "colour", "colour < x", "token.parent.x", "x.w", "x[1]", "sizes + 1", "count(x)"),
        *("sizes[zero]", "sizes[x]", "sizes[x / 2]", "sizes[x * 1e30]", "min(filter(members('Z'), false))"),
        *("sum(sizes, w)", "sum(members('Z'))", "lookup('T', zero, 'a')", "lookup('T', colour, x)"),
        *("uniform(x, 1)", "randint(x, 1)", "exponential(-x)", "normal(1, -x)", "lognormal(zero, 1)", "chance(x)"),
        *("triangular(0, x, 1)", "pert(0, x, 1)", "erlang(1, zero)", "gamma(zero, 1)", "weibull(zero, 1)"),
        *("beta(zero, 1)", "poisson(-x)", "poisson(x * 1e30)", "discrete(1, zero)", "discrete(1, -x, 2, 9)"),
    ],
)
def test_a_value_that_makes_no_sense_is_a_run_error_that_names_the_place(expression):
    with pytest.raises(RunError, match=r"At time 90, token 4: .*Note.*tallies"):
        value_of(expression)


def test_labels_are_set_in_order_after_the_values_of_a_row():
    source = arrivals(0, 0, 0, a=[1, 2, 3]) | {"labels": {"b": "a * series(10, 100)", "a": "b + 1"}}
    assert end_times(model([source, assign(c="a", a=0), activity("Work", "a + c"), sink()])) == [11, 201, 31]


def random_line(*extra, name="Work", seed=1, duration="uniform(0, 1)"):
    source = block("source", "In", every="exponential(5)", limit=20)
    work = activity(name, duration, id="work", position=[len(name), 0])
    return model(
        [source, *extra, work, block("decide", "Pick")],
        [sink()],
        [activity("More", "uniform(0, 1)"), "Out"],
        flows=[flow("Pick", "Out", chance=1), flow("Pick", "More", chance=1)],
        run={"seed": seed},
    )


def test_renaming_moving_or_adding_a_block_changes_no_other_draw():
    times = end_times(random_line())
    assert end_times(random_line(name="Renamed")) == times
    assert end_times(random_line(assign(x="uniform(0, 1)"))) == times
    assert end_times(random_line() | {"blocks": random_line()["blocks"][::-1]}) == times
    assert end_times(random_line(duration="0 + uniform(0, 1) + 0 * normal(0, 1)")) == times
    assert end_times(random_line(seed=2)) != times
    assert results(random_line(), 2).end_time != results(random_line(), 1).end_time


def test_equal_draws_in_different_places_differ():
    same = "uniform(0, 1)"
    notes = [block("record", name, tallies={f"{name}1": same, f"{name}2": same}) for name in "AB"]
    notes.append(block("record", "C", tallies={"C": f"{same} - {same}"}))
    tallies = results(model([arrivals(0), *notes, sink()])).statistics["tallies"]
    assert len({0, *(each["max"] for each in tallies.values())}) == 6


@pytest.mark.parametrize(
    "draw", ["beta(X, X)", "beta(X, 1)", "gamma(X, 1)", "erlang(1, X)", "poisson(X)", "weibull(X, 1)"]
)
@pytest.mark.parametrize("parameter", ["0", "1e-320", "1e-9", "1e15", "1e299", "1e299 * 1e299"])
def test_numpy_is_never_given_a_parameter_that_it_refuses(draw, parameter):
    try:
        value = value_of(draw.replace("X", f"({parameter} + zero)"))
    except RunError as error:
        assert error.site.element == 'Record "Note"'
    else:
        assert 0 <= value < 1e300
