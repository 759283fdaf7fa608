"""Finds the activity of a model that each activity of a log stands for."""

from collections.abc import Mapping, Sequence

from modeler.exchange.imported import fit_for_a_name, refusal
from modeler.exchange.logs.reading.names import name_key
from modeler.model.problems import suggest


def matched(logged: Sequence[str], modelled: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """The model's name for each of the log's: the one `chosen`, where "" is none, or else the one that is spelt alike.

    Raises `ModelError` for an unknown name in `chosen`.
    """
    in_log, in_model = _by_spelling(logged), _by_spelling(modelled)
    found = {name: in_model.get(name) or in_model.get(_key(name), "") for name in logged}
    for theirs, ours in chosen.items():
        if not (name := in_log.get(theirs) or in_log.get(_key(theirs))):
            raise refusal(f'The log has no activity "{theirs}".{suggest(theirs, logged)}')
        found[name] = ours and (in_model.get(ours) or in_model.get(_key(ours), ""))
        if ours and not found[name]:
            raise refusal(f'The model has no activity "{ours}".{suggest(ours, modelled)}')
    return {theirs: ours for theirs, ours in found.items() if ours}


def _by_spelling(names: Sequence[str]) -> dict[str, str]:
    return {_key(name): name for name in reversed(names)} | {name: name for name in names}


def _key(name: str) -> str:
    """A run's own log puts an apostrophe before a name that looks like a formula."""
    return name_key(fit_for_a_name(name).removeprefix("'").replace("_", " "))
