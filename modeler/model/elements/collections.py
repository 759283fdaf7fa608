"""How an activity collects tokens in its input queue."""

from typing import Annotated, Literal

from modeler.model.fields import (
    Clockless,
    Condition,
    Duration,
    Expression,
    Help,
    NotNegative,
    Part,
    PerToken,
    Positive,
    PositiveCount,
    Quick,
    RefersTo,
    Tokenless,
    WaitedOn,
)


class Collection(Part, frozen=True, kw_only=True, tag_field="type"):
    """A way in which an activity holds tokens back until they may go in."""


class Gathering(Collection, frozen=True, kw_only=True):
    """The fields that a batch and a group share: how many go together, which ones, and when."""

    size: Annotated[
        Expression | None,
        PerToken,
        Positive,
        Quick,
        Help("How many tokens, or with an amount the most that they add up to. If empty, all that are waiting."),
    ] = None
    by: Annotated[Expression | None, PerToken, Help("Only tokens with the same value go together.", "Key")] = None
    max_wait: Annotated[
        Expression | None, PerToken, Duration, Help("Once one has waited this long, fewer will do.", "Go short after")
    ] = None
    enough: Annotated[
        Expression | None,
        PerToken,
        Positive,
        Help("With this many it goes without that wait, and still takes up to its size.", "Go at once with"),
    ] = None
    amount: Annotated[
        Expression | None, PerToken, NotNegative, Help("What each token counts for, such as its weight.")
    ] = None
    min_size: Annotated[
        Expression | None,
        PerToken,
        Positive,
        Help("The least that may go: at once, or after the wait if one is set.", "Smallest size"),
    ] = None
    when: Annotated[
        Expression | None, Tokenless, Condition, WaitedOn, Clockless, Help("They go only while this holds.")
    ] = None
    schedule: Annotated[str | None, RefersTo("schedules"), Tokenless, Help("They go only while this is open.")] = None
    accept: Annotated[
        Expression | None,
        PerToken,
        Condition,
        WaitedOn,
        Clockless,
        Help(
            "Whether a token may join the others, which are in the list taken. One that may not waits for the next.",
            "Accept",
        ),
    ] = None


class Batch(Gathering, frozen=True, kw_only=True, tag="batch"):
    """Packs tokens into one new token, which carries them until an Unbatch block or a sink."""


class Group(Gathering, frozen=True, kw_only=True, tag="group"):
    """Holds tokens until there are enough, then lets them in one by one."""


class Join(Collection, frozen=True, kw_only=True, tag="join"):
    """Merges tokens into the one with the lowest number."""

    by: Annotated[
        Literal["family", "flows", "parallel", "inclusive", "process"],
        Quick,
        Help(
            "Family: all living tokens of a split. Flows: one token from each incoming flow. Parallel: the same, of one"
            " case. Inclusive: one from each flow by which a token of the case can still come. Process: all the"
            " case's tokens in this process."
        ),
    ] = "family"
    match: Annotated[Expression | None, PerToken, Help("By flows: only tokens with the same value merge.")] = None
    first: Annotated[
        Expression | None,
        PerToken,
        PositiveCount,
        Help("By family: go on when this many have come. The rest end when they get here."),
    ] = None


class Gate(Collection, frozen=True, kw_only=True, tag="gate"):
    """Lets each token in while a condition holds for it, or a schedule is open."""

    open: Annotated[
        Expression | None, PerToken, Condition, WaitedOn, Clockless, Quick, Help("Open while this holds.", "Open when")
    ] = None
    schedule: Annotated[
        str | None, RefersTo("schedules"), Tokenless, Quick, Help("Open during this schedule's periods.")
    ] = None


AnyCollection = Batch | Group | Join | Gate
