"""Why a token waits. Each answer asks the very tests that hold the token back, so the two cannot disagree."""

from dataclasses import replace
from functools import singledispatch

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.activity.batches import ENOUGH, SIZE, SMALLEST, Batches, Gatherer
from modeler.engine.blocks.activity.blocked_output import BlockedOutput
from modeler.engine.blocks.activity.collectors import Bucket, bucket_of
from modeler.engine.blocks.activity.input_queues import Gate
from modeler.engine.blocks.activity.instance_joins import InclusiveJoin, ProcessJoin
from modeler.engine.blocks.activity.joins import FamilyJoin, FlowJoin
from modeler.engine.blocks.base import WorkStation
from modeler.engine.blocks.conveyor.conveyor import Conveyor
from modeler.engine.blocks.enter_exit_zone import EnterZone
from modeler.engine.blocks.events import Subscription
from modeler.engine.blocks.messages import Receive
from modeler.engine.blocks.stores.pull import Pull
from modeler.engine.blocks.stores.store import Store
from modeler.engine.core.block import Block
from modeler.engine.core.fixed_point import ENDLESS, format_amount, format_number, in_ones
from modeler.engine.errors import RunError
from modeler.engine.evaluation.values import format_value
from modeler.engine.reporting.conveyor_reasons import at_entrance, behind_first, refusal_of
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.pull_reasons import in_store, wanted_by
from modeler.engine.reporting.short_numbers import format_above
from modeler.engine.reporting.shortages import absence, never_on_shift_together, shortage
from modeler.engine.reporting.travel_reasons import units_on_their_way
from modeler.engine.reporting.waits import Wait, listed
from modeler.engine.resources.holdings import first_absent
from modeler.engine.tokens.calls import Call
from modeler.engine.tokens.relations import Family, outermost_carrier
from modeler.engine.tokens.token import (
    AWAITING_OUTPUT,
    AWAITING_UNITS,
    NO_TOKEN,
    NOT_BEGUN,
    PAUSED,
    QUEUED,
    REQUESTING,
    SETTING_UP,
    WORKING,
    Token,
)
from modeler.engine.zones.entrants import count_entrants
from modeler.engine.zones.limits import Limit
from modeler.engine.zones.zone import Zone

READY = Wait("ready", "nothing holds it back; it is about to be tested")


def why_waiting(paused: PausedRun, token: Token) -> Wait | None:
    """Returns why the token waits, or None if it doesn't. A member of a batch gets its batch's answer."""
    kernel = paused.run.kernel
    inspecting, kernel.inspecting = kernel.inspecting, True
    paused.repairs_explained.clear()
    try:
        return _reason(paused, outermost_carrier(token))
    except RunError as error:
        return Wait(
            "output" if token.state == AWAITING_OUTPUT else "gate", f"its test cannot be made now: {error.cause}"
        )
    finally:
        kernel.inspecting = inspecting


def _reason(paused: PausedRun, token: Token) -> Wait | None:
    if token.state > WORKING or token.block is None:
        return None
    if token.state == AWAITING_UNITS:
        return _suspended(paused, token, units_on_their_way(paused, token))
    needs_shifts = token.state in (REQUESTING, PAUSED) and len(paused.run.calendars) > 1
    if needs_shifts and (wait := never_on_shift_together(paused, token)):
        return wait
    if token.state == REQUESTING and token.request:
        return _suspended(paused, token, shortage(paused, token, token.request) or READY)
    return reason_at(token.block, paused, token)


@singledispatch
def reason_at(block: Block, paused: PausedRun, token: Token) -> Wait | None:
    """Why a token at this block waits, other than for resources. Each kind of station registers its answer."""
    raise NotImplementedError(f"No reason for waiting is registered for {type(block).__name__}.")


@singledispatch
def refusal_at(station: WorkStation, paused: PausedRun, token: Token) -> Wait:
    """Why a station does not accept a blocked token. Each kind of `WorkStation` registers its answer."""
    raise NotImplementedError(f"No reason for refusing is registered for {type(station).__name__}.")


@reason_at.register
def _at_entrance(block: EnterZone, paused: PausedRun, token: Token) -> Wait:
    zone = block.zone_of(token)
    return _at_zone(paused, token, zone).at(paused.place_of(token, zone.admission.wait_queues()))


