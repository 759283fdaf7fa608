"""The connectors and events of an event-driven process chain (EPC), which are drawn with plain shapes."""

from modeler.exchange.flowcharts.gluing import Arrow
from modeler.exchange.flowcharts.sheets import Sheet
from modeler.exchange.imported import Remark

_GATEWAYS = {
    **dict.fromkeys(("XOR", "⊻", "⊕"), "exclusiveGateway"),
    **dict.fromkeys(("OR", "\N{LOGICAL OR}"), "inclusiveGateway"),
    **dict.fromkeys(("AND", "∧", "Λ"), "parallelGateway"),
}


def read_process_chain(sheet: Sheet, arrows: list[Arrow]) -> list[Remark]:
    """Makes gateways of the circles and diamonds that say AND, OR or XOR. Beside them, hexagons are events."""
    joined = {end for arrow in arrows for end in (arrow.source, arrow.target)}
    plain = [shape for shape in sheet.shapes if shape in joined and not shape.tag and not shape.is_bpmn]
    rounds = (shape for shape in plain if shape.role in ("terminator", "reference", "gateway"))
    gateways = [shape for shape in rounds if shape.text.upper() in _GATEWAYS]
    for shape in gateways:
        shape.role, shape.tag = "gateway", _GATEWAYS[shape.text.upper()]
    events = [shape for shape in plain if shape.is_hexagon and shape.role == "task"] if gateways else []
    for shape in events:
        shape.role = "event"
    text = "it is an event-driven process chain, so its hexagons are events, which take no time."
    return [Remark("Assumed", f'Page "{sheet.name}"', text)] if events else []
