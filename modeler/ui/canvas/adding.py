"""Adds a new shape to the document, however the user asked for it."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QIcon

from modeler.diagram.edits import adding
from modeler.diagram.edits.adding import Built
from modeler.diagram.geometry import middle_of
from modeler.diagram.rendering.renderer import ink_of
from modeler.diagram.rendering.shapes import Form, footprint, form_of, icon_of
from modeler.model.edits.assigning import assigned
from modeler.model.edits.connecting import can_follow, can_pass_through
from modeler.model.edits.elements import Names, added
from modeler.model.edits.presets import PRESETS
from modeler.model.elements.base import Element, Shape
from modeler.model.elements.blocks import Block, EnterZone, ExitZone
from modeler.model.elements.flows import Flow
from modeler.model.elements.zones import Zone
from modeler.model.fields import Point
from modeler.model.model import Model
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.shell.menus import context_menu
from modeler.ui.widgets import icons
from modeler.ui.widgets.messages import as_written

Builder = Callable[[Model, Shape], Built]


def palette_icon(template: Shape) -> QIcon:
    return icons.icon(
        "delay" if template is PRESETS["Delay"].template else icon_of(template), ink_of(template, Model())
    )


def drop(canvas: Canvas, template: Shape, at: Point, flow: Flow | None = None, user: Element | None = None) -> None:
    page = canvas.document.page
    if isinstance(user, Block) and can_follow(template):
        build(canvas, template, partial(adding.append, source=user))
    elif user:
        _add_for(canvas, template, [user])
    elif flow:
        build(canvas, template, partial(adding.place_in_flow, position=at, flow=flow, page=page))
    else:
        build(canvas, template, partial(adding.place, position=at, page=page))


def add_to_selection(canvas: Canvas, template: Shape, otherwise_at: Point) -> None:
    """Adds a shape after the selected block, into the selected flow, for the selected activities, or else alone."""
    page, selected = canvas.document.page, [e for e in canvas.document.selected if canvas.box_of(e.id)]
    only = selected[0] if len(selected) == 1 else None
    users = [element for element in selected if isinstance(element, Shape) and assigned(template, element)]
    if isinstance(template, Zone) and not users:
        users = [element for element in selected if isinstance(element, Shape) and can_pass_through(element)]
    if users:
        _add_for(canvas, template, list(users))
    elif isinstance(only, Block) and only.outlets and can_follow(template):
        build(canvas, template, partial(adding.append, source=only))
    elif isinstance(only, Flow) and can_pass_through(template):
        drop(canvas, template, middle_of(canvas.page.routes[only.id]), only)
    else:
        build(canvas, template, partial(adding.place_clear, wanted=otherwise_at, page=page))


def _add_for(canvas: Canvas, template: Shape, users: list[Element]) -> None:
    ids = [user.id for user in users]
    if assigned(template, users[0]):
        build(canvas, template, partial(adding.place_for, users=ids, page=canvas.document.page))
    else:
        build(canvas, template, lambda model, _: adding.enclose(model, ids))


def build(canvas: Canvas, template: Shape, builder: Builder) -> None:
    """Adds a shape with `builder`. An Enter or Exit zone block takes the only zone or makes the first, or else asks."""
    if isinstance(template, EnterZone | ExitZone) and not template.zone and len(canvas.document.model.zones) > 1:
        _choose_zone(canvas, template, builder)
        return
    document = canvas.document
    model, key = builder(document.model, template)
    had_zones = bool(document.model.zones)
    document.edit(f"Add {template.name}", lambda _: model, select=[key])
    if isinstance(template, EnterZone | ExitZone) and not had_zones:
        canvas.remarked.emit(f'There was no zone yet, so "{model.zones[-1].name}" was made for it.')
    shape, form = canvas.page.shapes[key], form_of(template)
    if form is not Form.LANE:
        canvas.bring_into_view(footprint(shape))
    canvas.setFocus()
    if form in (Form.TASK, Form.CARD, Form.LANE, Form.NOTE):
        canvas.rename_requested.emit(key)


def _choose_zone(canvas: Canvas, template: Shape, builder: Builder) -> None:
    def with_new_zone(model: Model, zone_block: Shape) -> Built:
        zone = replace(Names(model).fresh(PRESETS["Zone"].template), page=canvas.document.page)
        return builder(added(model, zone), replace(zone_block, zone=zone.name))

    menu = context_menu(canvas)
    for zone in canvas.document.model.zones:
        zone_block = replace(template, zone=zone.name)
        menu.addAction(icons.icon("zone"), as_written(zone.name), partial(build, canvas, zone_block, builder))
    menu.addSeparator()
    menu.addAction(icons.icon("add"), "New zone", partial(build, canvas, replace(template, zone="?"), with_new_zone))
    menu.setActiveAction(menu.actions()[0])
    menu.popup(canvas.cursor().pos())
