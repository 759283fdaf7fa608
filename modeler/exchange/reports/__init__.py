"""A run's results for other people.

`gathering` runs what a `Report` needs. `content` turns that into a `Document`, which `formats` write, with the help of
`layout`. Nothing is imported here, so that a run without a report starts no slower.
"""

FORMATS = {
    ".pptx": "PowerPoint slides",
    ".docx": "Word document",
    ".pdf": "PDF document",
    ".html": "web page",
    ".xlsx": "Excel workbook",
}
"""What each suffix of a report's file stands for."""
DOCUMENT_FORMATS = {suffix: kind for suffix, kind in FORMATS.items() if suffix != ".xlsx"}
"""Those that need nothing but a `Document`."""


def suffix_fault(suffix: str, formats: dict[str, str] = FORMATS) -> str | None:
    """Why no report can be written to a file with this suffix, if so."""
    *others, last = formats
    return None if suffix.lower() in (*formats, ".htm") else f"the name must end in {', '.join(others)} or {last}."
