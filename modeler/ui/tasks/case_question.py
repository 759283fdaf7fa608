"""The question of which tokens are the cases, where those of one source carry those of another."""

from functools import partial

from PySide6.QtCore import QObject

from modeler.model.checks.faults import quoted
from modeler.model.elements.blocks import Source
from modeler.model.stock import counting_only, kinds_of_case, mixed_cases
from modeler.ui.shell.window import Window
from modeler.ui.widgets import messages

_BOTH = "Count both"


class CaseQuestion(QObject):
    """Asks before a run, and switches the other sources out of the case figures."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._accepted: set[str] = set()
        """The ids of the pulls at which both kinds are to be counted."""
        window.document.loaded.connect(self._forget)

    def _forget(self) -> None:
        self._accepted.clear()

    def settle(self) -> bool:
        """Returns whether to go on."""
        document = self._window.document
        mixes = [mix for mix in mixed_cases(document.model) if mix.pull.id not in self._accepted]
        if not mixes:
            return True
        pull, carriers, carried = mixes[0]
        kinds = [kind for kind in kinds_of_case(document.model) if any(each in kind for each in carriers + carried)]
        answers = {messages.as_written(f"Count {_names(kind)}"): kind for kind in kinds}
        text = (
            f'At "{pull.name}", tokens from {_names(carriers)} pick up tokens from {_names(carried)}. The number of'
            " cases, their cycle time and their cost are usually wanted for one kind: orders and not their stock,"
            " passengers and not their bus."
        )
        answer = messages.ask(self._window, "Which of them are your cases?", text, *answers, _BOTH)
        if answer == _BOTH:
            self._accepted.update(mix.pull.id for mix in mixes)
        elif answer:
            document.edit("Choose the cases", partial(counting_only, kind=answers[answer]))
        return answer is not None


def _names(sources: list[Source]) -> str:
    return quoted((source.name for source in sources), " and ".join)
