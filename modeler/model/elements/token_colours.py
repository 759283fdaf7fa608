"""The colours that tokens take from the values of a label."""

from typing import Annotated, Literal

from modeler.model.fields import Help, Part, Quick

Colour = Literal["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "brown", "grey", "black"]


class TokenColour(Part, frozen=True, kw_only=True):
    """The colour of the tokens whose label has one value."""

    value: Annotated[str, Quick, Help("A value of the label, such as urgent or 1.")] = ""
    colour: Annotated[Colour, Quick, Help("The colour of those tokens.")] = "red"
    title: Annotated[str, Quick, Help("What the legend calls them. By default the value.", "In the legend")] = ""
