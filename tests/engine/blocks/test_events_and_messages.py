import pytest
from msgspec.structs import replace

from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.model.checks import check
from modeler.model.data.loader import load_data
from modeler.model.edits.connecting import next_outlet, without_stale_chances
from modeler.model.edits.elements import replaced
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, arrivals, block, end_times, ends, figures, flow, model, results, sink, start


def event(start, end, **fields):
    return flow(start, end, "event", **fields)


def join(by, name="Join"):
    return activity(name, collect={"type": "join", "by": by})


def send(message, **fields):
    return block("send", f"Send {message}", message=message, **fields)


def receive(message, **fields):
    return block("receive", f"Get {message}", message=message, **fields)


def page(*blocks):
    return [each | {"page": "P"} if isinstance(each, dict) else each for each in blocks]


def reasons(data, time):
    with start(data) as simulation:
        simulation.advance(until=time)
        paused = simulation.paused()
        return [str(wait) for token in paused.tokens if (wait := why_waiting(paused, token))]


def test_the_earliest_timer_wins_and_reminders_stop_with_the_work():
    ways = [
        event("Work", "Late", after=50),
        event("Work", "Early", after=35),
        event("Work", "Reminded", after=10, interrupts=False, repeats=True),
        event("Work", "Twice", after=4, interrupts=False, repeats=True, limit=2),
    ]
    data = model([arrivals(0), activity("Work", 100), sink()], *([sink(way["to"])] for way in ways), flows=ways)
    expected = [("Early", 35), ("Reminded", 10), ("Reminded", 20), ("Reminded", 30), ("Twice", 4), ("Twice", 8)]
    assert [(name, time) for _, name, time in ends(data)] == expected


def test_work_that_ends_as_its_timer_goes_off_is_done():
    data = model([arrivals(0), activity("Work", 5), sink()], [sink("Late")], flows=[event("Work", "Late", after=5)])
    assert ends(data) == [[1, "Out", 5]]


def test_an_event_applies_to_the_tokens_for_which_its_condition_holds():
    line = [arrivals(0, 0, urgent=[0, 1]), activity("Work", 9), sink()]
    data = model(line, [sink("Late")], flows=[event("Work", "Late", after=2, when="urgent")])
    assert ends(data) == [[1, "Out", 9], [2, "Late", 2]]


def test_a_timer_may_repeat_at_once_up_to_its_limit():
    way = event("Work", "Out", after="gap", interrupts=False, repeats=True, limit=3)
    data = model([arrivals(0), activity("Work", 1), sink()], flows=[way], variables={"gap": 0})
    assert end_times(data) == [0, 0, 0, 1]


def called(*ways, **fields):
    """A call of a process in which two tasks share a clerk, inside a split whose other branch takes 1."""
    inside = page(block("process_start", "Begin"), block("split", "Both"), activity("A", 20, "Clerk"), join("process"))
    return model(
        [
            arrivals(0),
            block("split", "Outer"),
            block("subprocess", "Call", process="P"),
            join("family", "Meet"),
            sink(),
        ],
        ["Outer", activity("Other", 1), "Meet"],
        [*inside, *page(block("process_end", "Return"))],
        page("Both", activity("B", 20, "Clerk"), "Join"),
        flows=ways,
        processes=[{"name": "P"}],
        resources=[{"name": "Clerk"}],
        **fields,
    )


def test_a_join_by_process_lets_a_subprocess_return_once():
    assert end_times(called()) == [40]


@pytest.mark.parametrize("way", [event("Call", "Meet", after=25), event("Begin", "Return", after=25)])
def test_a_timer_on_a_subprocess_or_its_start_ends_all_inside_and_frees_their_resources(way):
    data = called(way, run={"until": 50})
    assert end_times(data) == [25]
    assert figures(data, "resources.Clerk.utilization", "blocks.Call.staytime.mean") == [0.5, 25]


def test_a_timer_on_a_source_ends_the_case_wherever_it_is():
    line = [arrivals(0, 1, work=[3, 30]), activity("A", 4), activity("B", "work"), sink()]
    assert ends(model(line, [sink("Late")], flows=[event("In", "Late", after=10)])) == [[1, "Out", 7], [2, "Late", 11]]


def enquiry(*ways, answers="true"):
    return model(
        [
            arrivals(0, 1, work=[20, 5]),
            send("Request"),
            receive("Reply"),
            block("record", "Note", tallies={"p": "price"}),
            sink(),
        ],
        [
            receive("Request"),
            activity("Quote", "work"),
            block("assign", "Price", set={"price": "work * 2"}),
            sink("Silent"),
        ],
        [send("Reply"), sink("Sent")],
        [sink("Gone")] * bool(ways),
        flows=[flow("Price", "Send Reply", when=answers), *ways],
    )


