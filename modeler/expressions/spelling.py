"""Numbers and calls as the text of an expression."""


def format_number(number: float, digits: int = 6) -> str:
    """A number as text, rounded to significant digits, without an exponent where a person would write none."""
    return f"{float(f'{number:.{digits}g}'):.15g}"


def format_call(function: str, *arguments: float, digits: int = 6) -> str:
    return f"{function}({', '.join(format_number(argument, digits) for argument in arguments)})"
