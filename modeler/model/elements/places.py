"""Places on the floor, and the paths between them."""

from typing import Annotated

import msgspec

from modeler.model.elements.base import Element
from modeler.model.fields import Drawn, Expression, Fixed, Help, Length, NotNegative, Point, Quick, RefersTo

PLACE = "place"
"""The label that holds the name of a token's place."""


class Place(Element, frozen=True, kw_only=True):
    """A spot on the floor, where tokens and units can be. It may have the name of a block or a resource."""

    has_own_names = True

    name: Annotated[str, Quick, Help("Unique among the places.")]
    at: Annotated[Point | None, Length, Quick, Help("Where it is, as x and y in the model's unit of length.")] = None
    junction: Annotated[
        bool, Quick, Help("It only joins paths, so the floor plan shows a dot without its name.", "Only a junction")
    ] = False

    @property
    def default_id(self) -> str:
        return f"place:{self.name}"


class Path(Element, frozen=True, kw_only=True):
    """A stretch between two places. In a model that has paths, everything that travels keeps to them."""

    needs_name = False

    name: Annotated[str, Drawn, Help("Optional. Unique in the model.")] = ""
    from_: Annotated[str, RefersTo("places"), Quick, Help("The place at one end.")] = msgspec.field(name="from")
    to: Annotated[str, RefersTo("places"), Quick, Help("The place at the other end.")]
    length: Annotated[
        Expression | None, Fixed, Length, NotNegative, Quick, Help("By default the straight line between its ends.")
    ] = None
    one_way: Annotated[bool, Quick, Help("It can be taken only from the first place to the second.")] = False

    @property
    def default_id(self) -> str:
        return f"path:{self.from_}>{self.to}"

    @property
    def label(self) -> str:
        return self.name or f"{self.from_} {'→' if self.one_way else '↔'} {self.to}"
