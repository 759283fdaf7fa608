"""Parts of a form that edit other elements than its own: a block's flows, a resource's schedule, and so on."""

from collections.abc import Sequence
from functools import partial

import msgspec
from PySide6.QtWidgets import QVBoxLayout, QWidget

from modeler.model.edits.removing import removed
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Activity, Block, Conveyor, Decide, Split
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Resource
from modeler.model.elements.run_settings import ServiceLevel
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import field_named
from modeler.model.model import Model, Process
from modeler.ui.forms import wording
from modeler.ui.forms.defaults import add_new
from modeler.ui.forms.draft import Draft, Place
from modeler.ui.forms.editor import Editor, Notice
from modeler.ui.forms.editors.weekly import WeeklyEditor
from modeler.ui.forms.registry import editor_for
from modeler.ui.forms.relevance import applies, is_set
from modeler.ui.widgets.controls import card, column, discard, icon_button, label, row, text_button

_MOST = 30


class Related(QWidget):
    """The base of form sections with a card for each related element. The cards are rebuilt when `key` changes."""

    title = ""

    @property
    def help(self) -> str:
        return ""

    def __init__(self, draft: Draft, compact: bool) -> None:
        super().__init__()
        self.draft, self.compact = draft, compact
        self._key: object = None
        self._cards: list[QWidget] = []
        self._editors: list[Editor] = []
        self.column = column(self, label(self.title, "muted" if compact else "heading"), spacing=3)
        if self.help and not compact:
            self.column.addWidget(label(self.help, "muted", wrap=True))
        self._list = column(None)
        self.column.addLayout(self._list)
        self._rest = label("", "muted", wrap=True)
        self.column.addWidget(self._rest)

    def elements(self) -> Sequence[Element]:
        raise NotImplementedError

    def key(self, element: Element) -> object:
        return element.id, element.label

    def fill(self, layout: QVBoxLayout, draft: Draft, number: int) -> None:
        raise NotImplementedError

    @property
    def shows_any(self) -> bool:
        return bool(self._cards)

    def cell(self, draft: Draft, name: str, alias: str, titled: bool = True) -> QWidget:
        field = field_named(type(draft.owner), name)
        self._editors.append(editor := editor_for(Place(draft, (name,), field, self.compact, f"{alias}.{field.key}")))
        if not titled:
            return editor
        cell = QWidget()
        cell.setToolTip(f"<p>{field.help}</p>")
        column(cell, label(field.title, "muted"), editor, spacing=2)
        return cell

    def refresh(self) -> None:
        every = self.elements() if len(self.draft.ids) < 2 else ()
        elements = every[:_MOST]
        self._rest.setText(f"{len(every) - _MOST:,} more are in Model > Edit in a grid.")
        self._rest.setVisible(len(every) > _MOST)
        if (key := [self.key(element) for element in elements]) != self._key:
            self._key, self._editors = key, []
            while self._cards:
                discard(self._cards.pop())
            for number, element in enumerate(elements, 1):
                (frame, layout), draft = card(), Draft(self.draft.document, [element.id])
                layout.setSpacing(4)
                self.fill(layout, draft, number)
                layout.addWidget(Notice(draft, ()))
                self._cards.append(frame)
                self._list.addWidget(frame)
                frame.show()
        for editor in self._editors:
            editor.refresh()
        self.setVisible(self.shows_any)


