"""The kept results of one open model. Its methods read and write files, so the window calls them on a thread."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from modeler.analysis.experiments.comparison import Comparison
from modeler.debugger.kept.fingerprints import Fingerprints, Origin, program_version
from modeler.debugger.kept.results_file import Baseline, Contents, Kept, read_contents, write_contents
from modeler.engine.reporting.results import Results
from modeler.model.model import Model
from modeler.model.storage.outputs import results_beside

T = TypeVar("T")


class Current(NamedTuple):
    """The kept results that are true of a model, and the baseline."""

    run: Kept[Results] | None = None
    experiment: Kept[Comparison] | None = None
    baseline: Baseline | None = None


class Store:
    """Holds the latest results, and those of the model as it is saved, and mirrors them in the file beside it.

    So trying out an edit, and closing without saving it, loses nothing. Methods that write raise `OSError`, and keep
    the results in memory all the same.
    """

    def __init__(self, model_path: Path | None, saved: Origin) -> None:
        self._path = model_path and results_beside(model_path)
        self._contents = read_contents(self._path) if self._path else Contents()
        self._is_written = True
        self._saved, self._fingerprints = saved, Fingerprints()

    def current(self, shown: Origin | None, whole: Origin) -> Current:
        """`shown` is what would be run, which may be a scenario, or None if no run is wanted."""
        runs, experiments, baseline = self._contents.runs, self._contents.experiments, self._contents.baseline
        return Current(
            _matching(runs, self._fingerprints.of_run(shown)) if runs and shown else None,
            _matching(experiments, self._fingerprints.of_experiment(whole)) if experiments else None,
            baseline if baseline and baseline.program == program_version() else None,
        )

    def follow_save(self, model_path: Path, saved: Origin) -> None:
        """Notes that the model was saved. Under another name, the results go along."""
        self._saved = saved
        if self._path != (path := results_beside(model_path)) or not self._is_written:
            self._path = path
            self._write(self._contents)

    def add_run(self, origin: Origin, results: Results, made: datetime) -> None:
        if fingerprint := self._fingerprints.of_run(origin):
            saved = self._fingerprints.of_run(self._saved)
            runs = _with(Kept(results, made, fingerprint), self._contents.runs, saved)
            self._write(replace(self._contents, runs=runs))

    def add_experiment(self, origin: Origin, found: Comparison, made: datetime) -> None:
        if fingerprint := self._fingerprints.of_experiment(origin):
            saved = self._fingerprints.of_experiment(self._saved)
            kept = _with(Kept(found, made, fingerprint), self._contents.experiments, saved)
            self._write(replace(self._contents, experiments=kept))

    def set_baseline(self, model: Model, results: Results, made: datetime) -> None:
        baseline = Baseline(results, made, program_version(), model.time_unit, model.run.warmup)
        self._write(replace(self._contents, baseline=baseline))

    def drop_baseline(self) -> None:
        self._write(replace(self._contents, baseline=None))

    def _write(self, contents: Contents) -> None:
        self._contents, self._is_written = contents, False
        if self._path:
            write_contents(self._path, contents)
            self._is_written = True


def _matching(kept: list[Kept[T]], fingerprint: str) -> Kept[T] | None:
    return next((each for each in kept if each.fingerprint == fingerprint), None)


def _with(latest: Kept[T], earlier: list[Kept[T]], saved: str) -> list[Kept[T]]:
    of_saved = _matching(earlier, saved) if latest.fingerprint != saved else None
    return [latest, of_saved] if of_saved else [latest]
