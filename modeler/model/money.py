"""Amounts of money as text, in the model's currency."""

from modeler.model.model import Model


def currency_of(model: Model) -> str:
    """The symbol to show. A percent sign is left out, since a figure whose unit is "%" is taken for a share."""
    return model.currency.replace("%", "").strip()


def with_currency(model: Model, amount: str) -> str:
    """An amount that is text already, with the currency: a sign before it, as in $5, and a word after, as in 5 kr."""
    symbol = currency_of(model)
    if symbol[-1:].isalpha() or symbol.endswith("."):
        return f"{amount} {symbol}"
    size = amount.lstrip("+−-")
    return f"{amount.removesuffix(size)}{symbol}{size}"


def format_money(model: Model, amount: float) -> str:
    """Such as $1,250, $12.50 or $0.0042."""
    size = abs(amount) if abs(amount) > 1e-9 else 0
    if size < 0.1 or size >= 1e15:
        digits = f"{size:.2g}"
    else:
        digits = f"{size:,.{0 if size >= 1000 else 2}f}".removesuffix(".00")
    return with_currency(model, f"−{digits}" if size and amount < 0 else digits)