class WaysOut(Related):
    """The section of a block's form that edits the flows that leave it."""

    title = "Flows that leave"

    @property
    def help(self) -> str:
        if isinstance(self.draft.owner, Split):
            return "Tokens go along every flow whose condition holds."
        if isinstance(self.draft.owner, Conveyor):
            return "Of the flows whose condition holds, or else those without, a token takes the first that has room."
        return "A token takes the first flow whose condition holds, else the one without. Or give each a chance."

    def elements(self) -> Sequence[Element]:
        block = self.draft.owner
        assert isinstance(block, Block)
        flows = self.draft.model.flows_from[block.name]
        has_tab = isinstance(block, Activity) and not self.compact
        return flows if len(flows) > 1 or has_tab or isinstance(block, Decide | Split) else ()

    def key(self, element: Element) -> object:
        assert isinstance(element, Flow)
        return element.id, element.to, type(self.draft.owner), [is_set(element, name) for name in ("count", "outlet")]

    def fill(self, layout: QVBoxLayout, draft: Draft, number: int) -> None:
        flow, alias = draft.owner, f"flows[{number}]"
        assert isinstance(flow, Flow)
        top = row(None, label(f"To {flow.to}", "heading", wrap=True))
        if number > 1:
            top.addWidget(icon_button("up", "Test it earlier", f"{alias}:up", partial(self._move_up, flow.id)))
        layout.addLayout(top)
        line = row(None)
        for name, width in (("outlet", 3), ("when", 4), ("chance", 2), ("count", 2)):
            if is_set(flow, name) or applies(Place(draft, (name,), field_named(Flow, name))):
                if self.compact and name == "outlet":
                    layout.addWidget(self.cell(draft, name, alias, titled=False))
                else:
                    line.addWidget(self.cell(draft, name, alias), width)
        layout.addLayout(line)

    def _move_up(self, flow_id: str) -> None:
        def change(model: Model) -> Model:
            flows, ids = list(model.flows), [flow.id for flow in self.elements()]
            places = {flow.id: place for place, flow in enumerate(flows)}
            here, above = places[flow_id], places[ids[ids.index(flow_id) - 1]]
            flows[here], flows[above] = flows[above], flows[here]
            return msgspec.structs.replace(model, flows=tuple(flows))

        self.draft.edit("Reorder flows", change)


class WorkInHand(Related):
    """The section of a schedule's form that sets what each of its resources does with work when a shift ends."""

    title = "What happens at the end of a shift?"

    def elements(self) -> Sequence[Element]:
        name, resources = self.draft.owner.name, self.draft.model.resources
        return [r for r in resources if name in (r.schedule, *(allocation.schedule for allocation in r.allocations))]

    def fill(self, layout: QVBoxLayout, draft: Draft, number: int) -> None:
        choice = self.cell(draft, "at_shift_end", f"resources[{number}]", titled=False)
        line = row(None)
        line.addWidget(label(draft.owner.name, wrap=True), 1)
        line.addWidget(choice, 2)
        layout.addLayout(line)


class ResourceWeek(Related):
    """The section of a resource's form that edits the weekly hours of its schedule."""

    title = "The schedule's week"
    help = "Changes here apply to all who use this schedule."

    def elements(self) -> Sequence[Element]:
        assert isinstance(self.draft.owner, Resource)
        schedule = self.draft.model.by_name.get(self.draft.owner.schedule or "")
        return [schedule] if isinstance(schedule, Schedule) and not schedule.periods else []

    def fill(self, layout: QVBoxLayout, draft: Draft, number: int) -> None:
        place = Place(draft, ("weekly",), field_named(Schedule, "weekly"))
        self._editors.append(WeeklyEditor(place, editor_for, with_list=False))
        layout.addWidget(self._editors[-1])


class CalledProcess(Related):
    """The section of a Subprocess block's form that sets how many copies its process has."""

    title = "The process"

    def elements(self) -> Sequence[Element]:
        process = self.draft.model.by_name.get(getattr(self.draft.owner, "process", ""))
        return [process] if isinstance(process, Process) else []

    def fill(self, layout: QVBoxLayout, draft: Draft, number: int) -> None:
        layout.addWidget(self.cell(draft, "copies", "process"))


class ServiceLevels(Related):
    """The section of the model's form that adds, edits and removes service levels."""

    title = "Service levels"
    help = wording.kind_summary(ServiceLevel)
    shows_any = True

    def __init__(self, draft: Draft, compact: bool) -> None:
        super().__init__(draft, compact)
        end = row(None, text_button("Add service level", "service_levels:add", self._add, "add"))
        end.addStretch()
        self.column.addLayout(end)

    def _add(self) -> None:
        self.draft.edit("New service level", lambda model: add_new(model, "service_levels", model)[0])

    def elements(self) -> Sequence[Element]:
        return self.draft.model.service_levels

    def key(self, element: Element) -> object:
        return element.id

    def fill(self, layout: QVBoxLayout, draft: Draft, number: int) -> None:
        alias, remove = f"service_levels[{number}]", partial(removed, ids=draft.ids)
        line = row(None)
        for name in ("name", "of", "within", "schedule"):
            line.addWidget(self.cell(draft, name, alias), 1)
        line.addWidget(icon_button("close", "Remove", f"{alias}:remove", partial(draft.edit, "Delete", remove)))
        layout.addLayout(line)
