"""From the finished pages of a draft to the elements of a model."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import msgspec

from modeler.diagram.geometry import Box, union
from modeler.diagram.rendering.shapes import Form, form_of, size_of
from modeler.exchange.bpmn.document import Xml, child, describe_xml, reference, text_of
from modeler.exchange.bpmn.importer.diagram_interchange import Plane
from modeler.exchange.bpmn.importer.draft import Link, Page, Step, with_names
from modeler.exchange.bpmn.importer.lanes_and_notes import DraftLane, DraftNote
from modeler.exchange.bpmn.importer.layout import Canvas
from modeler.exchange.imported import Names, Remark
from modeler.model.elements.blocks import Activity
from modeler.model.elements.collections import Join
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Lane
from modeler.model.fields import Point
from modeler.model.model import Note
from modeler.model.problems import describe


@dataclass
class Picture:
    """What one plane of the file shows of one page of the model."""

    plane: Plane
    process: str | None
    pages: list[Page] = field(default_factory=list)
    lanes: list[DraftLane] = field(default_factory=list)
    notes: list[DraftNote] = field(default_factory=list)

    def box_of(self, element: Xml) -> Box | None:
        return self.plane.boxes.get(reference(element.get("id")) or "?")

    def frame_of(self, item: DraftLane | DraftNote) -> Box | None:
        """The box of a lane or note in the file.

        A lane that misses its own steps has its sides swapped, as some tools write them, or is drawn anew.
        """
        box, boxes = self.box_of(item.xml), self.plane.boxes
        members = [boxes[member] for member in item.members if member in boxes] if isinstance(item, DraftLane) else []
        if not box or not members:
            return box
        turned = Box(box.left, box.top, box.left + box.height, box.top + box.width)
        fitting = (frame for frame in (box, turned) if sum(frame.holds(m.centre) for m in members) > 0.7 * len(members))
        return next(fitting, union(members).grown(50, 20))


class Assembly:
    """Turns drafted pages into a model's blocks, flows, lanes and notes, and collects the remarks on them."""

    def __init__(self, names: Names, pictures: list[Picture]) -> None:
        self.blocks: list[Any] = []
        self.flows: list[Flow] = []
        self.lanes: list[Lane] = []
        self.notes: list[Note] = []
        self.remarks: list[Remark] = []
        self._names = names
        self._bottoms: dict[str | None, float] = {}
        steps = (step for picture in pictures for page in picture.pages for step in page.steps)
        self._block_names = {step.key: names.take(step.name) for step in steps}
        for picture in pictures:
            self._add(picture)

    def worded(self, text: str) -> str:
        return with_names(text, self._block_names)

    def _add(self, picture: Picture) -> None:
        steps = [step for page in picture.pages for step in page.steps]
        blocks = {step: self._block(step, picture.process) for step in steps}
        canvas = _drawn(picture, blocks)
        if canvas:
            self._bottoms[picture.process] = canvas.move_below(self._bottoms.get(picture.process, 0))
        elif steps and picture.pages[0].scope.nodes:
            self.remarks.append(Remark("Assumed", describe_xml(picture.pages[0].scope.xml), "its layout is automatic."))
        canvas = canvas or Canvas()
        lane_names = {lane: self._lane(lane, picture, canvas) for lane in picture.lanes}
        by_member = {member: name for lane, name in lane_names.items() for member in lane.members}
        frames = [(canvas.frame(lane), name) for lane, name in lane_names.items() if (lane, 0) in canvas]
        for step, block in blocks.items():
            changes: dict[str, Any] = {"position": canvas[step]} if step in canvas else {}
            if isinstance(block, Activity) and not step.joins:
                around = (name for frame, name in frames if step in canvas and frame.holds(canvas[step]))
                changes["lane"] = by_member.get(step.node.id) or next(around, None)
            self.blocks.append(msgspec.structs.replace(block, **changes))
            self.flows += (self._flow(link, blocks, canvas) for link in step.outs)
        for note in picture.notes:
            place = _note_place(canvas, note)
            self.notes.append(Note(name=self._names.take("Note"), text=note.text, page=picture.process, **place))

    def _block(self, step: Step, process: str | None) -> Any:
        lines = [] if step.helps else [text_of(child(step.node.xml, "documentation"))]
        remarks = [(verdict, self.worded(text)) for verdict, text in step.remarks]
        lines += (f"{verdict}: {text}" for verdict, text in remarks)
        fields = {**step.fields, "collect": Join(by=step.joins)} if step.joins else step.fields
        name, description = self._block_names[step.key], "\n".join(filter(None, lines))
        block = step.kind(name=name, description=description, page=process, **fields)
        self.remarks += (Remark(verdict, describe(block), text, block.id) for verdict, text in remarks)
        return block

    def _flow(self, link: Link, blocks: dict[Step, Any], canvas: Canvas) -> Flow:
        bends: list[Point] = []
        while (link, len(bends)) in canvas:
            bends.append(canvas[link, len(bends)])
        condition = link.sequence and link.sequence.condition
        is_repeated = link.name in self._names
        flow = Flow(
            name=self._names.take(link.name) if link.name and not is_repeated else "",
            caption=link.name if is_repeated else "",
            from_=blocks[link.source].name,
            to=blocks[link.target].name,
            outlet=link.outlet,
            description=f"Condition in the diagram: {condition}" if condition else "",
            bends=tuple(bends),
            **link.fields,
        )
        if condition and not re.fullmatch(r"[\d.,]+ ?%?", condition):
            text = f"its condition {' '.join(condition.split())[:80]} is kept only in its description."
            self.remarks.append(Remark("Left out", describe(flow), text))
        return flow

    def _lane(self, lane: DraftLane, picture: Picture, canvas: Canvas) -> str:
        name = self._names.take(lane.name)
        description = f'In the pool "{lane.pool}".' if lane.pool and lane.pool != lane.name else ""
        frame = canvas.frame(lane) if (lane, 0) in canvas else None
        position, size = (frame.centre, (frame.width, frame.height)) if frame else (None, None)
        self.lanes.append(Lane(name=name, description=description, page=picture.process, position=position, size=size))
        return name


