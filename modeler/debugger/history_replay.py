"""What a run did not note as it went by, found out by running again beside it."""

from modeler.debugger.playback import Playback
from modeler.debugger.prepared_replays import CHEAP_SECONDS
from modeler.debugger.token_history import Biography


class Hindsight:
    def __init__(self) -> None:
        self.biography: Biography | None = None
        self._token: int | None = None
        self._teller: Playback | None = None
        self._told_at = 0
        self._wants_story = False

    def follow(self, token: int | None, now: Playback) -> None:
        """Whose `biography` to keep."""
        self._token = token
        self.drop_outdated(now)

    def ask_for_story(self, now: Playback) -> None:
        """Of the steps that led here, after a stop that came unforeseen."""
        if not now.journal.chapters and now.kernel.steps != self._told_at and now.seconds < CHEAP_SECONDS:
            self._told_at, self._wants_story = now.kernel.steps, True

    def drop_outdated(self, now: Playback) -> None:
        if (old := self.biography) and (old.number != self._token or old.steps > now.kernel.steps):
            old.close()
            self.biography = None
        if now.kernel.steps != self._told_at:
            self._told_at = 0
            self._end_story()

    def is_behind(self, now: Playback) -> bool:
        if self._token is None or self._token > now.plan.cases.tokens_made:
            return self._wants_story
        return self._wants_story or self.biography is None or self.biography.is_behind(now.kernel.steps)

    def catch_up(self, now: Playback, steps: int) -> None:
        snapshot, replication = now.simulation.snapshot, now.plan.replication
        if self._wants_story:
            if self._teller is None:
                self._teller = Playback(snapshot, replication)
                self._teller.aim(now.place, {})
            if self._teller.pursue(steps):
                now.journal.chapters = self._teller.journal.chapters
                self._end_story()
        elif self._token is not None:
            self.biography = self.biography or Biography(snapshot, replication, self._token)
            self.biography.catch_up(now.kernel.steps, steps)

    def _end_story(self) -> None:
        if self._teller:
            self._teller.close()
        self._teller, self._wants_story = None, False

    def close(self, now: Playback) -> None:
        self.follow(None, now)
        self._end_story()
