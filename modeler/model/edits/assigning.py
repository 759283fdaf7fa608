"""What dropping a resource, material or zone on a block does."""

from msgspec.structs import replace

from modeler.model.edits.changeovers import with_same_subject
from modeler.model.edits.travel import carried_by
from modeler.model.elements.base import Element, Holding, Portion, Request
from modeler.model.elements.blocks import Acquire, Activity, EnterZone, ExitZone, Release, Transport
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Material, Resource
from modeler.model.elements.zones import Zone


def assigned(shared: Element, user: Element) -> Element | None:
    """Returns `user` changed to use the shared asset, which it may do already, or None if it cannot use it."""
    if isinstance(shared, Resource) and isinstance(user, Activity | Acquire | Release | Flow):
        if any(request.resource == shared.name for request in user.resources):
            return user
        kind = Holding if isinstance(user, Release) else Request
        changed = replace(user, resources=(*user.resources, kind(resource=shared.name)))
        return with_same_subject(user, changed)
    if isinstance(shared, Resource) and isinstance(user, Transport):
        return carried_by(user, shared.name)
    if isinstance(shared, Material) and isinstance(user, Activity | Acquire | Flow):
        if any(portion.material == shared.name for portion in user.consumes):
            return user
        return replace(user, consumes=(*user.consumes, Portion(material=shared.name)))
    if isinstance(shared, Zone) and isinstance(user, EnterZone | ExitZone):
        return replace(user, zone=shared.name)
    return None
