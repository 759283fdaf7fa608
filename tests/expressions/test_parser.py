import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from modeler.expressions.constants import constant
from modeler.expressions.parser import (
    MAX_DEPTH,
    MAX_LENGTH,
    ExpressionError,
    format_name,
    format_text,
    parse,
    parse_queue_rule,
    split_arguments,
)
from modeler.expressions.tree import THIS_TOKEN, Call, Member, Name, Number, Text, nodes
from modeler.expressions.words import words

QUICK = settings(
    max_examples=400, deadline=None, derandomize=True, database=None, suppress_health_check=[HealthCheck.too_slow]
)


@pytest.mark.parametrize(
    ("text", "same_as"),
    [
        ("1 + 2 * 3", "1 + (2 * 3)"),
        ("1 - 2 - 3", "(1 - 2) - 3"),
        ("2 ^ 3 ^ 2", "2 ^ (3 ^ 2)"),
        ("-2 ^ 2", "-(2 ^ 2)"),
        ("a OR b AND NOT c = 1", "a || (b && !(c == 1))"),
        ("a <> 1", "a != 1"),
        ("x in (1, 2) and TRUE", "(x IN (1, 2)) AND 1"),
        ("MAX(a, 'b')", 'max([a], "b")'),
        ("order + android + nothing + index", "[order] + [android] + [nothing] + [index]"),
    ],
)
def test_precedence_and_spellings(text, same_as):
    assert parse(text) == parse(same_as)


def test_brackets_make_a_name_or_an_index_by_their_place():
    assert parse("[Due Date][1]") == Call("index", (Name("Due Date"), Number(1)))
    assert parse("token.parent.[Due Date]") == Member(Member(THIS_TOKEN, "parent"), "Due Date")


@pytest.mark.parametrize(("text", "minutes"), [("90 s", 1.5), ("5min", 5), ("2 H", 120), ("1 d + 1e1", 1450)])
def test_times_are_in_the_models_unit(text, minutes):
    assert constant(parse(text), 60) == minutes


@pytest.mark.parametrize(
    ("text", "says", "position"),
    [
        ("", "empty", 0),
        ("1 +", "missing at the end", 3),
        ("f(1", "not closed", 3),
        ("a = 'b", "quote at character 5", 4),
        ("1,5", "decimals with a point", 1),
        ("5 hours", "units of time", 2),
        ("due date", "square brackets", 4),
        ("1e999", "too large", 0),
        ("1 < 2 < 3", "unexpected", 6),
        ("1" * (MAX_LENGTH + 1), "longer than", 0),
        ("-" * (MAX_DEPTH + 1) + "1", "nests", 0),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_say_what_and_where(text, says, position):
    with pytest.raises(ExpressionError, match=says) as caught:
        parse(text)
    assert caught.value.position == position


def test_queue_rules():
    assert parse_queue_rule(" LIFO ").last_first
    keys = parse_queue_rule("order by max(a, b) DESC, [x, y] asc, desc").keys
    assert [(key.text, key.descending) for key in keys] == [("max(a, b)", True), ("[x, y]", False), ("desc", False)]


def test_arguments_are_split_at_their_own_commas():
    assert split_arguments("f(g(1, 2), 'a,b' , [c, d])") == ["g(1, 2)", "'a,b'", "[c, d]"]


PIECES = ["a", "b1", "é", "[a b]", "token", "1", ".5", "2e3", "5 min", "s", "'x'", '"', "max", "if", "NOT", "or", "in"]
PIECES += [*"()[],.+-*/^%<>=! \n²٣ſİ", "ORDER BY ", " DESC"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=12)


@QUICK
@given(TEXTS)
def test_any_text_parses_or_gives_a_clear_error(text):
    for read in (parse, parse_queue_rule):
        try:
            read(text)
        except ExpressionError as error:
            assert 0 <= error.position <= len(text)
    assert "".join("".join(text[word.start : word.end] for word in words(text)).split()) == "".join(text.split())


WELL_FORMED = st.recursive(
    st.sampled_from(["a", "[a b]", "order", "s", "1", "5 s", "'a'", "token.a", "token.[a b]"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["({})+{}", "max({},{})", "({})[{}]", "(NOT({}) OR {})", "({} IN({}))"]),
        inner,
        inner,
    ),
    max_leaves=6,
)


@QUICK
@given(WELL_FORMED)
def test_renaming_sees_the_names_that_the_parser_sees(text):
    names = [node.name for node in nodes(parse(text)) if isinstance(node, Name)]
    assert [word.value for word in words(text) if word.kind == "name"] == names


@pytest.mark.parametrize("name", ["a", "Due Date", "in", "Token", "2nd", "größe", "a-b"])
def test_spelt_names_and_texts_read_back(name):
    assert (parse(format_name(name)), parse(format_text(f'{name}"'))) == (Name(name), Text(f'{name}"'))
