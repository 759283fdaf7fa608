"""Tells which parts of an expression read a queue entry, and which of those stay the same while it waits."""

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from modeler.engine.evaluation.nodes import Node
from modeler.expressions.catalogue import FUNCTIONS
from modeler.expressions.tree import THIS_TOKEN, Call, Name, Tree, branches
from modeler.expressions.usage import usage_of

if TYPE_CHECKING:
    from modeler.engine.building.expression_compiler import Compiler


def reads_token_at_hand(tree: Tree, others: Collection[str]) -> bool:
    """Whether the expression may read the token for which it is evaluated. `others` are the names that are no label."""
    usage = usage_of(tree)
    return usage.names_token or any(name not in others for name in (*usage.names, *usage.item_names))


def mentions(tree: Tree, names: Collection[str]) -> bool:
    usage = usage_of(tree)
    return any(name in names for name in (*usage.names, *usage.item_names))


class EntryValues:
    """Classes the parts of an expression that is evaluated for each entry of a queue.

    The names in `shared` are the same for all entries of a group, and the rest is read of the entry. If `subject` is
    given, it is the other way round: only that name stands for the entry.
    """

    def __init__(self, compiler: Callable[[], "Compiler"], shared: Collection[str], subject: str | None = None) -> None:
        self.compiler, self._shared, self._subject = compiler, shared, subject
        self._no_labels = {*compiler().run.variables, *shared, *([subject] if subject else [])}

    def reads_entry(self, tree: Tree) -> bool:
        if self._subject:
            return mentions(tree, [self._subject])
        return reads_token_at_hand(tree, self._no_labels) and self.compiler().formula(tree).reads_token

    def is_own(self, tree: Tree) -> bool:
        """Whether its value for an entry stays the same while that waits."""
        reads_other = reads_token_at_hand(tree, self._no_labels) if self._subject else mentions(tree, self._shared)
        return not reads_other and not self.compiler().formula(tree).live

    def is_mixed(self, tree: Tree) -> bool:
        return self.reads_entry(tree) and not self.is_own(tree)

    def is_key(self, *trees: Tree) -> bool:
        return all(map(self.is_own, trees)) and any(map(self.reads_entry, trees))

    def node(self, tree: Tree) -> Node:
        return self.compiler().node(tree)

    def is_constant(self, tree: Tree) -> bool:
        return self.is_own(tree) and not self.reads_entry(tree)

    def inputs(self, tree: Tree) -> Iterator[Tree]:
        """The own values through which the expression reads the entry."""
        if not self.reads_entry(tree):
            return
        if self.is_own(tree):
            yield tree
        elif _goes_over_items(tree):
            yield Name(self._subject) if self._subject else THIS_TOKEN
        else:
            for branch in branches(tree):
                yield from self.inputs(branch)


def _goes_over_items(tree: Tree) -> bool:
    function = FUNCTIONS.get(tree.function) if isinstance(tree, Call) and len(tree.arguments) == 2 else None
    return function is not None and function.per_item
