"""Every colour of the window and of exported pictures, by the role that it plays."""

from collections.abc import Mapping

from modeler.model.elements.looks import Colour

Colours = Mapping[str, str]

SERIES = 8
"""How many series colours there are. The roles `series0` to `series7` tell zones, chart lines and tokens apart."""

_LIGHT_AND_DARK = {
    # Surfaces, from back to front.
    "window": ("#f3f4f7", "#1b1e24"),
    "canvas": ("#fbfbfd", "#15171c"),
    "panel": ("#ffffff", "#22262e"),
    "field": ("#ffffff", "#191c22"),
    "stripe": ("#f7f8fa", "#262b34"),
    "hover": ("#e8ebf0", "#303642"),
    "border": ("#dde1e8", "#333945"),
    "control_border": ("#c3c9d4", "#485060"),
    "grid": ("#d9dde5", "#2b303a"),
    # Text.
    "text": ("#1d2433", "#e4e8ef"),
    "muted": ("#616b7d", "#9aa4b5"),
    "disabled": ("#a6adba", "#5d6676"),
    "on_accent": ("#ffffff", "#ffffff"),
    # Meaning. Each has a soft variant to put behind text.
    "accent": ("#2563eb", "#4f8df9"),
    "primary": ("#2563eb", "#2f6be0"),
    "primary_hover": ("#1d52c9", "#3f7bf0"),
    "accent_soft": ("#e1ebfe", "#24365a"),
    "error": ("#d12f2f", "#f47272"),
    "error_soft": ("#fdeaea", "#47252a"),
    "warning": ("#b56a00", "#f0b03f"),
    "warning_soft": ("#fff3dc", "#43351b"),
    "success": ("#178a55", "#46c58a"),
    "success_soft": ("#e3f6ec", "#1b3a2e"),
    # The diagram.
    "block": ("#ffffff", "#282d37"),
    "outline": ("#566074", "#8f9aae"),
    "flow": ("#737d90", "#7f8a9e"),
    "resource": ("#7449d1", "#ae92f5"),
    "material": ("#9a6421", "#d7a766"),
    "note": ("#fff8d9", "#37331f"),
    "note_border": ("#e5d38a", "#6b6234"),
    "token": ("#2563eb", "#6aa2ff"),
    # What a token or a unit is doing.
    "busy": ("#178a55", "#46c58a"),
    "waiting": ("#e08a00", "#f0b03f"),
    "blocked": ("#d9531e", "#f58a5c"),
    "idle": ("#b9c1ce", "#566074"),
    "off_shift": ("#6b7486", "#353b48"),
    "down": ("#d12f2f", "#f47272"),
    "yellow": ("#dcb400", "#f5e05a"),
    "series0": ("#2563eb", "#6aa2ff"),
    "series1": ("#0d9488", "#35c9b8"),
    "series2": ("#d97706", "#f5b04c"),
    "series3": ("#c73d84", "#f283ba"),
    "series4": ("#5b9a1b", "#9bd35a"),
    "series5": ("#7449d1", "#ae92f5"),
    "series6": ("#0a8fc2", "#52c5f0"),
    "series7": ("#8a6a4f", "#c4a488"),
}

LIGHT: Colours = {role: pair[0] for role, pair in _LIGHT_AND_DARK.items()}
DARK: Colours = {role: pair[1] for role, pair in _LIGHT_AND_DARK.items()}

INKS: dict[Colour, str] = {
    "red": "error",
    "orange": "series2",
    "yellow": "yellow",
    "green": "series4",
    "teal": "series1",
    "blue": "series0",
    "purple": "series5",
    "pink": "series3",
    "brown": "series7",
    "grey": "flow",
    "black": "text",
}
"""The role of each colour that a model can name."""


def series_role(index: int) -> str:
    return f"series{index % SERIES}"


def resolve(colours: Colours, ink: str) -> str:
    """The colour of a role, or of a tint such as "success/12". Tints are opaque, so that overlaps don't darken."""
    role, _, percent = ink.partition("/")
    if not percent:
        return colours[role]
    pairs = zip(bytes.fromhex(colours[role][1:]), bytes.fromhex(colours["canvas"][1:]), strict=True)
    return "#" + bytes(round(under + (over - under) * int(percent) / 100) for over, under in pairs).hex()
