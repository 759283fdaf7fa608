"""From a file's bytes to its text."""


def text_in(content: bytes, *encodings: str) -> str:
    """Decodes by the byte order mark, else as UTF-8, else in one of `encodings`, else as an XML declaration says.

    Raises `ValueError`. Libraries that guess from the frequency of letters misread even UTF-8 in a table of numbers.
    """
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(content, user_encodings=["utf-8", *encodings])
    if found.unicode_markup and found.contains_replacement_characters:
        raise ValueError("it is not text in a known encoding. Save it as UTF-8")
    return found.unicode_markup or ""
