"""How long an imported model runs, where its file does not say."""

from collections.abc import Iterable

from msgspec.structs import replace

from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.exchange.imported import Remark
from modeler.expressions.spelling import format_number
from modeler.model.data.loader import load_data
from modeler.model.edits.elements import replaced
from modeler.model.elements.blocks import Block, Source
from modeler.model.loads.averages import Averages
from modeler.model.loads.means import Means
from modeler.model.model import Model
from modeler.model.problems import describe

_WORKING_DAY, _WEEK = 480, 10080
_FEWEST_CASES = 20


def arrival_time(blocks: Iterable[Block], parameters: Parameters) -> float:
    """For how many minutes cases arrive: a working day, unless that would bring too few cases, or very many."""
    sources = [block for block in blocks if isinstance(block, Source)]
    gaps = [Means(Model()).of(source.every) or 1 for source in sources]
    asked = [1.2 * gap * float(source.limit or 0) for gap, source in zip(gaps, sources, strict=True)]
    has_hours = parameters.schedules or any(source.rates for source in sources)
    least = max(_WEEK if has_hours else 0, parameters.least_arrival_time)
    return float(
        format_number(min(max(least, *asked, _FEWEST_CASES * min(gaps), min(_WORKING_DAY, 5000 * min(gaps))), 1e8))
    )


def with_assumed_end(model: Model, parameters: Parameters) -> tuple[Model, list[Remark]]:
    """Has the run end with its last case, if there is a number of them. Otherwise it keeps its `arrival_time`."""
    unlimited = [block for block in model.blocks if isinstance(block, Source) and block.limit is None]
    counts = parameters.case_counts
    if not model.run.drain or parameters.least_arrival_time or (unlimited and counts is None):
        ending = "those under way then finish" if model.run.drain else "the run then ends"
        text = f"cases arrive for {format_number((model.run.until or 0) / 60, 3)} hours, and {ending}."
        return model, [Remark("Assumed", "Run", text)]
    limited = [replace(each, limit=(counts or {}).get(each.name) or _expected(model, each)) for each in unlimited]
    remarks = [Remark("Assumed", "Run", "it ends with the last of the cases that the file asks for.")]
    remarks += (
        Remark("Assumed", describe(each), f"{each.limit} cases arrive, as no number is given.", each.id)
        for each in limited
    )
    return replace(replaced(model, limited), run=replace(model.run, until=None)), remarks


def _expected(model: Model, source: Source) -> int:
    """About how many cases the source makes before the model's end time."""
    count = Averages(model, load_data(model, None)).arrivals(source) * (model.run.until or 0)
    return max(round(count), 1) if count >= 0 else _FEWEST_CASES
