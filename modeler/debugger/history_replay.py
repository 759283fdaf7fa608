"""What a run did not note as it went by, found out by running again beside it."""

from modeler.debugger.playback import Playback
from modeler.debugger.token_history import TokenHistory

_CHEAP_SECONDS = 5


class HistoryReplay:
    """Replays a run on the side to recover what it did not record: a token's history, and the recent steps."""

    def __init__(self) -> None:
        self.token_history: TokenHistory | None = None
        self._token: int | None = None
        self._replay: Playback | None = None
        self._asked_at = 0
        self._wants_steps = False

    def follow(self, token: int | None, now: Playback) -> None:
        """Chooses the token whose `token_history` is kept."""
        self._token = token
        self.drop_outdated(now)

    def ask_for_recent_steps(self, now: Playback) -> None:
        """Asks for the records of the steps that led here, which are missing after an unforeseen stop."""
        if not now.recent_steps.records and now.view.steps != self._asked_at and now.seconds < _CHEAP_SECONDS:
            self._asked_at, self._wants_steps = now.view.steps, True

    def drop_outdated(self, now: Playback) -> None:
        if (old := self.token_history) and (old.number != self._token or old.steps > now.view.steps):
            old.close()
            self.token_history = None
        if now.view.steps != self._asked_at:
            self._asked_at = 0
            self._close_replay()

    def is_behind(self, now: Playback) -> bool:
        if self._token is None or self._token > now.view.tokens_made:
            return self._wants_steps
        return self._wants_steps or self.token_history is None or self.token_history.is_behind(now.view.steps)

    def catch_up(self, now: Playback, steps: int) -> None:
        snapshot, replication = now.simulation.snapshot, now.view.replication
        if self._wants_steps:
            if self._replay is None:
                self._replay = Playback(snapshot, replication)
                self._replay.aim(now.place, {})
            if self._replay.pursue(steps):
                now.recent_steps.records = self._replay.recent_steps.records
                self._close_replay()
        elif self._token is not None:
            self.token_history = self.token_history or TokenHistory(snapshot, replication, self._token)
            self.token_history.catch_up(now.view.steps, steps)

    def _close_replay(self) -> None:
        if self._replay:
            self._replay.close()
        self._replay, self._wants_steps = None, False

    def close(self, now: Playback) -> None:
        self.follow(None, now)
        self._close_replay()
