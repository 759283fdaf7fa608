"""What is assumed where a diagram leaves its choices, times or messages open. The token game tests the rest."""

import pytest

from modeler.exchange.bpmn.exporter.exporting import to_bpmn
from tests.exchange.bpmn.diagrams import control, document, imported, outcome, scenario, steps


@pytest.fixture
def run(tmp_path):
    def visits_and_remarks(*parts, cases=None, **parameters):
        parameters |= {"start": control(InterTriggerTimer=1000, TriggerCount=cases)} if cases else {}
        result = imported(tmp_path, document(*parts, scenario(**parameters) if parameters else ""))
        results = outcome(result.model)
        assert results.warnings == []
        blocks = results.statistics["blocks"]
        return {name: each["input"] for name, each in blocks.items()}, "\n".join(map(str, result.remarks)), blocks

    return visits_and_remarks


def node(tag, name, trigger="", inside="", **attributes):
    definition = f"<{trigger}EventDefinition>{inside}</{trigger}EventDefinition>" if trigger else ""
    written = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f'<{tag} id="{name}" name="{name}"{written}>{definition}</{tag}>'


def timer(name, time="", host=None, **attributes):
    place = {"attachedToRef": host} if host else {}
    inside = f"<timeDuration>{time}</timeDuration>" if time else ""
    return node("boundaryEvent" if host else "intermediateCatchEvent", name, "timer", inside, **place, **attributes)


def pool(ways, *written, name="other"):
    return f'<process id="{name}">{steps(ways, *written)}</process>'


def talk(*pairs):
    flows = ('<messageFlow sourceRef="{}" targetRef="{}"/>'.format(*pair.split(">")) for pair in pairs)
    return f"<collaboration>{''.join(flows)}</collaboration>"


@pytest.mark.parametrize(
    ("chances", "has_default", "shares"),
    [
        ((0.7, 0.6, 0.05), False, (0.7, 0.6, 0.05)),
        ((0.3, 0.15, 0.05), False, (0.6, 0.3, 0.1)),
        ((0.5, 0.5, 0.2), True, (0.5, 0.5, 0.2)),
        ((0.5, 0.2), True, (0.5, 0.2, 0.4)),
        ((), False, (4 / 7,) * 3),
    ],
)
def test_each_flow_of_an_inclusive_split_gets_its_share(run, chances, has_default, shares):
    split = node("inclusiveGateway", "or1", **({"default": "or1_C"} if has_default else {}))
    given = {f"or1_{name}": control(Probability=chance) for name, chance in zip("ABC", chances, strict=False)}
    visits, _, _ = run(steps("start>or1>A>or2>end; or1>B>or2; or1>C>or2", split), cases=1500, **given)
    assert visits["end"] == 1500
    assert [visits[name] / 1500 for name in "ABC"] == pytest.approx(shares, abs=0.035)


def test_the_shares_of_an_inclusive_split_survive_an_export(tmp_path):
    given = {f"or1_{name}": control(Probability=share) for name, share in (("A", 0.7), ("B", 0.6), ("C", 0.05))}
    text = document(
        steps("start>or1>A>end; or1>B>end; or1>C>end"), scenario(start=control(InterTriggerTimer=0.3), **given)
    )
    blocks = outcome(imported(tmp_path, to_bpmn(imported(tmp_path, text).model)).model).statistics["blocks"]
    shares = [blocks[name]["input"] / blocks["start"]["input"] for name in "ABC"]
    assert shares == pytest.approx([0.7, 0.6, 0.05], abs=0.035)


def test_assumed_work_mostly_beats_a_short_timer(run):
    visits, remarks, _ = run(steps("start>A>end; edge>A", timer("edge", "PT3M", "A")))
    assert "it takes triangular(1, 2, 4) minutes" in remarks
    assert visits["start"] == visits["end"] < visits["A"] < 1.5 * visits["end"]


def test_a_daily_reminder_is_known_by_its_name(run):
    reminder = timer("daily", host="A", cancelActivity="false")
    visits, remarks, _ = run(steps("start>A>end; daily>B>end2", reminder), cases=2, A=3.5 * 1440)
    assert (visits["end"], visits["B"]) == (2, 6)
    assert '"daily" repeats' in remarks


def test_a_loop_through_a_timer_goes_on_until_its_process_is_terminated(run):
    parts = (timer("T", "PT10M"), node("endEvent", "stop", "terminate"))
    visits, _, _ = run(steps("start>and>A>stop; and>T>B>T", *parts), cases=2, A=45, B=1)
    assert (visits["stop"], visits["B"]) == (2, 8)


