"""The arrivals, rates and tables that a model reads from CSV and XLSX files."""
