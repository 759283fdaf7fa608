"""Playbacks that are brought up to a little behind a paused run, so that a step back has only a short way to go."""

from collections.abc import Callable

from modeler.debugger.goals import Goal
from modeler.debugger.playback import LEAD_ACTIVATIONS, Playback

SLOW_SECONDS, CHEAP_SECONDS = 0.08, 5
"""A replay quicker than `SLOW_SECONDS` is never prepared. One within `CHEAP_SECONDS` is, even before any step back."""
_MOST_REPLAYS, _MOST_TOKENS = 3, 50_000


class PreparedReplays:
    """A few playbacks that are kept a little behind a paused run, from which a step back can start."""

    def __init__(self, make: Callable[[], Playback]) -> None:
        self._make = make
        self._replays: list[Playback] = []
        self._were_wanted = False

    def take(self, goal: Goal) -> Playback:
        """Hands over the prepared replay that is nearest before the goal, or else a new playback."""
        self._were_wanted = True
        self.drop(past=goal)
        self._replays.sort(key=lambda replay: replay.view.steps)
        return self._replays.pop() if self._replays else self._make()

    def are_lacking(self, now: Playback) -> bool:
        # Setting one up cannot be sliced, so it has to be worth the stutter.
        if now.seconds <= SLOW_SECONDS * (1 + 25 * now.set_up_seconds) or now.view.live_tokens > _MOST_TOKENS:
            return False
        wanted = _MOST_REPLAYS if self._were_wanted else int(now.seconds < CHEAP_SECONDS)
        return wanted > 0 and (len(self._replays) < wanted or self._straggler(now) is not None)

    def prepare(self, now: Playback, steps: int) -> None:
        if (replay := self._straggler(now)) is None:
            self._replays.append(replay := self._make())
        replay.aim(Goal(fired=_place_behind(now)), {})
        replay.pursue(steps)

    def _straggler(self, now: Playback) -> Playback | None:
        return next((replay for replay in self._replays if replay.view.fired < _place_behind(now)), None)

    def drop(self, past: Goal | None = None) -> None:
        for replay in [each for each in self._replays if past is None or each.is_past(past)]:
            self._replays.remove(replay)
            replay.close()


def _place_behind(now: Playback) -> int:
    return max(now.view.fired - 4 * LEAD_ACTIVATIONS, 0)
