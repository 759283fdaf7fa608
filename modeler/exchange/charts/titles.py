"""The titles of charts, in the model's own word for a case."""

from modeler.model.fields import FigurePath
from modeler.model.figures import figure_owner, figure_words, split_period
from modeler.model.model import Model
from modeler.model.plain_words import in_own_words


def chart_title(model: Model, *paths: FigurePath) -> str:
    """The title of a chart of these figures."""
    owners = list(dict.fromkeys(_owner(model, path) for path in paths))
    words = list(dict.fromkeys(in_own_words(model, figure_words(path)) for path in paths))
    said = " and ".join(words) if len(words) < 3 else ", ".join(words)
    return ": ".join(filter(None, (owners[0], said))) if len(owners) == 1 else said.capitalize()


def _owner(model: Model, path: FigurePath) -> str:
    owner = figure_owner(path)
    return in_own_words(model, owner) if split_period(path)[1][:1] == ("cases",) else owner