def test_a_timer_that_always_wins_and_leads_back_does_not_keep_the_run_going(tmp_path):
    result = imported(tmp_path, document(steps("start>A>end; edge>A", timer("edge", "PT3M", "A")), scenario(A=9)))
    assert not result.model.run.drain
    assert any("going round without end" in remark.text for remark in result.remarks)


def test_a_pool_without_arrivals_of_its_own_joins_each_case(run):
    other = pool("start2>C>D>E>end2")
    visits, remarks, blocks = run(steps("start>A>B>end"), other, talk("A>D", "E>B"), cases=9, A=1, B=2, C=4, D=8, E=16)
    assert (visits["C"], blocks["end"]["cycle_time"]["mean"]) == (9, 4 + 8 + 16 + 2)
    assert "starts once with each case" in remarks
    assert "never occurs" not in remarks


def test_pools_that_both_have_arrivals_take_messages_from_any_case(run):
    arrivals = control(InterTriggerTimer=1100, TriggerCount=3)
    visits, remarks, blocks = run(steps("start>A>end"), pool("start2>B>end2"), talk("B>A"), cases=3, start2=arrivals)
    assert (visits["end"], blocks["end"]["cycle_time"]["max"]) == (3, 300)
    assert "any case's message will do" in remarks


def test_a_task_waits_for_each_pool_that_writes_to_it(run):
    others = (pool("start2>C>end2"), pool("start3>D>end3", name="third"))
    messages = talk("A>start2", "A>start3", "C>B", "D>B")
    assert run(steps("start>A>B>end"), *others, messages, cases=2, C=5, D=9)[2]["end"]["cycle_time"]["mean"] == 9


def test_two_tasks_that_call_one_pool_each_wait_for_their_own_reply(run):
    messages = talk("A>start2", "B>start2", "end2>A", "end2>B")
    assert (
        run(steps("start>A>B>end"), pool("start2>C>end2"), messages, cases=2, C=5)[2]["end"]["cycle_time"]["max"] == 10
    )


def test_cases_that_are_never_answered_end_apart(run):
    other = pool("start2>xor>C>end2; xor>end3")
    visits, remarks, _ = run(steps("start>A>B>end"), other, talk("A>start2", "C>B"), cases=50)
    assert 0 < visits["end"] == visits["C"] == 50 - visits["Message to B never came"]
    assert "does not come in every case" in remarks


def test_a_timer_without_a_time_takes_those_that_are_never_answered(run):
    main = steps("start>A>race>M>end; race>T>end4", timer("T"), node("intermediateCatchEvent", "M", "message"))
    visits, _, _ = run(main, pool("start2>xor>C>end2; xor>end3"), talk("A>start2", "C>M"), cases=50, C=500)
    assert 0 < visits["end4"] == visits["end3"] == 50 - visits["end"]


def test_a_message_that_cannot_come_first_is_left_out(run):
    main = steps("start>M>A>end", node("intermediateCatchEvent", "M", "message"))
    visits, remarks, _ = run(main, pool("start2>C>end2"), talk("A>start2", "C>M"))
    assert visits["end"] == visits["end2"] == visits["start"]
    assert '"C" cannot come before "M"' in remarks


def test_a_signal_starts_every_pool_that_listens(run):
    def signal(tag, name):
        return f'<{tag} id="{name}" name="{name}"><signalEventDefinition signalRef="go"/></{tag}>'

    others = (pool(f"S{n}>end{n}", signal("startEvent", f"S{n}"), name=f"p{n}") for n in (2, 3))
    visits, _, _ = run(steps("start>T>end", signal("intermediateThrowEvent", "T")), *others, '<signal id="go"/>')
    assert visits["end2"] == visits["end3"] == visits["start"]


def test_an_event_subprocess_handles_an_error_of_its_process(run):
    handler = steps("S>B>end2", node("startEvent", "S", "error"))
    main = steps("start>and>A>fail; and>C>end", node("endEvent", "fail", "error"))
    visits, _, _ = run(main + f'<subProcess id="H" triggeredByEvent="true">{handler}</subProcess>', cases=2, A=1, C=9)
    assert (visits["B"], visits["end"]) == (2, 0)


def test_a_rare_endless_loop_is_found_among_cases_that_end(tmp_path):
    ways = steps("start>xor>end; xor>A>end; edge>A", timer("edge", "PT3M", "A"))
    given = scenario(A=9, xor_A=control(Probability=0.05), xor_end=control(Probability=0.95))
    assert not imported(tmp_path, document(ways, given)).model.run.drain
