"""The expression language: its grammar, syntax tree and catalogue of functions. Nothing here evaluates."""
