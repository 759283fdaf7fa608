"""Why a token waits in a store, or at a Pull block."""

import re

from modeler.engine.blocks.stores.pull import Pull
from modeler.engine.blocks.stores.puller_queue import candidates_for
from modeler.engine.blocks.stores.store import Store
from modeler.engine.evaluation.values import format_value
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.waits import Wait, listed
from modeler.engine.tokens.token import Token
from modeler.expressions.catalogue import PULLER


def in_store(paused: PausedRun, store: Store) -> Wait:
    pulls = [each.name for each in paused.run.waiters if isinstance(each, Pull) and store in each.likely_sources]
    cause = f"it lies in {store.name} until {listed(pulls, 'or') or 'a Pull block'} takes it"
    return Wait("store", cause, (store.name, *pulls))


def wanted_by(paused: PausedRun, puller: Token) -> Wait | None:
    """What a waiting puller lacks, or None if it can take enough."""
    assert puller.entry is not None
    candidates, needs = candidates_for(puller.entry), int(puller.entry.need)
    has, name, where = len(candidates.matches(puller, needs)), candidates.station.name, candidates.selection.where
    if has >= needs:
        return None
    wanted = f"{'at least ' if needs < puller.entry.other_need else ''}{needs:,}"
    if where:
        wanted += f" with {_with_values(paused, where.text, puller)}"
    return Wait(
        "pull",
        f"wants {wanted}; {name} has {f'{has:,}' if has else 'none'}",
        (name,),
        {"has": has, "needs": needs},
        up_to_time=bool(where and paused.changes_with_time(where)),
    )


def _with_values(paused: PausedRun, condition: str, puller: Token) -> str:
    """The condition with the puller's values in place of its labels."""

    def value_of(found: re.Match[str]) -> str:
        label = paused.run.labels.get(found[1] or found[2])
        value = label.find(puller) if label else None
        return found[0] if value is None else format_value(value)

    return re.sub(rf"\b{PULLER}\.(?:(\w+)|\[([^]]+)])", value_of, condition)
