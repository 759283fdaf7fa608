"""Small models for tests of the diagram and the canvas."""

from itertools import pairwise

from modeler.diagram.layout import lay_out
from modeler.model.storage.reading import from_data


def block(kind, name, x=None, y=0, **fields):
    return {"kind": kind, "name": name, **({} if x is None else {"position": [x, y]}), **fields}


def way(*names, **fields):
    return [{"from": a, "to": b, **fields} for a, b in pairwise(names)]


def model_of(blocks, flows=(), **more):
    return lay_out(from_data({"format": 1, "run": {"until": 100}, "blocks": blocks, "flows": list(flows), **more}))


def line(**more):
    """In → Wash → Dry → Out, with a Crew below."""
    blocks = [
        block("source", "In", 0, every=5),
        block("activity", "Wash", 150, duration=2),
        block("activity", "Dry", 400, duration=3),
        block("sink", "Out", 550),
    ]
    resources = [{"name": "Crew", "position": [150, 200]}]
    return model_of(blocks, way("In", "Wash", "Dry", "Out"), resources=resources, **more)


def ways(model):
    return sorted((flow.from_, flow.to) for flow in model.flows)
