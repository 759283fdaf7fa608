"""Mix-ups between a puller and the tokens that it takes: both counted as cases, or one's label read for the other's."""

from collections.abc import Iterator
from itertools import pairwise

from modeler.expressions.catalogue import DEFAULT_LABELS, PULLER
from modeler.expressions.tree import COMPARISONS, Call, Name, nodes
from modeler.expressions.words import Word, respelt, words
from modeler.model.checks.element_facts import Use
from modeler.model.checks.faults import quoted, setting, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.elements.blocks import Activity, Assign, Drop, Pull, Receive, Source
from modeler.model.elements.collections import Batch
from modeler.model.elements.flows import Flow
from modeler.model.problems import Fix, Problem
from modeler.model.pulling import pulls_in, sources_of, vehicle_blocks, visited_from
from modeler.model.stock import Origins, mixed_cases


def problems(known: KnownNames) -> Iterator[Problem]:
    """For a model without errors."""
    model = known.model
    for pull, carriers, carried in mixed_cases(model):
        message = (
            f"Cases from {_names(carriers)} carry cases from {_names(carried)}, so the figures of all cases mix"
            " both. Count only one kind: stock and vehicles are not cases."
        )
        yield warning(pull, (), message, _uncount(carried, "stock"), _uncount(carriers, "vehicles"))
    uncounted = vehicle_blocks(model) if model.service_levels else set()
    for level in model.service_levels:
        if level.of in uncounted:
            yield warning(level, ("of",), f'It measures nothing: no token that comes to "{level.of}" is counted.')
    origins: Origins | None = None
    for facts in known.facts:
        if isinstance(block := facts.owner, Pull | Drop):
            for use in (use for use in facts.uses if use.path in (("where",), ("order_by",))):
                origins = origins or Origins(model)
                yield from _compared_with_itself(known, block, use)
                yield from _labels_of_pullers(known, origins, block, use)


def _names(sources: list[Source]) -> str:
    return quoted((source.name for source in sources), " and ".join)


def _uncount(sources: list[Source], role: str) -> Fix:
    return setting(f"Don't count {_names(sources)} ({role})", {each.id: {("counted",): False} for each in sources})


def _compared_with_itself(known: KnownNames, block: Pull | Drop, use: Use) -> Iterator[Problem]:
    for node in nodes(use.tree):
        match node:
            case Call(operator, (Name(name), Name(other))) if operator in COMPARISONS and name == other:
                text, found = _text_and_words(block, use, name)
                pairs = pairwise(found)
                second = [right for left, right in pairs if not text[left.end : right.start].strip(" =!<>")]
                if second and name not in known.model.variables:
                    yield _meant_puller(block, use, text, second, f'This compares "{name}" with itself.')


def _labels_of_pullers(known: KnownNames, origins: Origins, block: Pull | Drop, use: Use) -> Iterator[Problem]:
    names = [name for name in use.usage.names if name in known.labels_set and name not in (PULLER, *DEFAULT_LABELS)]
    own = _blocks_of_pullers_alone(known, origins, block) if names else set()
    for name in dict.fromkeys(names):
        text, found = _text_and_words(block, use, name)
        if found and own and own.issuperset(_places_that_set(known, name)):
            fault = f'Here "{name}" is a label of the tokens to choose from, but only pullers have it.'
            yield _meant_puller(block, use, text, found, fault)


def _blocks_of_pullers_alone(known: KnownNames, origins: Origins, block: Pull | Drop) -> set[str]:
    """The blocks that its pullers come to, and the tokens that they choose from do not. Empty if that is unsure."""
    model = known.model
    if isinstance(block, Drop) and any(isinstance(b, Activity) and isinstance(b.collect, Batch) for b in model.blocks):
        return set()
    pulls = [block] if isinstance(block, Pull) else [pull for pull in pulls_in(model) if pull.then == "carry"]
    if not (sources := origins.of(source for pull in pulls for source in sources_of(model, pull))):
        return set()
    dropped = (flow.to for flow in model.flows if flow.outlet == "dropped")
    of_candidates = visited_from(model, [*(source.name for source in sources), *dropped])
    if any(isinstance(known.blocks[name], Receive) for name in of_candidates):
        return set()  # A message may bring labels.
    return visited_from(model, [source.name for source in origins.of([block])]) - of_candidates


def _places_that_set(known: KnownNames, label: str) -> Iterator[str]:
    """The names of the blocks at which a token gets the label. An empty one stands for anywhere."""
    for facts in known.facts:
        owner = facts.owner
        if isinstance(owner, Source) and (rows := known.data.arrivals.get(owner.id)) and label in rows.labels:
            yield owner.name
        for path in (path for path, name in facts.sets if name == label):
            is_of_another = isinstance(owner, Assign) and (owner.for_ is not None or path[-1] != label)
            yield "" if is_of_another else owner.from_ if isinstance(owner, Flow) else owner.name


def _text_and_words(block: Pull | Drop, use: Use, name: str) -> tuple[str, list[Word]]:
    """The field's text, and the places in it where the name stands alone."""
    text = str(getattr(block, use.field.name))
    return text, [word for word in words(text, use.field.name == "order_by") if word[:2] == ("name", name)]


def _meant_puller(block: Pull | Drop, use: Use, text: str, chosen: list[Word], fault: str) -> Problem:
    meant = f"{PULLER}.{text[chosen[0].start : chosen[0].end]}"
    fix = setting(f"Use {meant}", {block.id: {use.path: respelt(text, chosen, meant)}})
    return warning(block, use.path, f"{fault} Did you mean {meant}?", fix)
