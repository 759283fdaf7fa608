"""What is asked of a model: how it is run, and which figures are wanted."""

from typing import Annotated

from modeler.model.elements.base import Element
from modeler.model.fields import (
    Clockless,
    Condition,
    Count,
    Duration,
    Expression,
    Help,
    Part,
    PerToken,
    PositiveCount,
    Quick,
    RefersTo,
    Tokenless,
    WaitedOn,
)


class Run(Part, frozen=True, kw_only=True):
    """How long and how often the model runs."""

    until: Annotated[
        float | None, Duration, Quick, Help("When the run ends. If empty, with the last case.", "Run until")
    ] = None
    warmup: Annotated[float, Duration, Quick, Help("Statistics start again at this time.", "Warm-up")] = 0
    replications: Annotated[int, PositiveCount, Help("How many runs, each with other random numbers.")] = 1
    seed: Annotated[int, Count, Quick, Help("The same seed gives the same run.")] = 1
    drain: Annotated[
        bool, Help("At the end time only arrivals stop, and the cases under way finish.", "Let cases finish")
    ] = False
    run_out: Annotated[
        bool,
        Help("Cases that are open at the end time are run to their end, so that times cover all.", "Follow open cases"),
    ] = True
    whole_cases: Annotated[
        bool, Help("An event log follows the cases that are open at the end time to their end.", "Log whole cases")
    ] = False
    stop_when: Annotated[
        Expression | None, Tokenless, Condition, WaitedOn, Clockless, Help("End the run as soon as this holds.")
    ] = None


class ServiceLevel(Element, frozen=True, kw_only=True):
    """The share of tokens that meet a target."""

    of: Annotated[
        str,
        Quick,
        Help(
            "A block where tokens wait (its wait; giving up is a miss), a sink (the cycle time), or a tally of a"
            " Record block.",
            "Measures",
        ),
    ] = ""
    within: Annotated[Expression, PerToken, Quick, Help("The target: the most that it may be.")] = 0
    schedule: Annotated[
        str | None,
        RefersTo("schedules"),
        Tokenless,
        Quick,
        Help("Only the time when this is open counts, and workdays are its days."),
    ] = None
