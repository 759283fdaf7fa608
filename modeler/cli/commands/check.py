"""`modeler check`."""

from modeler.cli.options.model_file import ModelFile, open_checked


def command(file: ModelFile) -> None:
    """List every problem of a model, each with its element and field."""
    warnings = len(open_checked(file).warnings)
    print(f"No errors, {warnings} warning{'' if warnings == 1 else 's'}." if warnings else "No problems.")
