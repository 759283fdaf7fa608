"""Shapes that are drawn on each other: a box around steps, and the icons or the text on a step."""

from modeler.exchange.flowcharts.gluing import Arrow, Boxes
from modeler.exchange.flowcharts.sheets import Shape, Sheet

_LARGEST_STEP = 50_000
"""In square pixels. A larger shape is a box around others."""


def find_frames(sheet: Sheet) -> None:
    """Takes a plain box around steps, to which nothing is glued, as a lane if it has a name and else as a frame."""
    glued = {end for line in sheet.connectors for end in line.ends if isinstance(end, Shape)}
    tasks = (shape for shape in sheet.shapes if shape.role == "task" and not shape.is_bpmn)
    plain = Boxes([shape for shape in tasks if shape not in glued])
    for step in [shape for shape in sheet.shapes if shape.is_step and (shape in glued or shape.text)]:
        for box in plain.around(step):
            if box.area > 3 * step.area and (step in glued or box.area > _LARGEST_STEP):
                box.role = "lane" if box.text else "frame"


def merge_parts(sheet: Sheet, arrows: list[Arrow]) -> None:
    """Makes one shape of a step and the icons or the text that lie on it, and drops those from the page."""
    joined = {end for arrow in arrows for end in (arrow.source, arrow.target)}
    steps, whole = Boxes([shape for shape in sheet.shapes if shape.is_step or shape.role == "data"]), {}
    for shape in sheet.shapes:
        is_own_step = shape in joined and (shape.is_bpmn or (shape.text and shape.role != "text"))
        if is_own_step or shape.role in ("lane", "frame"):
            continue
        outer = next(iter(steps.around(shape)), None)
        if outer and outer.area < _LARGEST_STEP and not (shape.text and outer.text):
            whole[shape], outer.text = outer, outer.text or shape.text
    sheet.shapes = [shape for shape in sheet.shapes if shape not in whole]
    for arrow in arrows:
        while arrow.source in whole or arrow.target in whole:
            arrow.source, arrow.target = whole.get(arrow.source, arrow.source), whole.get(arrow.target, arrow.target)
