"""Zones, with their subsets, calculations and constraints."""

from typing import Annotated

from modeler.model.elements.base import SharedAsset
from modeler.model.fields import (
    Clockless,
    Condition,
    Count,
    Duration,
    Expression,
    Help,
    Part,
    PerToken,
    Positive,
    QueueRule,
    Quick,
    RefersTo,
    Tab,
    Tokenless,
    WaitedOn,
)


class Calculation(Part, frozen=True, kw_only=True):
    """A value of each token, totalled over a subset."""

    name: Annotated[str, Quick, Help("Unique in its subset.")]
    value: Annotated[Expression, PerToken, Quick, Help("Worked out when the token arrives, such as weight.")]


class Subset(Part, frozen=True, kw_only=True):
    """The members of a zone that meet some criteria, with statistics of their own."""

    name: Annotated[str, Quick, Help("Unique in its zone.")]
    criteria: Annotated[
        Expression | None, PerToken, Condition, Quick, Help("Which tokens belong. If empty, all do.")
    ] = None
    partition_by: Annotated[
        Expression | None, PerToken, Help("Keep statistics, and apply constraints, for each value separately.")
    ] = None
    calculations: Annotated[tuple[Calculation, ...], Help("Values to total over the subset.")] = ()
    evaluate_on_exit: Annotated[bool, Help("Take from the totals what a token is worth when it leaves.")] = False


class Constraint(Part, frozen=True, kw_only=True):
    """An upper limit on a subset."""

    subset: Annotated[str, Help("The subset to limit.")]
    calculation: Annotated[str | None, Help("The total to limit. By default the number of tokens.")] = None
    limit: Annotated[Expression, Tokenless, WaitedOn, Clockless, Help("The most that it may be.")]


class Zone(SharedAsset, frozen=True, kw_only=True):
    """An area that keeps statistics of the tokens in it, and can limit who enters."""

    holds_tokens = True

    max_content: Annotated[
        Expression | None,
        Tokenless,
        WaitedOn,
        Clockless,
        Count,
        Quick,
        Help("The most tokens inside. If empty, there is no limit."),
    ] = None
    subsets: Annotated[tuple[Subset, ...], Tab("Subsets"), Help("Kinds of member to count or limit.")] = ()
    constraints: Annotated[tuple[Constraint, ...], Tab("Constraints"), Help("A token enters only if all hold.")] = ()
    queue: Annotated[
        str, QueueRule, Quick, Tab("Advanced"), Help("The order in which waiting tokens are tested.", "Queue strategy")
    ] = "fifo"
    enforce_order: Annotated[bool, Tab("Advanced"), Help("Only the first token in the queue may enter.")] = False
    custom_check: Annotated[
        Expression | None,
        PerToken,
        Condition,
        WaitedOn,
        Tab("Advanced"),
        Help("Decides instead of the constraints, and can read their results: urgent OR all(passFailValues)."),
    ] = None
    max_stay: Annotated[
        Expression | None,
        PerToken,
        Duration,
        Tab("Advanced"),
        Help("A member still inside after this long is taken out, and leaves by its Enter zone's expired outlet."),
    ] = None
    interrupts: Annotated[
        bool,
        Tab("Advanced"),
        Help("At its max stay a member leaves. Otherwise it goes on, and a copy takes the outlet, as for a reminder."),
    ] = True
    repeat_after: Annotated[
        Expression | None,
        PerToken,
        Duration,
        Positive,
        Tab("Advanced"),
        Help("Where the max stay does not interrupt, another copy takes the outlet after each further time this long."),
    ] = None
    most_repeats: Annotated[
        Expression | None, PerToken, Count, Tab("Advanced"), Help("The most copies after the first.", "Repeats at most")
    ] = None
    schedule: Annotated[
        str | None,
        RefersTo("schedules"),
        Tokenless,
        Tab("Advanced"),
        Help("A max stay in workdays runs only while this is open.", "Workdays by"),
    ] = None
