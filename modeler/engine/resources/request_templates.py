"""What a block asks for, and how that becomes one token's request."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from modeler.engine.resources.item_templates import VARIANTS, ItemTemplate
from modeler.engine.resources.request_classes import RequestClass, RequestClasses
from modeler.engine.resources.requests import ResourceRequest
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula

_SMALL_KEYS: Final = 4096


@final
class Selection:
    """Finds a token's request template, where some of a block's items apply only if a condition holds for it."""

    def __init__(self, conditions: list[Formula], make: Callable[[set[int]], RequestTemplate]) -> None:
        self.conditions: Final = conditions
        self.make: Final = make
        """Makes the template for the indexes of the conditions that hold."""
        self.made: Final[dict[tuple[int, ...], RequestTemplate]] = {}

    def template_for(self, token: Token) -> RequestTemplate:
        holding = tuple([index for index, condition in enumerate(self.conditions) if condition.holds(token)])
        template = self.made.get(holding)
        if template is None:
            template = self.made[holding] = self.make(set(holding))
        return template


@final
class RequestTemplate:
    """The resources and materials that a block asks for, from which each token's request is worked out."""

    def __init__(self, request_classes: RequestClasses, templates: list[ItemTemplate], preempt: Formula) -> None:
        self.usual: ResourceRequest | None = None
        """The request that all tokens share, once it is worked out, if nothing depends on the token."""
        self.request_classes: Final = request_classes
        self.templates: Final = vec[ItemTemplate](templates)
        self.has_items = bool(templates)
        self.preempt: Final = preempt
        self.same_items = not any(template.varies for template in templates)
        self.same_amounts = all(template.amount.fixed for template in templates)
        self.requests = vec[ResourceRequest | None]([None, None])
        """The first request of each variant, without and with preemption. Later ones reuse it or its class."""
        self.variants: Final[dict[int, int]] = {}
        """The number of each combination of request items, in the order in which they turn up."""
        self.small_variants = vec[i32]()
        """`variants` again for small keys, which are then found without hashing. -1 where there is none."""
        self.selection: Selection | None = None

    def may_be_interrupted(self) -> bool:
        return any(template.may_be_interrupted() for template in self.templates)

    def reads_token(self) -> bool:
        return self.selection is not None or not (self.same_items and self.same_amounts and self.preempt.fixed)

    def classes_so_far(self) -> list[RequestClass]:
        if self.selection is not None:
            return [each for template in self.selection.made.values() for each in template.classes_so_far()]
        return [request.request_class for request in self.requests if request is not None]

    def _work_out(self, token: Token) -> ResourceRequest:
        if self.selection is not None:
            return self.selection.template_for(token)._work_out(token)
        preempts = self.preempt.holds(token)
        place = i64(preempts) if self.same_items else 2 * self._variant_for(token) + i64(preempts)
        first = self.requests[place]
        if first is not None:
            return first if self.same_amounts else ResourceRequest(first.request_class, self._amounts(token))
        request_class = self.request_classes.class_for([template.item() for template in self.templates], preempts)
        self.requests[place] = request = ResourceRequest(request_class, self._amounts(token))
        self.usual = None if self.reads_token() else request
        return request

    def _variant_for(self, token: Token) -> i64:
        key = 0
        for template in self.templates:
            if template.varies:
                key = (key * VARIANTS if key else 0) + int(template.choose(token))
        is_listed = key < _SMALL_KEYS and key < len(self.small_variants)  # A large key cannot be compared with an i64.
        known = i64(self.small_variants[key]) if is_listed else i64(-1)
        return known if known >= 0 else self._look_up(key)

    def _look_up(self, key: int) -> i64:
        variant = self.variants.get(key)
        if variant is None:
            variant = self.variants[key] = len(self.variants)
            self.requests = append(append(self.requests, None), None)
        if key < _SMALL_KEYS:
            while len(self.small_variants) <= key:
                self.small_variants = append(self.small_variants, -1)
            self.small_variants[key] = variant
        return variant

    def _amounts(self, token: Token) -> vec[i64]:
        amounts = vec[i64](capacity=len(self.templates))
        for template in self.templates:
            amounts = template.add_amount(amounts, token)
        return amounts

    def can_grant(self, token: Token) -> bool:
        """Whether the token's request could be granted now. Leaves it in `token.request` for `submit`."""
        token.request = request = self._work_out(token) if self.usual is None else self.usual
        return not request.request_class.is_contested() and request.can_start(token)

    def submit(self, token: Token, at_once: bool) -> bool:
        """Submits the token's request and returns whether it was granted. The template must have items."""
        if token.request is None:
            token.request = self._work_out(token) if self.usual is None else self.usual
        return token.request.submit(token, at_once)
