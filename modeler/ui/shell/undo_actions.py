"""Undo and Redo, which say what they would do."""

from PySide6.QtGui import QAction, QKeySequence

from modeler.ui.shell.window import Window

_Key = QKeySequence.StandardKey


def add_undo_and_redo(window: Window) -> list[QAction]:
    stack = window.document.undo_stack
    undo = window.add_action("Edit", "&Undo", stack.undo, icon="undo", shortcut=_Key.Undo, group=10)
    redo = window.add_action("Edit", "&Redo", stack.redo, icon="redo", shortcut=_Key.Redo, group=10)
    redo.setShortcuts(list(dict.fromkeys([*redo.shortcuts(), QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])))
    stack.canUndoChanged.connect(undo.setEnabled)
    stack.canRedoChanged.connect(redo.setEnabled)
    stack.undoTextChanged.connect(lambda title: undo.setText(f"&Undo {title[:1].lower()}{title[1:]}"))
    stack.redoTextChanged.connect(lambda title: redo.setText(f"&Redo {title[:1].lower()}{title[1:]}"))
    undo.setEnabled(False)
    redo.setEnabled(False)
    return [undo, redo]