@reason_at.register
def _at_receive(block: Receive, paused: PausedRun, token: Token) -> Wait:
    awaited, senders, all_senders = [], [], paused.run.features.messages.senders
    for each in token.extras().listeners or ():
        if isinstance(each, Subscription) and each.left and each.trigger.interrupts:
            if each.mailbox and each.mailbox.letters:
                return READY
            if each.timer:
                awaited.append(
                    f"its timer, at {format_number(round(block.kernel.in_units(float(each.timer.time)), 4))}"
                )
            else:
                names = [sender.name for sender in all_senders.get(each.trigger.message, ())]
                senders += names
                awaited.append(f'the message "{each.trigger.message}" from {listed(names, "or") or "no block"}')
    return Wait(
        "message", f"it waits for {listed(awaited, 'or') or 'an event, and none applies to it'}", tuple(senders)
    )


@reason_at.register
def _at_store(block: Store, paused: PausedRun, token: Token) -> Wait:
    return in_store(paused, block).at(paused.place_of(token, [block.queue]))


@reason_at.register
def _at_pull(block: Pull, paused: PausedRun, token: Token) -> Wait:
    return (wanted_by(paused, token) or READY).at(paused.place_of(token, block.wait_queues()))


@reason_at.register
def _at_conveyor(block: Conveyor, paused: PausedRun, token: Token) -> Wait | None:
    if token.state == QUEUED:
        return (at_entrance(paused, block, token) or READY).at(paused.place_of(token, [block.entrance]))
    if block.output is None or (first := block.output.queue.first) is None:
        return None
    wait = _for_output(paused, first.token, block.output, "is at the end of the belt")
    return wait if token is first.token else None if wait is READY else behind_first(block, first.token, wait)


@refusal_at.register
def _refused_by_conveyor(conveyor: Conveyor, paused: PausedRun, token: Token) -> Wait:
    return refusal_of(paused, conveyor, token)


@refusal_at.register
def _refused_by_activity(activity: Activity, paused: PausedRun, token: Token) -> Wait:
    if isinstance(gate := activity.input_queue, Gate) and not gate.is_open_for(token):
        return _shut_gate(paused, gate)
    return _full(paused, activity)


@reason_at.register
def _at_activity(block: Activity, paused: PausedRun, token: Token) -> Wait | None:
    state = token.state
    if state == QUEUED:
        queue = token.entry and token.entry.queue
        return _in_input_queue(paused, token, block).at(paused.place_of(token, [queue] if queue else []))
    if state == PAUSED:
        absent = first_absent(token, True)
        return _suspended(paused, token, absence(paused, absent)) if absent else READY
    if state == AWAITING_OUTPUT and block.output:
        return _for_output(paused, token, block.output).at(paused.place_of(token, [block.output.queue]))
    if state == SETTING_UP and (side_task := token.extras().side_task):
        wait = _reason(paused, side_task.helper)
        key = format_value(token.extras().setup_key)
        if wait is None:
            return Wait("changeover", f"{block.name} is being set up for {key}", (block.name,))
        return replace(wait, cause=f"the changeover for {key} {wait.cause}")
    if state == WORKING and block.calendar and not block.calendar.is_open and token.time > block.kernel.now:
        return paused.closed("schedule", "its time doesn't run", block.calendar)
    return None


def _suspended(paused: PausedRun, token: Token, wait: Wait) -> Wait:
    if not token.is_interrupted():
        return wait
    if token.extras().work_left == NOT_BEGUN:
        return replace(wait, cause=f"its changeover is paused; {wait.cause}", suspended=True)
    left = paused.run.kernel.in_units(float(token.extras().work_left))
    cause = f"suspended with {format_number(round(left, 4))} {paused.run.model.time_unit} of work left; {wait.cause}"
    return replace(wait, cause=cause, figures={**wait.figures, "work_left": left}, suspended=True)


