"""Turns failures into a message and an exit status."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from modeler.analysis.execution.errors import WorkerError
from modeler.engine.errors import RunError
from modeler.model.problems import ModelError, listed
from modeler.tables.errors import TableError

RUN_FAILED, BAD_INPUT = 1, 2


class InputError(Exception):
    """A bad option or file, other than a model."""


@contextmanager
def exit_status_for_failures() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        for problem in error.problems:
            print(listed(problem), file=sys.stderr)
        sys.exit(BAD_INPUT)
    except (RunError, WorkerError) as error:
        print(f"error: {error}", *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
        sys.exit(RUN_FAILED)
    except (InputError, TableError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"error: {place}{error.strerror or error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
