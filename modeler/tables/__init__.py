"""Reads CSV and XLSX files as people save them."""
