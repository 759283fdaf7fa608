"""Runs the `modeler` command in this process."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest

from modeler.cli import main


def modeler(*arguments):
    """The exit status, and all that it prints."""
    printed = io.StringIO()
    with (
        patch.object(sys, "argv", ["modeler", *map(str, arguments)]),
        redirect_stdout(printed),
        redirect_stderr(printed),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    return ending.value.code, printed.getvalue()
