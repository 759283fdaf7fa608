"""From a file's bytes to its text."""

import locale

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CODE_PAGES = {
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "iso8859-2": "Central European (ISO 8859-2)",
}
"""The title of each encoding that is offered for text that is not Unicode, by Python's name for it."""


def usual_code_page() -> str:
    """The encoding in which a spreadsheet on this computer saves plain CSV."""
    own = locale.getencoding().lower().replace("cp936", "gb18030").replace("cp950", "big5hkscs")
    return own if own in CODE_PAGES else "cp1252"


def decoded(content: bytes, code_page: str | None = None) -> tuple[str, str]:
    """Returns the text and the name of its encoding, which is Unicode or else `code_page`. Raises `ValueError`.

    A table has too few letters to tell code pages apart. Without `code_page`, any is allowed, as XML declares its own.
    """
    import chardet

    found = chardet.detect(
        content + b"\n\n",  # Else an accent at the very end passes for UTF-8 that was cut short.
        max_bytes=len(content) + 2,
        compat_names=False,
        include_encodings=(*UNICODE, code_page) if code_page else None,
        no_match_encoding=code_page,
    )
    if (encoding := found["encoding"]) is None:
        raise ValueError("it is not text in a known encoding. Save it as UTF-8")
    try:
        return content.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line, title = content.count(b"\n", 0, error.start) + 1, CODE_PAGES.get(encoding, encoding)
        raise ValueError(
            f'line {line} is not text in the encoding {title}. Set "encoding" to another, or save it as UTF-8'
        ) from None


def text_in(content: bytes) -> str:
    """The text of an XML file. Raises `ValueError`."""
    return decoded(content)[0]
