"""Numbers and calls as the text of an expression."""


def spell_number(number: float, digits: int = 6) -> str:
    """Rounded to significant digits, without an exponent where a person would write none."""
    return f"{float(f'{number:.{digits}g}'):.15g}"


def spell_call(function: str, *arguments: float, digits: int = 6) -> str:
    return f"{function}({', '.join(spell_number(argument, digits) for argument in arguments)})"
