"""Libraries that are installed only on request."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from modeler.assets import IS_STANDALONE
from modeler.model.problems import ModelError, Problem


def import_extra(module: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        advice = f'Install it with: "{sys.executable}" -m pip install {module}'
        if IS_STANDALONE:
            advice = "The standalone application comes without it. See Installing, in the manual."
        raise ModelError([Problem(f"{purpose} needs the {module} library. {advice}")]) from None


@contextmanager
def silenced(library: str) -> Iterator[None]:
    """Mutes a library's log, and restores it afterwards, since a script may use the library too."""
    logger = logging.getLogger(library)
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)
