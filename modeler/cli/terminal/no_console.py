"""Shows failures where Windows has started the program without a console, as it does for a double click."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout


@contextmanager
def failures_in_a_message_box() -> Iterator[None]:
    """Collects what is printed, and shows the errors if the program ends with a failure."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
        try:
            yield
        except SystemExit as end:
            if end.code:
                _show(errors.getvalue())
            raise
        except Exception:
            import traceback

            _show(traceback.format_exc())
            raise


def _show(text: str) -> None:
    """Uses Windows' own message box, since the failure may be that Qt does not load."""
    if sys.platform == "win32":
        import ctypes

        error_icon = 0x10
        ctypes.windll.user32.MessageBoxW(None, text.strip(), "Process Modeler", error_icon)
