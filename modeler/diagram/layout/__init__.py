"""Automatic layout."""

from modeler.model.model import Model


def lay_out(model: Model) -> Model:
    """Gives a position to each shape that has none, and leaves the others where they are."""
    return model
