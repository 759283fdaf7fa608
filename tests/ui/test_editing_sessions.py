"""Random editing: the canvas always matches the model, the model survives its file, and undo leads all the way back."""

import json

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from msgspec.structs import replace

from modeler.diagram.page import Page
from modeler.diagram.rendering.primitives import Text
from modeler.model.edits.elements import replaced
from modeler.model.edits.presets import PRESETS
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_text
from modeler.ui.canvas import Canvas
from tests.diagram.samples import line
from tests.ui import driving

POINTS = st.tuples(st.integers(-100, 700), st.integers(-150, 300))
PICKS = st.integers(0, 99)
COMMANDS = [("Edit", text) for text in ("Delete", "Duplicate", "Cut", "Paste", "Undo", "Redo", "Select all")]
COMMANDS += [("Model", "Enclose"), ("Model", "Lay out"), ("Model", "Open subprocess"), ("View", "Up one page")]


def wording(page, key):
    return "".join(mark.text for mark in page.marks(key) if isinstance(mark, Text)).replace(" ", "")


class Session(RuleBasedStateMachine):
    def __init__(self, window):
        super().__init__()
        self.window, self.document, self.canvas = window, window.document, window.part(Canvas)
        self.document.load(line())
        self.first = self.document.model

    def pick(self, number, among=None):
        elements = list((among or self.canvas.page.shapes).values())
        return elements[number % len(elements)]

    def settle(self):
        while popup := driving.QApplication.activePopupWidget():
            driving.QTest.keyClick(popup, driving.Qt.Key.Key_Return)
        self.canvas.setFocus()
        self.canvas.fit()

    @rule(title=st.sampled_from(list(PRESETS)), place=POINTS)
    def add(self, title, place):
        if PRESETS[title].fits(self.document.page):
            driving.drop(self.window, title, place)

    @precondition(lambda self: self.canvas.page.shapes)
    @rule(which=PICKS, title=st.sampled_from(list(PRESETS)))
    def append(self, which, title):
        self.document.select([self.pick(which, self.canvas.page.shapes | self.canvas.page.flows).id])
        driving.type_text(title.split()[0])

    @precondition(lambda self: self.canvas.page.blocks)
    @rule(source=PICKS, other=PICKS)
    def connect(self, source, other):
        driving.connect(self.window, self.pick(source, self.canvas.page.blocks).name, self.pick(other).name)

    @precondition(lambda self: self.canvas.page.shapes)
    @rule(which=PICKS, place=POINTS)
    def move(self, which, place):
        element = self.pick(which, self.canvas.page.shapes | self.canvas.page.flows)
        driving.move(self.window, element.label, place)

    @precondition(lambda self: self.canvas.page.shapes)
    @rule(which=PICKS, name=st.text('ab"<& 2', max_size=5))
    def rename(self, which, name):
        self.document.select([self.pick(which).id])
        driving.press("F2")
        driving.type_text(name)

    @rule(which=PICKS, value=st.sampled_from([0, 2.5, "exponential(3)", "broken(", 'content("Wash")']))
    def edit(self, which, value):
        if timed := {e.id: e for e in self.document.model.elements() if hasattr(e, "duration")}:
            self.document.edit(
                "Edit", lambda model: replaced(model, [replace(self.pick(which, timed), duration=value)])
            )

    @precondition(lambda self: self.canvas.page.shapes)
    @rule(picks=st.lists(PICKS, min_size=1, max_size=3), command=st.sampled_from(COMMANDS))
    def command(self, picks, command):
        self.document.select(self.pick(number).id for number in picks)
        driving.choose(self.window, "Edit", "Copy")
        driving.action(self.window, *command).trigger()

    @invariant()
    def canvas_and_file_match_the_model(self):
        self.settle()
        model, page = self.document.model, self.canvas.page
        fresh = Page(model, self.document.page)
        assert (page.shapes, page.flows, page.boxes, page.members) == (
            fresh.shapes,
            fresh.flows,
            fresh.boxes,
            fresh.members,
        )
        assert page.obstacles.boxes == fresh.obstacles.boxes and page.routes.keys() == page.flows.keys()
        for flow in page.flows.values():
            for name, end in ((flow.from_, 0), (flow.to, -1)):
                assert page.boxes[page.blocks[name].id].grown(1).holds(page.routes[flow.id][end])
        assert all(wording(page, key)[:6] == wording(fresh, key)[:6] for key in page.shapes | page.flows)
        assert len(model.by_id) == len(list(model.elements()))
        assert all(flow.from_ in model.by_name and flow.to in model.by_name for flow in model.flows)
        assert from_data(json.loads(to_text(model))) == model

    def teardown(self):
        self.document.undo_stack.setIndex(0)
        assert self.document.model == self.first


def test_random_editing_sessions(window):
    quick = settings(max_examples=12, stateful_step_count=25, deadline=None, derandomize=True, database=None)
    run_state_machine_as_test(
        lambda: Session(window), settings=settings(quick, suppress_health_check=list(HealthCheck))
    )
