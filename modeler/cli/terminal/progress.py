"""A progress bar, shown only on a terminal and only once there is something to wait for."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

_QUIET_SECONDS = 0.3

ShowProgress = Callable[[float | None], None]
"""Takes the fraction that is done, or None if there is no telling."""


@contextmanager
def progress_bar(title: str = "Running") -> Iterator[ShowProgress]:
    started = time.monotonic()
    with ExitStack() as stack:

        @cache
        def bar() -> ShowProgress:
            from rich.console import Console
            from rich.progress import Progress

            progress = stack.enter_context(Progress(console=Console(stderr=True), transient=True, auto_refresh=False))
            task = progress.add_task(title, total=None)
            return lambda done: progress.update(task, completed=done, total=None if done is None else 1, refresh=True)

        def show(done: float | None) -> None:
            if time.monotonic() - started > _QUIET_SECONDS and sys.stderr.isatty():
                bar()(done)

        yield show
