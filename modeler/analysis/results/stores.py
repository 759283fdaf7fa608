"""What a run's figures say about stores: cases that pile up or are left there, and stock that expires."""

from collections.abc import Iterator
from typing import Any

from modeler.engine.reporting.growing_queues import has_grown
from modeler.engine.reporting.results import Results
from modeler.engine.reporting.waits import listed
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Pull, Store
from modeler.model.model import Model
from modeler.model.plain_words import case_word, format_duration, short_number
from modeler.model.pulling import likely_sources, names_its_source, pulls_in
from modeler.model.stock import expiring_stores, expiry_blocks, mixed_cases, stores_of_cases

Remark = tuple[str, Element]

_LEAST_SHARE_LEFT = 0.05
"""A store does not grow if less than this share of what came is left."""


def _pulls_from(model: Model, store: Store) -> list[Pull]:
    return [pull for pull in pulls_in(model) if store in likely_sources(model, pull)]


def mixed_counts(model: Model) -> Iterator[Remark]:
    for pull, *both in mixed_cases(model):
        carriers, carried = (listed([source.name for source in sources]) for sources in both)
        text = (
            f"Figures of all {case_word(model, 2)}, which name no source, mix two kinds: those from"
            f" {carriers}, and those from {carried}, which they pick up at {pull.name}. Switch off"
            f' "Count in the case figures" at {carried} if that is stock, or at {carriers} if those are vehicles.'
        )
        yield text, pull


def cases_left_out(model: Model, results: Results) -> float:
    """How many cases began in the measured period and are not in the times of all cases, if stores still hold some."""
    if results.all_cases is None or not _still_held(model, results):
        return 0
    count = results.all_cases.statistics["cases"]["cycle_time"]["count"]
    return float(max(round(results.statistics["cases"]["created"] - count, 6), 0))


def _still_held(model: Model, results: Results) -> list[tuple[Store, float]]:
    held = ((each, results.statistics["blocks"][each.name]["content"]["current"]) for each in stores_of_cases(model))
    return sorted((each for each in held if each[1]), key=lambda each: -each[1])


def left_in_stores(model: Model, results: Results) -> Iterator[Remark]:
    """Nothing where the counts are mixed, since those that are left out may then be the vehicles."""
    if (count := cases_left_out(model, results)) and not any(mixed_cases(model)):
        store, held = _still_held(model, results)[0]
        text = (
            f"The times leave out {short_number(count)} {case_word(model, count)} that did not finish even after the"
            f" end time. At the end, {store.name} still held {short_number(held)}."
        )
        yield text, store


def growing_stores(model: Model, results: Results) -> Iterator[Remark]:
    """The stores in which cases pile up, by more than gathers between two pickups."""
    blocks, until = results.statistics["blocks"], model.run.until
    overrun = results.end_time - until if model.run.drain and until is not None else 0
    for store in stores_of_cases(model):
        figures = blocks[store.name]
        content = figures["content"]
        # Where cases are let finish, the store was at its fullest at the end time if it took that long to empty.
        has_drained = overrun > 0 and overrun >= 0.7 * (figures["staytime"]["max"] or 0)
        last = content["max" if has_drained else "current"]
        pickup = max(blocks[pull.name]["pulled"]["max"] or 0 for pull in _pulls_from(model, store))
        is_beyond_pickups = last - content["min"] > max(2 * pickup, _LEAST_SHARE_LEFT * figures["input"])
        is_bounded = has_drained or store.max_wait is not None or not content["min"]
        if is_beyond_pickups and has_grown(content["min"], content["max"], last, content["mean"], is_bounded):
            facts = (
                f"it held up to {short_number(last)}, and the run went on for {format_duration(model, overrun)} after"
                " arrivals stopped"
                if has_drained
                else f"{short_number(figures['input'])} came and {short_number(figures['output'])} left"
            )
            yield f"{store.name} keeps filling up: {facts}, so waits depend on how long the model runs.", store


def expired_stock(model: Model, results: Results) -> Iterator[Remark]:
    """How much stock that is not counted stayed for its store's max wait."""
    blocks, groups = results.statistics["blocks"], expiry_blocks(model)
    counts = [(stores, blocks[name]["input"]) for name, stores in groups.items()]
    for store in expiring_stores(model):
        pulls = _pulls_from(model, store)
        if all(store.name not in each for each in groups.values()) and all(names_its_source(model, p) for p in pulls):
            taken = sum(_total(blocks[pull.name]["pulled"]) for pull in pulls)
            counts.append(([store.name], round(blocks[store.name]["output"] - taken, 6)))
    for stores, count in counts:
        if count > 0 and (left := sum(blocks[name]["output"] for name in stores)):
            text = (
                f"Stock expires in {listed(stores)}: {short_number(count)} of the {short_number(left)} that left"
                f" ({count / left:.0%}) had reached the max wait. They are not counted as {case_word(model, 2)}."
            )
            yield text, model.by_name[stores[0]]


def _total(tally: dict[str, Any]) -> float:
    return float(tally["count"] * (tally["mean"] or 0))
