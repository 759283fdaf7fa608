"""Editors for stops, changeovers and blocking. Where a default depends on the model, they say what it comes to."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from modeler.model.elements.blocks import Activity
from modeler.model.elements.resources import Failure
from modeler.model.equipment import PLACES, resources_acquired, resources_kept_if_blocked, resources_of
from modeler.model.fields import with_value
from modeler.ui.forms.defaults import WRAP_UP, usual_times
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editors.choices import Choice, Tick
from modeler.ui.widgets.controls import label

_ITS_PLACES = "The activity's places"


def _activity(place: Place) -> Activity:
    assert isinstance(place.draft.owner, Activity)
    return place.draft.owner


class StopChoice(Choice):
    """Chooses something about a stop. Its times follow the choice, unless they were typed."""

    def choose(self, value: Any) -> None:
        place, draft = self.place, self.place.draft
        draft.flush()
        old: Failure = place.part
        new = self.changed(old, value)
        before, after = usual_times(old.state, old.basis), usual_times(new.state, new.basis)
        new = replace(new, **{name: after[name] for name in after if getattr(old, name) == before[name]})
        draft.edit("Change stop", lambda model: draft.with_value(model, place.path[:-1], new))

    def changed(self, stop: Failure, value: Any) -> Failure:
        return with_value(stop, self.place.path[-1:], value)


class KindOfStop(StopChoice):
    """Chooses whether a stop is a breakdown, planned maintenance or wrap-up."""

    def entries(self) -> Sequence[tuple[str, Any]]:
        return [("Breakdown", "down"), ("Planned maintenance", "maintenance"), ("Wrap-up", "wrap_up")]

    def current(self) -> Any:
        return self.place.part.state

    def changed(self, stop: Failure, value: Any) -> Failure:
        if value == "wrap_up":
            return stop if stop.wrap_up else replace(stop, **WRAP_UP)
        return replace(stop, planned=value == "maintenance", wrap_up=False)


class SetUpChoice(Choice):
    """Chooses what a changeover sets up: one of the activity's resources, an acquired one, or its places."""

    def entries(self) -> Sequence[tuple[str, Any]]:
        activity = _activity(self.place)
        requested = (request.resource or " or ".join(request.any_of) for request in activity.resources)
        names = [request.resource or next(iter(request.any_of), "") for request in activity.resources]
        entries = [(title, name) for title, name in zip(requested, names, strict=True) if name]
        named = {name for request in activity.resources for name in (request.resource, *request.any_of)}
        acquired = resources_acquired(self.place.draft.model)
        entries += [(f"{name} (acquired)", name) for name in acquired if name not in named]
        has_places = activity.capacity is not None or self.place.value == PLACES
        return [*entries, (_ITS_PLACES, PLACES)] if has_places else entries

    def when_empty(self) -> str:
        activity = _activity(self.place)
        if activity.capacity is not None:
            return f"{_ITS_PLACES} (default)"
        if len(activity.resources) != 1:
            return "Choose…" if self.entries() else "Give it a resource or a capacity first"
        return f"{activity.resources[0].resource or ' or '.join(activity.resources[0].any_of)} (default)"


class KeepChoice(Choice):
    """Chooses whether a blocked token keeps the units of a request."""

    def entries(self) -> Sequence[tuple[str, Any]]:
        return [("Kept", True), ("Freed", False)]

    def when_empty(self) -> str:
        activity, model = _activity(self.place), self.place.draft.model
        if self.place.path[0] != "resources":
            return "Default"
        kept = resources_kept_if_blocked(model, with_value(activity, self.place.path, None))
        return "Kept (default)" if kept.intersection(resources_of(model, self.place.part)) else "Freed (default)"


class BlockingTick(Tick):
    """The check box for waiting for output, which says what a token keeps meanwhile."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._outcome = label("", wrap=True)
        self._outcome.setObjectName(f"{place.name}:keeps")
        self.column.addWidget(self._outcome)

    def refresh(self) -> None:
        super().refresh()
        activity, model = _activity(self.place), self.place.draft.model
        kept = resources_kept_if_blocked(model, activity)
        used = dict.fromkeys(name for request in activity.resources for name in resources_of(model, request))
        keeps = ["its place"] * (activity.capacity is not None) + [name for name in used if name in kept]
        freed = [name for name in used if name not in kept]
        outcome = f"Meanwhile it keeps {', '.join(keeps) or 'nothing'}"
        outcome += f"; it frees {', '.join(freed)}." if freed else "."
        advice = " To change that, use More on the Resources tab." if used else ""
        self._outcome.setText(outcome + advice)
        self._outcome.setVisible(activity.wait_for_output)