def test_a_reply_goes_to_its_own_case_with_its_labels():
    assert [end for end in ends(enquiry()) if end[1] == "Out"] == [[1, "Out", 20], [2, "Out", 6]]
    assert figures(enquiry(), "cases.created", "tallies.p.mean") == [2, 25]


def test_a_token_says_which_message_it_waits_for():
    found = reasons(enquiry(event("Get Reply", "Gone", after=30)), 10)
    assert found == ['it waits for its timer, at 30 or the message "Reply" from Send Reply']


def test_a_token_whose_message_cannot_come_is_stuck_or_leaves_unanswered():
    (warning, *_) = results(enquiry(answers="work < 9")).warnings
    assert 'at "Get Reply" can never move' in warning
    assert [1, "Gone", 20] in ends(enquiry(flow("Get Reply", "Gone", "unanswered"), answers="work < 9"))


def test_a_message_is_kept_until_it_is_taken():
    assert end_times(model([arrivals(0), send("M"), activity("A", 5), receive("M"), sink()])) == [5]


def test_a_message_to_any_case_goes_to_the_one_that_has_waited_longest():
    data = model(
        [arrivals(0, 1), receive("M"), sink()], [arrivals(4, 9, name="Post"), send("M", to="any"), sink("Sent")]
    )
    assert [end for end in ends(data) if end[1] == "Out"] == [[1, "Out", 4], [2, "Out", 9]]


def test_cancelling_a_process_spares_the_one_that_a_message_started():
    def data(scope):
        return model(
            [
                arrivals(0),
                send("M"),
                block("split", "Both"),
                activity("A", 2),
                block("cancel", "Stop", scope=scope),
                sink(),
            ],
            ["Both", activity("B", 5), "Out"],
            [receive("M"), activity("C", 9), "Out"],
        )

    assert (end_times(data("process")), end_times(data("case"))) == ([2, 9], [2])


def test_an_inclusive_join_waits_only_while_a_token_can_still_come():
    data = model(
        [arrivals(0, 1, leaves=[1, 0]), block("split", "Both"), activity("A", 2), join("inclusive"), sink()],
        ["Both", activity("B", 6), activity("C", 10), "Join"],
        [activity("D", 50), sink("Elsewhere")],
        flows=[flow("B", "D", when="leaves")],
    )
    assert [end for end in ends(data) if end[1] == "Out"] == [[1, "Out", 6], [2, "Out", 17]]
    assert reasons(data, 2) == [
        "others of its process are still under way that can come to the join; it waits for token 2"
    ]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "Say when the event happens"),
        ({"after": 1, "message": "Reply"}, "not both"),
        ({"after": 1, "repeats": True}, "cannot repeat"),
        ({"after": 0, "repeats": True, "interrupts": False}, "repeat for ever"),
        ({"after": 1, "chance": 0.5}, "has no chance"),
        ({"message": "Replay"}, 'No Send block sends the message "Replay". Did you mean "Reply"?'),
    ],
)
def test_faulty_events_are_reported(fields, message):
    built = from_data(enquiry(event("Quote", "Gone", **fields)))
    assert any(message in problem.message for problem in check(built, load_data(built)))


def test_flows_from_a_receive_block_without_a_message_are_events():
    built = from_data(model([block("receive", "Race")]))
    assert next_outlet(built, built.blocks[0]) == "event"


def test_a_flow_that_becomes_an_event_takes_no_part_in_the_chances():
    ways = [flow("A", "Out", chance=50), flow("A", "Late", chance=50), event("A", "Out", after=1)]
    before = from_data(model([activity("A")], [sink()], [sink("Late")], flows=ways))
    after = without_stale_chances(before, replaced(before, [replace(before.flows[1], outlet="event")]))
    assert [each.chance for each in after.flows] == [None] * 3


def test_an_inclusive_join_waits_for_a_token_that_will_be_carried_from_a_store():
    bus = [arrivals(5, name="Bus") | {"counted": False}, block("pull", "Board", from_="Stop"), activity("Drive", 4)]
    data = model(
        [arrivals(0), block("split", "Both"), activity("A", 2), join("inclusive"), sink()],
        ["Both", block("store", "Stop")],
        [*bus, block("drop", "Alight"), sink("Depot")],
        flows=[flow("Alight", "Join", "dropped")],
    )
    assert [end for end in ends(data) if end[1] == "Out"] == [[1, "Out", 9]]
