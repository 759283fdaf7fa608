"""Adds places, units that travel or are chosen, and Transport blocks to a random model."""

import random

from tests.engine.models import block, flow

POSITIONS = {"A": [0, 0], "B": [3, 0], "C": [3, 4], "D": [0, 4]}
PLACES = (*POSITIONS, "place", 'if(colour = "red", "A", "C")')
SPEEDS = (1, 2, 6, "uniform(1, 5)", "unit.level")
WHERE = ("unit.level >= 2", "unit.level * 2 >= weight", "contains(unit.colours, colour)", "unit.distance <= knob + 3")
ORDERS = ("fifo", "lifo", "ORDER BY unit.uses", "ORDER BY unit.level DESC, unit.place", "ORDER BY uniform(0, 1)")
LABELS = {"level": [2, 1, 3] * 4, "colours": [["red", "blue"], "green", ["red", "green", "blue"]] * 4}


def with_movement(model, seed):
    chance = random.Random(seed)

    def some(share, **fields):
        return fields if chance.random() < share else {}

    def rule():
        return some(0.25, where=chance.choice(WHERE)) | some(0.25, order_by=chance.choice(ORDERS))

    for resource in model["resources"]:
        resource |= {"unit_labels": LABELS, "home": chance.choice(list(POSITIONS))}
        resource |= some(0.7, speed=chance.choice(SPEEDS))
    for each in model["blocks"]:
        if each["kind"] in ("activity", "acquire"):
            each |= some(0.7, place=chance.choice(PLACES))
            for request in each["resources"]:
                request |= rule()
        elif each["kind"] == "source" and each.get("counted", True):
            each["place"] = chance.choice(list(POSITIONS))
    kinds = {each["name"]: each for each in model["blocks"]}
    for way in [way for way in model["flows"] if way["outlet"] == "out"]:
        start = kinds[way["from"]]
        if start["kind"] in ("record", "acquire", "unbatch") and chance.random() < 0.6:
            by = "Tool" if start["kind"] == "acquire" else chance.choice(("R1", "R2", "R3", None))
            has_speed = any(each["name"] == by and "speed" in each for each in model["resources"][2:])
            fields = {"to": chance.choice(PLACES), **some(0.4, load=1), **some(0.4, unload="weight / 4")}
            fields |= some(0.3 if has_speed else 1, speed=2) | ({"by": by, **rule()} if by else {})
            name = f"transport {len(model['blocks'])}"
            model["blocks"].append(
                block("transport", name, **fields, **({"page": start["page"]} if "page" in start else {}))
            )
            model["flows"].append(flow(name, way["to"]))
            way["to"] = name
    ring = [{"from": start, "to": end, "one_way": start == "A"} for start, end in zip("ABCD", "BCDA", strict=True)]
    return model | {"places": [{"name": name, "at": at} for name, at in POSITIONS.items()], **some(0.5, paths=ring)}
