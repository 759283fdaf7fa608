"""Why a token waits. Each answer asks the very tests that hold the token back, so the two cannot disagree."""

from dataclasses import replace

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.activity.batches import SIZE, SMALLEST, Batches, Gatherer
from modeler.engine.blocks.activity.blocked_output import Output, takes
from modeler.engine.blocks.activity.collectors import Bucket, bucket_of
from modeler.engine.blocks.activity.input_queues import Gate
from modeler.engine.blocks.activity.joins import FamilyJoin, FlowJoin
from modeler.engine.blocks.enter_exit_zone import EnterZone
from modeler.engine.core.fixed_point import ENDLESS, in_ones, spell_amount, spell_number
from modeler.engine.errors import RunError
from modeler.engine.evaluation.values import spell
from modeler.engine.reporting.shortages import shortage
from modeler.engine.reporting.waits import Moment, Wait, listed
from modeler.engine.tokens.relations import Family, outermost_carrier
from modeler.engine.tokens.token import AT_DOOR, HELD_UP, NOBODY, QUEUED, REQUESTING, SETTING_UP, WORKING, Token
from modeler.engine.zones.admission import count_entrants
from modeler.engine.zones.limits import Limit
from modeler.engine.zones.zone import Zone

READY = Wait("ready", "nothing holds it back; it is about to be tested")


def why_waiting(moment: Moment, token: Token) -> Wait | None:
    """None if it isn't waiting. A member of a batch gets its batch's answer."""
    kernel = moment.plan.kernel
    inspecting, kernel.inspecting = kernel.inspecting, True
    try:
        return _reason(moment, outermost_carrier(token))
    except RunError as error:
        return Wait("output" if token.state == HELD_UP else "gate", f"its test cannot be made now: {error.cause}")
    finally:
        kernel.inspecting = inspecting


def _reason(moment: Moment, token: Token) -> Wait | None:
    block, state = token.block, token.state
    if state == AT_DOOR and isinstance(block, EnterZone):
        return _at_zone(moment, token, block.zone).at(moment.place_of(token, block.zone.admission.lines()))
    if state == REQUESTING and token.claim:
        return _suspended(moment, token, shortage(moment, token, token.claim) or READY)
    if not isinstance(block, Activity):
        return None
    if state == QUEUED:
        line = token.ticket and token.ticket.line
        return _in_input_queue(moment, token, block).at(moment.place_of(token, [line] if line else []))
    if state == HELD_UP and block.output:
        return _for_output(moment, token, block.output).at(moment.place_of(token, [block.output.line]))
    if state == SETTING_UP and (errand := token.extras().errand):
        wait = _reason(moment, errand.helper)
        key = spell(token.extras().setup_key)
        if wait is None:
            return Wait("changeover", f"{block.name} is being set up for {key}", (block.name,))
        return replace(wait, cause=f"the changeover for {key} {wait.cause}")
    if state == WORKING and block.calendar and not block.calendar.is_open and token.time > block.kernel.now:
        return moment.closed("schedule", "its time doesn't run", block.calendar)
    return None


def _suspended(moment: Moment, token: Token, wait: Wait) -> Wait:
    if not token.is_interrupted():
        return wait
    left = moment.plan.kernel.in_units(float(token.extras().work_left))
    cause = f"suspended with {spell_number(round(left, 4))} {moment.plan.model.time_unit} of work left; {wait.cause}"
    return replace(wait, cause=cause, figures={**wait.figures, "work_left": left}, suspended=True)


def _at_zone(moment: Moment, token: Token, zone: Zone) -> Wait:
    admission, ticket, name = zone.admission, token.ticket, zone.name
    assert ticket is not None
    strict = name not in moment.plan.survey.loosely_exited
    if admission.allows(token, ticket.marks):
        first = admission.line.first
        if not admission.enforces_order or first is None or first is ticket:
            return READY
        cause = f"it would fit, but {name} enforces the order of its queue"
        fixed = not admission.rule.live
        return Wait("order", cause, (name,), holders=[first.token], holders_are="first is", up_to_holders=fixed)
    if (count := count_entrants(token)) > admission.places() and admission.max_content:
        most, content = admission.max_content.most(NOBODY), int(zone.members.current)
        return Wait(
            "max_content",
            f"{name} would hold {content + count:,}, max content {most:,}",
            (name,),
            {"would_be": int(content + count), "limit": int(most)},
            moment.holders_of(zone) if count <= most else (),
            up_to_holders=not admission.max_content.live and (strict or count > most),
            up_to_time=moment.changes_with_time(admission.max_content),
        )
    if limit := None if admission.custom else admission.refusal(ticket.marks):
        return _over_limit(moment, zone, limit, limit.required(ticket.marks), strict)
    assert admission.custom is not None
    check = admission.custom.formula
    cause = f"the custom check of {name} is false: {check.text}"
    return Wait("custom_check", cause, (name,), up_to_time=moment.changes_with_time(check))


