"""Finds the tokens that can never move, and the deadlocks among them."""

from collections import defaultdict
from collections.abc import Iterator

from modeler.engine.blocks.stores.pull import Pull
from modeler.engine.blocks.stores.store import is_stored
from modeler.engine.core.block import Block
from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.live_tokens import count_waiting
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.engine.reporting.waits import Wait, name_tokens
from modeler.engine.tokens.relations import outermost_carrier, with_members
from modeler.engine.tokens.token import RIDING, SETTING_UP, Token, is_counted

_SAMPLE = 20
"""How many tokens to examine at each end of a queue. Those between wait for the same as these."""
_MOST_EXAMINED = 2000
_MOST_WARNINGS = 20


def _sample(paused: PausedRun, size: int) -> list[Token]:
    entries = (entry for queue in paused.wait_queues for end in (False, True) for entry in queue.entries(size, end))
    return list(dict.fromkeys(entry.token for entry in entries if not is_stored(entry.token)))


def _is_at_rest(token: Token) -> bool:
    """Whether it is stock, or a control token that waits for work at a pull, as an empty lift does."""
    return is_stored(token) or (isinstance(token.block, Pull) and not any(map(is_counted, with_members(token))))


def time_will_help(paused: PausedRun) -> bool:
    """Whether a shift, a repair or a delivery may let some token go on."""
    # The ends of the queues nearly always tell, but only all tokens can show that none will go on.
    waits = (why_waiting(paused, token) for size in (3, ENDLESS) for token in _sample(paused, size) if token.case)
    return any(wait and wait.up_to_time for wait in waits)


def stuck_warnings(paused: PausedRun, cut_off: bool) -> list[str]:
    """Returns warnings of deadlocks and stuck tokens. Unless `cut_off`, nothing is due, so all that wait are stuck."""
    if cut_off and paused.run.features.calls_away:
        return []
    waits = _examine(paused, cut_off)
    if cut_off:
        _drop_those_that_may_move(waits)
    stuck = {token: wait for token, wait in waits.items() if wait}
    if not stuck:
        return []
    by_block: dict[Block, list[Token]] = defaultdict(list)
    for token in stuck:
        if token.block and token.id and token.state <= RIDING:
            by_block[token.block].append(token)
    waiting = count_waiting(paused.tokens)
    warnings = [*_deadlocks(stuck)]
    for block, tokens in by_block.items():
        count = len(tokens) if cut_off else waiting[block]
        at_least = "At least " if cut_off and count >= _SAMPLE else ""
        first = min(tokens, key=lambda token: token.id)
        what = f"{at_least}{count:,} tokens" if count > 1 else "1 token"
        warnings.append(f'{what} at "{block.name}" can never move. Token {first.id}: {stuck[first]}.')
    more = len(warnings) - _MOST_WARNINGS
    return warnings[:_MOST_WARNINGS] + ([f"Tokens are stuck at {more:,} more places."] if more > 0 else [])


def _blockers(wait: Wait) -> Iterator[Token]:
    return map(outermost_carrier, wait.holders)


def _examine(paused: PausedRun, cut_off: bool) -> dict[Token, Wait | None]:
    """Returns why a sample of tokens, and those that they wait for, are waiting; None for any that may move."""
    waits: dict[Token, Wait | None] = {}
    pending = _sample(paused, _SAMPLE)[_MOST_EXAMINED::-1]
    while pending and len(waits) < 2 * _MOST_EXAMINED:
        if (token := pending.pop()) in waits:
            continue
        is_free = token.state > SETTING_UP or token.has_timer() or _is_at_rest(token)
        wait = None if is_free else why_waiting(paused, token)
        if wait and cut_off and (not wait.up_to_holders or any(each.state > SETTING_UP for each in _blockers(wait))):
            wait = None
        waits[token] = wait
        if wait:
            pending.extend(map(outermost_carrier, wait.holders[:_MOST_EXAMINED]))
    return waits


def _drop_those_that_may_move(waits: dict[Token, Wait | None]) -> None:
    """Clears the wait of each token that waits for one that can move, since it may yet move too."""
    while candidates := [
        token for token, wait in waits.items() if wait and not all(waits.get(each) for each in _blockers(wait))
    ]:
        waits.update(dict.fromkeys(candidates))


def _deadlocks(stuck: dict[Token, Wait]) -> Iterator[str]:
    edges = [
        (token, blocker)
        for token, wait in stuck.items()
        for blocker in map(outermost_carrier, wait.holders[:_SAMPLE])
        if blocker in stuck
    ]
    if not edges:
        return
    import networkx as nx

    graph: nx.DiGraph[Token] = nx.DiGraph(edges)
    for component in sorted(
        nx.strongly_connected_components(graph), key=lambda component: min(token.id for token in component)
    ):
        start = min(component, key=lambda token: token.id)
        ways = nx.shortest_path(graph, start)
        if closers := [token for token in graph.predecessors(start) if token in component]:
            cycle = min((ways[token] for token in closers), key=len)
            steps = [
                f'{name_tokens([token])} at "{token.block.name if token.block else ""}" waits for'
                f" {'itself' if following is token else name_tokens([following])}"
                f" ({stuck[token].cause})"
                for token, following in zip(cycle, [*cycle[1:], start], strict=True)
            ]
            yield f"Deadlock: {'; '.join(steps)}."
