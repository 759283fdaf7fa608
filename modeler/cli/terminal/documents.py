"""Prints the text and the tables of a report's document."""

from modeler.cli.terminal.printing import plain_console, print_table
from modeler.exchange.reports.document import Document, Paragraph, Table


def print_document(document: Document) -> None:
    console = plain_console()
    print(f"\n{document.subtitle}")
    for section in document.sections:
        print(f"\n{section.title}")
        for item in section.items:
            if isinstance(item, Paragraph):
                print(f"- {item.text}" if item.style == "point" else item.text)
            elif isinstance(item, Table):
                rows = ([*(cell.text for cell in cells), cells[-1].remark] for cells in item.rows)
                print_table(console, [*item.headings, ""], rows)
