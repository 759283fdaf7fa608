"""The responses of an experiment whose scenarios have other elements, or call them otherwise."""

from collections.abc import Sequence

from msgspec.structs import replace

from modeler.model.elements.base import table_of
from modeler.model.elements.experiments import Response
from modeler.model.fields import FigurePath
from modeler.model.figures import ELEMENT_SECTIONS, steps_of
from modeler.model.model import Model
from modeler.model.responses import response_for, responses_of
from modeler.model.scenarios.differences import with_names_of


def common_responses(base: Model, variants: Sequence[Model]) -> tuple[Response, ...]:
    """The base's responses. If those are the default ones, then also the defaults that only a variant has."""
    responses = responses_of(base)
    for variant in () if base.responses else variants:
        for own in responses_of(variant := with_names_of(variant, base)):
            if all(response.figure != own.figure for response in responses):
                responses += (response_for(variant, own.figure, responses),)
    return responses


def responses_in(variant: Model, base: Model, responses: tuple[Response, ...]) -> tuple[Response, ...]:
    """The responses, with their figures' paths as the variant spells them."""
    return with_names_of(replace(base, responses=responses, scenarios=()), variant).responses


def lacks_owner(model: Model, figure: FigurePath) -> bool:
    """Whether a figure is of an element that the model does not have. A table's rows may name any."""
    steps = [(section, figure[place]) for section, place in steps_of(figure).names[:1] if section in ELEMENT_SECTIONS]
    return any(
        all(each.label != name and not table_of(each) for each in getattr(model, section)) for section, name in steps
    )
