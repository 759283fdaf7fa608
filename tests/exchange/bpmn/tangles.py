"""Random diagrams that follow no rule of good modelling."""

import re

from tests.exchange.bpmn.diagrams import document

_TRIGGERS = ("timer", "message", "error", "escalation", "terminate", "link", "signal", "compensate", "cancel")
_KINDS = (
    *["task", "userTask", "exclusiveGateway", "parallelGateway"] * 3,
    *("inclusiveGateway", "eventBasedGateway", "complexGateway", "subProcess", "callActivity", "startEvent"),
    "receiveTask",
    *("intermediateCatchEvent", "intermediateThrowEvent", "endEvent", "endEvent", "boundaryEvent", "boundaryEvent"),
)
_NAMES = ("", "", "Check", "Check", "&lt;b&gt;", "=1+1", "2 hours", "a&quot;b[c]", "Main", "Note")
_LOOPS = (
    *[""] * 8,
    "<standardLoopCharacteristics/>",
    "<multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>",
    '<multiInstanceLoopCharacteristics isSequential="true"><loopCardinality>2</loopCardinality>'
    "</multiInstanceLoopCharacteristics>",
)


def tangle(dice):
    shapes = []
    main, other = (_scope(dice, prefix, shapes, depth=0) for prefix in "mo")
    plane = f"<BPMNDiagram><BPMNPlane>{''.join(shapes)}</BPMNPlane></BPMNDiagram>" * (dice.random() < 0.7)
    ids = re.findall(r' id="(\w+\d)"', main + other)
    flows = (f'<messageFlow sourceRef="{dice.choice(ids)}" targetRef="{dice.choice(ids)}"/>' for _ in range(4))
    talk = f"<collaboration>{''.join(flows)}</collaboration>" * (dice.random() < 0.4)
    return document(main, f'<process id="other">{other}</process>' * (dice.random() < 0.4), talk, plane)


def _scope(dice, prefix, shapes, depth):
    kinds = dice.choices(_KINDS, k=dice.randint(1, 12 - 3 * depth))
    kinds = ["startEvent"] * (dice.random() < 0.8) + kinds + ["endEvent"] * (dice.random() < 0.8)
    ids, parts = [f"{prefix}_{index}" for index in range(len(kinds))], []
    for index, (kind, own) in enumerate(zip(kinds, ids, strict=True)):
        inside = dice.choice(_LOOPS)
        if kind.endswith("Event") and dice.random() < 0.6:
            time = dice.choice(("", "PT1M", "PT0S", "R/P1D", "PT2H"))
            trigger = f"{dice.choice(_TRIGGERS)}EventDefinition"
            inside = f"<{trigger}><timeDuration>{time}</timeDuration></{trigger}>"
        elif kind == "subProcess" and depth < 2:
            inside += _scope(dice, own, shapes, depth + 1)
        parts.append(
            f'<{kind} id="{own}" name="{dice.choice(_NAMES)}" attachedToRef="{dice.choice(ids)}" default="{own}_0" '
            f'triggeredByEvent="{kind == "subProcess" and dice.random() < 0.2}" '
            f'cancelActivity="{dice.choice(("true", "false"))}" calledElement="{dice.choice(("main", "other", "?"))}">'
            f"{inside}</{kind}>"
        )
        if dice.random() < 0.9:
            bounds = f'<Bounds x="{150 * index}" y="{dice.randrange(600)}" width="100" height="80"/>'
            shapes.append(f'<BPMNShape bpmnElement="{own}">{bounds}</BPMNShape>')
        ways = dice.choice((1, 2, 2, 3) if kind.endswith("Gateway") else (0, *[1] * 8, 2))
        for way in range(ways if kind != "endEvent" or dice.random() < 0.05 else 0):
            target = dice.choice([*ids, "m_1", "gone"] if dice.random() < 0.15 else ids[index + 1 : index + 4] or ids)
            condition = "<conditionExpression>${x}</conditionExpression>" * (dice.random() < 0.15)
            parts.append(
                f'<sequenceFlow id="{own}_{way}f" sourceRef="{own}" targetRef="{target}">{condition}</sequenceFlow>'
            )
    return "".join(parts).replace('_0" trig', '_0f" trig')