def _note_place(canvas: Canvas, note: DraftNote) -> dict[str, Any]:
    """The position and size of a note.

    A note is not see-through, so one that frames steps moves to its top corner. A long one sizes itself.
    """
    if (note, 0) not in canvas:
        return {}
    frame, size = canvas.frame(note), (150, 54) if len(note.text) < 40 else None
    is_frame = size and frame.width > 2 * size[0] and frame.height > 2 * size[1]
    return {"position": (frame.left + 75, frame.top - 10) if is_frame else frame.centre, "size": size}


def _drawn(picture: Picture, blocks: dict[Step, Any]) -> Canvas | None:
    """The file's layout of a picture, scaled to our shapes, or None if it has none worth keeping."""
    canvas = Canvas()
    own = {step: box for step in blocks if not step.helps and (box := picture.box_of(step.node.xml))}
    if 2 * len(own) <= sum(not step.helps for step in blocks):
        return None
    on_edge = [step for step in own if step.node.kind == "boundaryEvent"]
    for step, box in own.items():
        canvas.add(
            (step, "edge") if step in on_edge else step,
            box.centre,
            (0, 0) if step in on_edge else size_of(blocks[step]),
        )
        if form_of(blocks[step]) is Form.TASK and not step.node.inner and not step.node.kind.endswith("Event"):
            canvas.add_task_size(box)
        for link in step.outs:
            for index, bend in enumerate(_bends(link, picture)):
                canvas.add((link, index), bend)
    for step in blocks:
        if step.helps and step.helps not in blocks and (edge := picture.box_of(step.node.xml)):
            canvas.add(step.helps, edge.centre)
    framed: list[DraftLane | DraftNote] = [*picture.lanes, *picture.notes]
    for item in framed:
        if frame := picture.frame_of(item):
            canvas.add_frame(item, frame)
    if not canvas.scale():
        return None
    for step in on_edge:
        canvas.beside(step, (step, "edge"), 0, size_of(blocks[step]))
    for step, block in blocks.items():
        anchor = step.helps or next((link.source for link in step.ins if link.source in canvas), None)
        if step not in canvas and anchor in canvas:
            canvas.beside(step, anchor, step.side if step.helps else 1, size_of(block))
    canvas.widen([lane for lane in picture.lanes if (lane, 0) in canvas])
    return canvas


def _bends(link: Link, picture: Picture) -> list[Point]:
    """The corners that a link keeps from the file.

    Only a line at right angles between shapes like ours still fits. Any other is routed anew.
    """
    sequence = link.sequence
    if not sequence or link.target.helps or link.source.node is not sequence.source:
        return []
    line = picture.plane.lines.get(sequence.id, [])
    is_square = all(min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 1.5 for a, b in pairwise(line))
    is_alike = not any(
        end.node.inner or end.node.kind == "intermediateCatchEvent" for end in (link.source, link.target)
    )
    return line[1:-1] if is_square and is_alike and len(line) < 20 else []
