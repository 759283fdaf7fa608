"""Diagrams that say more, or less, than BPMN's rules make of them."""

import pytest

from tests.exchange.bpmn.diagrams import bimp, control, document, imported, outcome, scenario, steps
from tests.exchange.flowcharts.drawings import said, visits


def named(ways, **names):
    for key, name in names.items():
        ways = ways.replace(f'id="{key}" name="{key}"', f'id="{key}"').replace(
            f'id="{key}"', f'id="{key}" name="{name}"'
        )
    return ways


def pools(first, second, *messages):
    flows = "".join(f'<messageFlow id="m{a}" sourceRef="{a}" targetRef="{b}"/>' for a, b in messages)
    return document(
        steps(first), f'<process id="other">{steps(second)}</process><collaboration>{flows}</collaboration>'
    )


def test_a_bimp_file_runs_until_its_last_case_has_ended(tmp_path):
    given = bimp('type="FIXED" mean="7200"').replace('type="EXPONENTIAL" mean="NaN"', 'type="FIXED" mean="1"')
    result = imported(tmp_path, document(steps("start>A>end"), given.replace('totalAmount="2"', 'totalAmount="1"')))
    found = outcome(result.model).statistics
    assert found["cases"]["finished"] == 25
    assert found["resources"]["Clerk"]["utilization"] == pytest.approx(1, abs=0.001)
    assert "Run: it ends with the last of the cases" in said(result)


def test_a_trigger_count_without_a_duration_does_too(tmp_path):
    given = scenario(start=control(InterTriggerTimer=10, TriggerCount=3), A=5)
    assert outcome(imported(tmp_path, document(steps("start>A>end"), given)).model).end_time == 35


def test_a_message_flow_from_a_gateway_is_one_of_its_branches(tmp_path):
    result = imported(tmp_path, pools("start>xor>A>end", "B>end2", ("xor", "B")))
    found = visits(result)
    assert (found["A"] + found["B"], found["B"]) == (pytest.approx(1), pytest.approx(0.5, abs=0.25))
    assert "is one of its branches" in said(result)


def test_a_message_is_a_further_way_in_where_it_cannot_meet_the_flow(tmp_path):
    result = imported(tmp_path, pools("start>xor>Answer>end; xor>Ask>end3", "B>C>end2", ("Ask", "B"), ("C", "Answer")))
    assert visits(result)["Answer"] == 1
    assert 'each message for "Answer" starts that step' in said(result)


def test_a_task_still_waits_for_a_message_that_its_case_has_asked_for(tmp_path):
    result = imported(tmp_path, pools("start>Ask>Answer>end", "B>C>end2", ("Ask", "B"), ("C", "Answer")))
    assert (visits(result)["Answer"], "starts once it has the message" in said(result)) == (1, True)


def test_each_message_starts_only_its_own_step_of_a_pool_without_a_start(tmp_path):
    found = visits(imported(tmp_path, pools("start>xor>A>end; xor>B>end", "C>end2; D>end2", ("A", "C"), ("B", "D"))))
    assert (found["C"], found["D"], found["end2"]) == (found["A"], found["B"], 1)


def test_remarks_name_the_blocks_of_the_model_and_repeated_labels_stay_as_written(tmp_path):
    ways = steps("start>xor1>A>xor2>B>end; xor1>xor2; xor2>end")
    result = imported(tmp_path, document(named(ways, xor1="", xor2="", xor1_A="Yes", xor2_B="Yes")))
    assert 'Decide "Choice": 50% go to "A", 50% go to "Choice 2".' in said(result)
    assert [flow.name or flow.caption for flow in result.model.flows if flow.to in "AB"] == ["Yes", "Yes"]


def test_many_equal_chances_are_said_once(tmp_path):
    ways = "start>xor;" + ";".join(f"xor>T{number}>end" for number in range(10))
    assert 'Decide "xor": 10% take each of 10 flows.' in said(imported(tmp_path, document(steps(ways))))


@pytest.mark.parametrize(
    ("ways", "meeting"),
    [
        ("start>and>A>xor>C>end; and>B>xor", "xor"),
        ("start>and>A>and2>D>and3>C>end; and2>E>and3; and>B>C", "C"),
        ("start>and>A>C>and2>end; and>B>C; and>D>and2", "C"),
        ("start>and>A>and2>C>end; and>B>and2", None),
        ("start>and>A>and2>and3>C>end; and>B>and2; and>D>and3", None),
        ("start>xor>and>A>and2>xor2>end; and>B>and2; xor2>xor", None),
        ("start>and>A>end; and>B>end2", None),
    ],
)
def test_branches_that_meet_without_a_join_get_the_first_line(tmp_path, ways, meeting):
    first = str(imported(tmp_path, document(steps(ways))).remarks[0])
    assert first.startswith(f'Warning: Split "and": its branches meet at "{meeting}"' if meeting else "Assumed")


def test_a_flow_named_always_is_always_taken(tmp_path):
    result = imported(tmp_path, document(named(steps("start>or>A>or2>end; or>B>or2"), or_A="Always")))
    assert (visits(result)["A"], visits(result)["end"]) == (1, 1)
    assert '"Always" means a chance of 100%' in said(result)


@pytest.mark.parametrize(
    ("name", "duration"),
    [
        ("Check (5-10 min)", "uniform(5, 10)"),
        ("Check (30 min to 1 h)", "uniform(30, 60)"),
        ("Type (1 h 30 min)", 90),
        ("Review (~15 min)", 15),
        ("Pack (1 1/2 hours)", 90),
        ("Call 20 mins", 20),
        ("Wait 2 days", 2880),
        ("Ship (5 business days)", 10080),
        ("Pay within 30 days", None),
        ("Call back in 20 mins", None),
        ("File (2 min per page)", None),
        ("Sign (0:30)", None),
    ],
)
def test_a_time_in_a_name_is_read_or_said_to_be_left_out(tmp_path, name, duration):
    result = imported(tmp_path, document(named(steps("start>A>end"), A=name)))
    assert result.model.by_name[name].duration == (duration or "triangular(5, 10, 20)")
    assert ("as its text says" if duration else "the time in its text") in said(result)


def test_what_has_no_effect_is_one_last_line(tmp_path):
    extras = '<association id="a"/><association id="b"/><dataObject id="c" name="Form"/>'
    last = imported(tmp_path, document(steps("start>A>end") + extras)).remarks[-1]
    assert str(last) == 'Left out: 2 associations, 1 data object: no effect on the results ("Form").'