def _over_limit(moment: Moment, zone: Zone, limit: Limit, required: int, strict: bool) -> Wait:
    constraint, part = limit.constraint, limit.part
    subset = constraint.subset
    what = "the number of tokens" if constraint.calculation < 0 else subset.calculations[constraint.calculation]
    would_be = limit.current() + required
    return Wait(
        "constraint",
        f"{what} of {part.title()} in {zone.name} would be {spell_amount(would_be)},"
        f" limit {spell_amount(constraint.most)}",
        (zone.name,),
        {"would_be": in_ones(would_be), "limit": in_ones(constraint.most), "required": in_ones(required)},
        moment.holders_of(part) if required <= constraint.most else (),
        up_to_holders=strict and not constraint.formula.live and not subset.evaluates_on_exit,
        up_to_time=moment.changes_with_time(constraint.formula),
    )


def _in_input_queue(moment: Moment, token: Token, activity: Activity) -> Wait:
    intake, bucket = activity.intake, bucket_of(token)
    if isinstance(intake, Gate) and not intake.is_open_for(token):
        return _shut_gate(moment, intake)
    if bucket and not bucket.collector.is_complete(bucket):
        return _incomplete(moment, bucket)
    if bucket and isinstance(intake, Gatherer) and not intake.may_go():
        if intake.calendar and not intake.is_in_hours():
            return moment.closed("collection", "its collection is complete, but stays", intake.calendar)
        assert intake.when is not None
        cause = f"its collection goes only when {intake.when.text}"
        return Wait("collection", cause, up_to_time=moment.changes_with_time(intake.when))
    return _no_place(moment, activity) or READY


def _shut_gate(moment: Moment, gate: Gate) -> Wait:
    if gate.calendar and not gate.is_in_hours():
        return moment.closed("gate", f"the gate of {gate.name} is shut", gate.calendar, gate.name)
    assert gate.condition is not None
    cause = f"the gate of {gate.name} is shut until {gate.condition.text}"
    live = gate.condition.live
    return Wait(
        "gate", cause, (gate.name,), up_to_holders=not live, up_to_time=moment.changes_with_time(gate.condition)
    )


def _no_place(moment: Moment, activity: Activity) -> Wait | None:
    if activity.has_place() or activity.capacity is None:
        return None
    places = activity.capacity.most(NOBODY)
    return Wait(
        "capacity",
        f"{activity.name} has {places:,} place{'s' * (places != 1)} and none is free",
        (activity.name,),
        {"capacity": int(places), "occupied": int(activity.occupied)},
        moment.holders_of(activity),
        up_to_holders=not activity.capacity.live,
        up_to_time=moment.changes_with_time(activity.capacity),
    )


def _incomplete(moment: Moment, bucket: Bucket) -> Wait:
    collector, first = bucket.collector, bucket.first
    assert first is not None
    if isinstance(collector, FamilyJoin) and isinstance(bucket.key, Family):
        needed = collector.needed(bucket.key, bucket.amount)
        absent = [member for member in bucket.key.members() if bucket_of(member) is not bucket]
        figures: dict[str, float] = {"has": int(bucket.size), "needs": int(needed)}
        cause = f"the join has {bucket.size:,} of {needed:,}"
        return Wait("collection", cause, (), figures, absent, "it waits for", up_to_holders=True)
    key = "" if bucket.key is None else f" for {spell(bucket.key)}"
    if isinstance(collector, FlowJoin):
        incoming = moment.plan.model.flows_to[collector.name]
        origins = [incoming[inlet].from_ for inlet in collector.missing(bucket)]
        figures = {"has": int(collector.inlets) - len(origins), "needs": int(collector.inlets)}
        return Wait("collection", f"the join{key} has no token from {listed(origins, 'or')}", tuple(origins), figures)
    assert isinstance(collector, Gatherer)
    short = collector.fewer_will_do(first.marks, bucket.overdue > 0)
    needed = first.marks[SMALLEST if short else SIZE]
    kind = "batch" if isinstance(collector, Batches) else "group"
    has = f"the {kind}{key} has {spell_amount(bucket.amount)}"
    cause = (
        f"{has}, and goes when one has waited long enough" if needed == ENDLESS else f"{has} of {spell_amount(needed)}"
    )
    return Wait("collection", cause, (), {"has": in_ones(bucket.amount), "needs": in_ones(needed)})


def _for_output(moment: Moment, token: Token, output: Output) -> Wait:
    obstacles = []
    for flow in output.flows:
        target = flow.target
        if not isinstance(target, Activity) or not flow.applies(token):
            continue
        if takes(target, token, flow):
            return READY
        if isinstance(target.intake, Gate) and not target.intake.is_open_for(token):
            obstacles.append(_shut_gate(moment, target.intake))
        else:
            obstacles.append(_full(moment, target))
    fixed = not any(flow.when and flow.when.live for flow in output.flows)
    return Wait(
        "output",
        f"it has finished, but {listed([each.cause for each in obstacles]) or 'the condition of no flow holds'}",
        tuple(name for each in obstacles for name in each.elements),
        obstacles[0].figures if obstacles else {},
        [holder for each in obstacles for holder in each.holders],
        up_to_holders=fixed and all(each.up_to_holders for each in obstacles),
        up_to_time=any(each.up_to_time for each in obstacles),
    )


def _full(moment: Moment, activity: Activity) -> Wait:
    assert activity.queue_limit is not None
    waiting, most = int(activity.waiting.current), activity.queue_limit.most(NOBODY)
    no_place = _no_place(moment, activity)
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
