"""Finds everything that would keep a model from running, and what is probably a mistake."""

from modeler.model.data import Data
from modeler.model.model import Model
from modeler.model.problems import Problem


def check(model: Model, data: Data) -> list[Problem]:
    return list(data.problems)
