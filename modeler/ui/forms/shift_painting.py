"""What a drag on the weekly grid does to a schedule's shifts, and how many units overlapping shifts come to."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from modeler.model.elements.schedules import DAYS, Day, Shift
from modeler.model.fields import Expression
from modeler.model.weekly_hours import DAY, WEEK, clock, stretches_of
from modeler.ui.forms.text_conversion import format_value


class Stretch(NamedTuple):
    """One day's shift, in minutes from Monday 00:00. One that begins on Sunday may end after the week does."""

    start: int
    end: int
    units: Expression | None = None
    handover: bool = False

    def within(self, start: int, end: int) -> "list[Stretch]":
        """Its parts between two minutes of the week. Only a part that holds its start has its handover."""
        return [
            Stretch(max(first, start), min(last, end), self.units, self.handover and first >= start)
            for first, last in ((self.start, self.end), (self.start - WEEK, self.end - WEEK))
            if first < end and start < last
        ]


def week_of(shifts: Iterable[Shift]) -> list[Stretch]:
    """Each day of each shift, in the order of time. Shifts whose times cannot be read are left out."""
    found = (Stretch(*times, shift.units, shift.handover) for shift in shifts for times in stretches_of(shift))
    return sorted(found, key=lambda stretch: stretch[:2])


def between(stretches: Iterable[Stretch], start: int, end: int) -> list[Stretch]:
    """The parts of the stretches between two minutes of the week, in the order of time."""
    return sorted((part for each in stretches for part in each.within(start, end)), key=lambda part: part[:2])


def closed(stretches: Iterable[Stretch], start: int, end: int) -> list[Stretch]:
    """The stretches without the time between two minutes. One that only loses its start keeps its handover."""
    left = list(stretches)
    for first, last in ((start, end), (start + WEEK, end + WEEK)):
        whole, left = left, []
        for each in whole:
            if each.start < first and each.end > last:
                left += [each._replace(end=first), each._replace(start=last, handover=False)]
            elif each.start < first:
                left.append(each._replace(end=min(each.end, first)))
            elif each.end > last:
                left.append(each._replace(start=max(each.start, last)))
    return [
        each._replace(start=each.start - WEEK, end=each.end - WEEK) if each.start >= WEEK else each for each in left
    ]


def joined(stretches: Iterable[Stretch]) -> list[Stretch]:
    """The stretches, each joined to one of the same units that ends as it starts, unless it is a handover."""
    found: list[Stretch] = []

    def continues(stretch: Stretch, earlier: Stretch, start: int) -> bool:
        return (
            earlier is not stretch and not stretch.handover and (earlier.end, earlier.units) == (start, stretch.units)
        )

    for stretch in sorted(stretches, key=lambda stretch: stretch[:2]):
        place = next((i for i, earlier in enumerate(found) if continues(stretch, earlier, stretch.start)), None)
        if place is None:
            found.append(stretch)
        else:
            found[place] = found[place]._replace(end=stretch.end)
    for morning in [stretch for stretch in found if stretch.end < WEEK]:
        place = next((i for i, night in enumerate(found) if continues(morning, night, morning.start + WEEK)), None)
        if place is not None:
            found[place] = found[place]._replace(end=morning.end + WEEK)
            found.remove(morning)
    return found


def shifts_of(stretches: Iterable[Stretch]) -> tuple[Shift, ...]:
    """The shifts that make up the stretches. A night stays one shift; anything longer than a day is cut at midnight."""
    days: dict[tuple[int, int, Expression | None, bool, int], set[Day]] = {}
    for start, end, units, handover in joined(stretches):
        cuts = [start, *(range(start // DAY * DAY + DAY, end, DAY) if end - start > DAY else ()), end]
        for first, last in pairwise(cuts):
            hours, day, copy = (first % DAY, last % DAY or DAY, units, handover and first == start), first // DAY, 0
            while DAYS[day % 7] in days.setdefault((*hours, copy), set()):
                copy += 1  # Two teams may work the very same hours.
            days[(*hours, copy)].add(DAYS[day % 7])
    return tuple(
        Shift(
            days=tuple(filter(chosen.__contains__, DAYS)), from_=clock(start), to=clock(end), units=units, handover=new
        )
        for (start, end, units, new, _), chosen in days.items()
    )


def sums(parts: Sequence[Stretch]) -> Iterator[tuple[int, int, list[Stretch]]]:
    """Each interval in which the same stretches are open: its start, its end and those stretches."""
    for start, end in pairwise(sorted({minute for part in parts for minute in part[:2]})):
        if present := [part for part in parts if part.start <= start < part.end]:
            yield start, end, present


def units_text(present: Sequence[Stretch]) -> str:
    """The units of stretches added up, such as "5" or "own + 2". Empty for the resource's own units alone."""
    units = [stretch.units for stretch in present]
    numbers, own = [each for each in units if isinstance(each, int | float)], units.count(None)
    terms = [] if not own or len(units) == 1 else ["own" if own == 1 else f"{own} × own"]
    terms += [each for each in units if isinstance(each, str)]
    return " + ".join([*terms, format_value(round(sum(numbers), 6))] if numbers else terms)


def tiers(parts: Sequence[Stretch]) -> list[int]:
    """For each of the stretches, which are in the order of time, the first tier on which it overlaps no other."""
    ends: list[int] = []
    found = []
    for part in parts:
        tier = next((tier for tier, end in enumerate(ends) if end <= part.start), len(ends))
        ends[tier : tier + 1] = [part.end]
        found.append(tier)
    return found
