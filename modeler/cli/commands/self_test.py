"""`modeler self-test`."""

import sys

import typer

from modeler.cli.commands.open import require_screen
from modeler.cli.terminal.failures import RUN_FAILED


def command() -> None:
    """Open the window, run an example in it and in worker processes, and check what it shows."""
    require_screen()
    from modeler.ui.self_test import SelfTestFailure, self_test

    try:
        self_test(lambda passed: print(f"ok: {passed}", flush=True))
    except SelfTestFailure as failure:
        print(f"error: the self-test failed: {failure}", file=sys.stderr)
        raise typer.Exit(RUN_FAILED) from None
    print("The self-test passed.")
