"""The left side of an assignment: a name, another token's label, or an item of the list that either holds."""

from functools import lru_cache
from typing import NamedTuple

from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Call, Member, Name, Tree


class Target(NamedTuple):
    """What an Assign block sets."""

    name: str
    """The variable or label."""
    owner: Tree | None = None
    """The token whose label it is, if one is named."""
    indexes: tuple[Tree, ...] = ()
    """The places in the list, and in the lists inside it, outermost first."""

    @property
    def is_plain(self) -> bool:
        return self.owner is None and not self.indexes

    @property
    def holder(self) -> str | None:
        """For `mate.weight`, the name `mate`. Unless that is a label or variable, the whole is one name with a dot."""
        root = self.owner
        while isinstance(root, Member):
            root = root.owner
        return root.name if isinstance(root, Name) and not self.indexes else None

    @property
    def read(self) -> tuple[Tree, ...]:
        """What must be read in order to set it."""
        if not self.indexes:
            return () if self.owner is None else (self.owner,)
        return (Name(self.name) if self.owner is None else Member(self.owner, self.name), *self.indexes)


@lru_cache(maxsize=4096)
def target_of(key: str) -> Target:
    """Reads `done[i]` or `token.parent.weight`. Any other text is a name as it stands, such as `Due date`."""
    try:
        tree = parse(key) if "." in key or "[" in key else None
    except ExpressionError:
        tree = None
    indexes: tuple[Tree, ...] = ()
    while isinstance(tree, Call) and tree.function == "index":
        indexes = (tree.arguments[1], *indexes)
        tree = tree.arguments[0]
    if isinstance(tree, Member):
        return Target(tree.name, tree.owner, indexes)
    return Target(tree.name, None, indexes) if isinstance(tree, Name) and indexes else Target(key)
