"""A flow's chance as forms and grids show and store it: as the percentage that the diagram gives."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from modeler.model.edits.chances import percentages, rivals_of, with_chances
from modeler.model.elements.flows import Flow
from modeler.model.fields import Expression
from modeler.model.model import Model
from modeler.ui.forms.text_conversion import read_expression
from modeler.ui.shell.document import Document

_typed = WeakKeyDictionary[Document, dict[str, object]]()
"""For each document, the chances that have been typed, by the id of the flow and oldest first."""


def percentage_of(model: Model, flow: Flow) -> float | None:
    return percentages(rivals_of(model, flow)).get(flow.id)


def read_chance(text: str) -> Expression | None:
    return read_expression(text.strip().removesuffix("%")) if text.strip() else None


def with_typed_chances(document: Document, model: Model, chances: Mapping[str, Expression | None]) -> Model:
    """Sets chances and remembers them, so that the next one typed leaves these as they are. Raises `ValueError`."""
    earlier = _typed.setdefault(document, {})
    model = with_chances(model, chances, earlier)
    for flow_id, chance in chances.items():
        earlier.pop(flow_id, None)
        earlier[flow_id] = chance
    return model


def share_typed_chances(host: Document, copy: Document) -> None:
    """Makes what is typed in a dialog's copy of a document count as typed in the document, and the other way round."""
    _typed[copy] = _typed.setdefault(host, {})
