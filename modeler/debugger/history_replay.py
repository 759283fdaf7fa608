"""What a run did not note as it went by, found out by running again beside it."""

from modeler.debugger.playback import Playback
from modeler.debugger.prepared_replays import CHEAP_SECONDS
from modeler.debugger.token_history import TokenHistory


class HistoryReplay:
    def __init__(self) -> None:
        self.token_history: TokenHistory | None = None
        self._token: int | None = None
        self._teller: Playback | None = None
        self._told_at = 0
        self._wants_story = False

    def follow(self, token: int | None, now: Playback) -> None:
        """Whose `token_history` to keep."""
        self._token = token
        self.drop_outdated(now)

    def ask_for_story(self, now: Playback) -> None:
        """Of the steps that led here, after a stop that came unforeseen."""
        if not now.recent_steps.records and now.view.steps != self._told_at and now.seconds < CHEAP_SECONDS:
            self._told_at, self._wants_story = now.view.steps, True

    def drop_outdated(self, now: Playback) -> None:
        if (old := self.token_history) and (old.number != self._token or old.steps > now.view.steps):
            old.close()
            self.token_history = None
        if now.view.steps != self._told_at:
            self._told_at = 0
            self._end_story()

    def is_behind(self, now: Playback) -> bool:
        if self._token is None or self._token > now.view.tokens_made:
            return self._wants_story
        return self._wants_story or self.token_history is None or self.token_history.is_behind(now.view.steps)

    def catch_up(self, now: Playback, steps: int) -> None:
        snapshot, replication = now.simulation.snapshot, now.view.replication
        if self._wants_story:
            if self._teller is None:
                self._teller = Playback(snapshot, replication)
                self._teller.aim(now.place, {})
            if self._teller.pursue(steps):
                now.recent_steps.records = self._teller.recent_steps.records
                self._end_story()
        elif self._token is not None:
            self.token_history = self.token_history or TokenHistory(snapshot, replication, self._token)
            self.token_history.catch_up(now.view.steps, steps)

    def _end_story(self) -> None:
        if self._teller:
            self._teller.close()
        self._teller, self._wants_story = None, False

    def close(self, now: Playback) -> None:
        self.follow(None, now)
        self._end_story()
