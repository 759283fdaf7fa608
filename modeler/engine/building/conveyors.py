"""Makes the Conveyor block."""

from modeler.engine.blocks.conveyor.belt import Belt
from modeler.engine.blocks.conveyor.conveyor import Conveyor
from modeler.engine.building.build_context import BuildContext
from modeler.engine.core.fixed_point import MILLIONTHS, whole
from modeler.engine.core.waiters import ENTRANCES
from modeler.expressions.parser import parse
from modeler.expressions.usage import usage_of
from modeler.model.checks.conveyors import belt_faults
from modeler.model.elements import blocks


def make_conveyor(context: BuildContext) -> Conveyor:
    run, declared = context.run, context.part
    assert isinstance(declared, blocks.Conveyor)
    length, speed = context.number("length"), context.number("speed")
    for path, message in belt_faults(run.model, length, speed):  # A scenario may have other values than were checked.
        raise context.site(*path).error(message)
    belt = Belt(run.fifo, whole(length * MILLIONTHS), max(run.ticks(length / speed), 1), declared.accumulating)
    draws = usage_of(parse(declared.item_length)).draws
    drawn = run.label(f"[length on {run.copies.usual_id(declared.id)}]") if draws else None
    return Conveyor(context, belt, ENTRANCES + len(run.waiters), drawn)