def _at_zone(paused: PausedRun, token: Token, zone: Zone) -> Wait:
    admission, entry, name = zone.admission, token.entry, zone.name
    assert entry is not None
    strict = name not in paused.run.features.loosely_exited
    if admission.allows(token, entry.marks):
        first = admission.queue.first
        if not admission.enforces_order or first is None or first is entry:
            return READY
        cause = f"it would fit, but {name} enforces the order of its queue"
        fixed = not admission.discipline.live
        return Wait("order", cause, (name,), holders=[first.token], holders_are="first is", up_to_holders=fixed)
    if (count := count_entrants(token)) > admission.places() and admission.max_content:
        most, content = admission.max_content.most(NO_TOKEN), int(zone.members.current)
        return Wait(
            "max_content",
            f"{name} would hold {content + count:,}, max content {most:,}",
            (name,),
            {"would_be": int(content + count), "limit": int(most)},
            paused.holders_of(zone) if count <= most else (),
            up_to_holders=not admission.max_content.live and (strict or count > most),
            up_to_time=paused.changes_with_time(admission.max_content),
        )
    if limit := None if admission.custom else admission.refusal(entry.marks):
        return _over_limit(paused, zone, limit, limit.required(entry.marks), strict)
    assert admission.custom is not None
    check = admission.custom.formula
    cause = f"the custom check of {name} is false: {check.text}"
    return Wait("custom_check", cause, (name,), up_to_time=paused.changes_with_time(check))


def _over_limit(paused: PausedRun, zone: Zone, limit: Limit, required: int, strict: bool) -> Wait:
    constraint, part = limit.constraint, limit.part
    subset = constraint.subset
    what = "the number of tokens" if constraint.calculation < 0 else subset.calculations[constraint.calculation]
    would_be = limit.current() + required
    return Wait(
        "constraint",
        f"{what} of {part.title()} in {zone.name} would be {format_above(in_ones(would_be), in_ones(constraint.most))},"
        f" limit {format_amount(constraint.most)}",
        (zone.name,),
        {"would_be": in_ones(would_be), "limit": in_ones(constraint.most), "required": in_ones(required)},
        paused.holders_of(part) if required <= constraint.most else (),
        up_to_holders=strict and not constraint.formula.live and not subset.evaluates_on_exit,
        up_to_time=paused.changes_with_time(constraint.formula),
    )


def _in_input_queue(paused: PausedRun, token: Token, activity: Activity) -> Wait:
    input_queue, bucket = activity.input_queue, bucket_of(token)
    if isinstance(input_queue, Gate) and not input_queue.is_open_for(token):
        return _shut_gate(paused, input_queue)
    if bucket and not bucket.collector.is_complete(bucket):
        return _incomplete(paused, bucket)
    if bucket and isinstance(input_queue, Gatherer) and not input_queue.may_go():
        if input_queue.calendar and not input_queue.is_in_hours():
            return paused.closed("collection", "its collection is complete, but stays", input_queue.calendar)
        assert input_queue.when is not None
        cause = f"its collection goes only when {input_queue.when.text}"
        return Wait("collection", cause, up_to_time=paused.changes_with_time(input_queue.when))
    return _no_place(paused, activity) or READY


def _shut_gate(paused: PausedRun, gate: Gate) -> Wait:
    if gate.calendar and not gate.is_in_hours():
        return paused.closed("gate", f"the gate of {gate.name} is shut", gate.calendar, gate.name)
    assert gate.condition is not None
    cause = f"the gate of {gate.name} is shut until {gate.condition.text}"
    live = gate.condition.live
    return Wait(
        "gate", cause, (gate.name,), up_to_holders=not live, up_to_time=paused.changes_with_time(gate.condition)
    )


def _no_place(paused: PausedRun, activity: Activity) -> Wait | None:
    if activity.has_place() or activity.capacity is None:
        return None
    places = activity.capacity.most(NO_TOKEN)
    return Wait(
        "capacity",
        f"{activity.name} has {places:,} place{'' if places == 1 else 's'} and none is free",
        (activity.name,),
        {"capacity": int(places), "occupied": int(activity.occupied)},
        paused.holders_of(activity),
        up_to_holders=not activity.capacity.live,
        up_to_time=paused.changes_with_time(activity.capacity),
    )


