"""Icons, colours and the picture of the floor. None of them can change a run."""

from typing import Annotated, Literal

from modeler.model.fields import Drawn, Help, Part, Picture, Point, Quick

Colour = Literal["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "brown", "grey", "black"]

SYMBOLS = (
    *("person", "patient", "nurse", "doctor", "worker"),
    *("box", "pallet", "part", "wafer", "document", "sample", "bag"),
    *("truck", "car", "forklift", "cart", "robot", "bed", "machine"),
)
"""The icons that come with the program. Any other icon is the path of a picture."""
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg")
ANY_ICON = f"One of {', '.join(SYMBOLS)}, or a PNG, JPEG or SVG file."


class TokenColour(Part, frozen=True, kw_only=True):
    """The colour and the icon of the tokens whose label has one value."""

    value: Annotated[str, Quick, Help("A value of the label, such as urgent or 1.")] = ""
    colour: Annotated[Colour, Quick, Help("The colour of those tokens.")] = "red"
    icon: Annotated[str | None, Picture, Quick, Help("Their icon, if it is not that of all tokens.")] = None
    title: Annotated[str, Quick, Help("What the legend calls them. By default the value.", "In the legend")] = ""


class FloorPicture(Part, frozen=True, kw_only=True):
    """The picture that lies under the places on the floor plan."""

    file: Annotated[str, Picture, Drawn, Help("A PNG, JPEG or SVG file.")]
    width: Annotated[float, Drawn, Help("The length on the floor of the picture's whole width.")] = 50
    corner: Annotated[Point, Drawn, Help("Where its top left corner is, as a place's `at` is given.")] = (0, 0)
