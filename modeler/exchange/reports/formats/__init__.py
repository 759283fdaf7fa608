"""Writes a report in each format. Nothing here chooses or words its content, but for the workbook's data."""