def _incomplete(paused: PausedRun, bucket: Bucket) -> Wait:
    collector, first = bucket.collector, bucket.first
    assert first is not None
    if isinstance(collector, FamilyJoin) and isinstance(bucket.key, Family):
        needed = collector.needed(bucket.key, bucket.amount)
        absent = [member for member in bucket.key.members() if bucket_of(member) is not bucket]
        figures: dict[str, float] = {"has": int(bucket.size), "needs": int(needed)}
        cause = f"the join has {bucket.size:,} of {needed:,}"
        return Wait("collection", cause, (), figures, absent, "it waits for", up_to_holders=True)
    if isinstance(collector, InclusiveJoin | ProcessJoin):
        cause = "others of its process are still under way"
        cause += " that can come to the join" if isinstance(collector, InclusiveJoin) else ""
        return Wait("collection", cause, (), {}, collector.awaited(bucket, ENDLESS), "it waits for")
    key = "" if bucket.key is None or isinstance(bucket.key, Call) else f" for {format_value(bucket.key)}"
    if isinstance(collector, FlowJoin):
        incoming = paused.run.model.flows_to[collector.name]
        origins = [incoming[inlet].from_ for inlet in collector.missing(bucket)]
        figures = {"has": int(collector.inlets) - len(origins), "needs": int(collector.inlets)}
        return Wait("collection", f"the join{key} has no token from {listed(origins, 'or')}", tuple(origins), figures)
    assert isinstance(collector, Gatherer)
    short = collector.fewer_will_do(first.marks, bucket.overdue > 0)
    needed = first.marks[SMALLEST if short else ENOUGH]
    kind = "batch" if isinstance(collector, Batches) else "group"
    has = f"the {kind}{key} has {format_amount(bucket.amount)}"
    if collector.accept and collector.is_enough(first.marks, bucket.amount, bucket.overdue > 0):
        accepted = first.marks[SIZE] - collector.accepted_load(bucket, first).room
        cause = f"{has}, but accepts only {format_amount(accepted)} of them together: {collector.accept.text}"
        return Wait("collection", cause, (), {"has": in_ones(accepted), "needs": in_ones(needed)})
    if collector.is_enough(first.marks, bucket.amount, bucket.overdue > 0):
        least, most = (format_amount(first.marks[mark]) for mark in (SMALLEST, SIZE))
        figures = {"has": in_ones(bucket.amount), "needs": in_ones(first.marks[SMALLEST])}
        return Wait(
            "collection", f"{has}, but those that fit together don't come to between {least} and {most}", (), figures
        )
    cause = (
        f"{has}, and goes when one has waited long enough" if needed == ENDLESS else f"{has} of {format_amount(needed)}"
    )
    return Wait("collection", cause, (), {"has": in_ones(bucket.amount), "needs": in_ones(needed)})


def _for_output(paused: PausedRun, token: Token, output: BlockedOutput, is_done: str = "has finished") -> Wait:
    obstacles = []
    for flow in output.flows:
        target = flow.target
        if not output.may_take(token, flow):
            continue
        if not isinstance(target, WorkStation) or target.accepts(token, flow):
            return READY
        obstacles.append(refusal_at(target, paused, token))
    fixed = not any(flow.when and flow.when.live for flow in output.flows)
    return Wait(
        "output",
        f"it {is_done}, but {listed([each.cause for each in obstacles]) or 'the condition of no flow holds'}",
        tuple(name for each in obstacles for name in each.elements),
        obstacles[0].figures if obstacles else {},
        [holder for each in obstacles for holder in each.holders],
        up_to_holders=fixed and all(each.up_to_holders for each in obstacles),
        up_to_time=any(each.up_to_time for each in obstacles),
    )


def _full(paused: PausedRun, activity: Activity) -> Wait:
    assert activity.queue_limit is not None
    waiting, most = int(activity.queued()), activity.queue_limit.most(NO_TOKEN)
    no_place = _no_place(paused, activity)
    impatient = activity.max_wait or activity.deadline or activity.queue_limit.live
    return Wait(
        "output",
        f"{activity.name} is full ({waiting:,} waiting, limit {most:,})",
        (activity.name,),
        {"waiting": waiting, "limit": int(most)},
        no_place.holders if no_place else (),
        up_to_holders=bool(no_place and no_place.up_to_holders and not impatient),
        up_to_time=not no_place,
    )
