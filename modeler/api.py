"""The Python API. `import modeler` offers these names, and docs/python.md describes them."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from modeler.analysis.execution.errors import WorkerError
from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.comparison import Comparison, Row, results_rows
from modeler.analysis.experiments.optimiser import Optimum, optimise
from modeler.analysis.experiments.scenarios import compare_scenarios
from modeler.analysis.experiments.warmup_advice import WarmupAdvice, advise_warmup
from modeler.analysis.experiments.what_would_help import Ranking, what_would_help
from modeler.analysis.replications import replicate
from modeler.analysis.results.responses import dotted_figure, with_responses
from modeler.atomic_write import write_atomically
from modeler.engine.errors import RunError
from modeler.engine.reporting.results import Results
from modeler.exchange.imported import Choice, Remark
from modeler.exchange.logs.validation.findings import Validation
from modeler.exchange.reports import DOCUMENT_FORMATS, FORMATS, suffix_fault
from modeler.model.checks import check
from modeler.model.checks.experiments import value_fault
from modeler.model.data.loader import load_data
from modeler.model.edits.relocating import relocated, seen_from
from modeler.model.elements.base import ReadAs
from modeler.model.elements.experiments import Scenario
from modeler.model.model import Model
from modeler.model.problems import ModelError, Problem, suggest
from modeler.model.scenarios.differences import ModelDifference, differences
from modeler.model.scenarios.editing import on_its_own
from modeler.model.scenarios.other_files import matched, seen_beside, with_file_as_scenario
from modeler.model.snapshot import take_snapshot
from modeler.model.storage import reading, writing
from modeler.model.storage.outputs import data_paths, output_fault, overwrites
from modeler.tables.errors import TableError

if TYPE_CHECKING:
    from modeler.exchange.logs.log import Log

__all__ = [
    "ModelError",
    "RunError",
    "Study",
    "WorkerError",
    "build",
    "import_diagram",
    "import_log",
    "load",
    "plain",
    "rows",
]

T = TypeVar("T")
Ranges = Mapping[str, Sequence[float]]
"""For each variable (from, to) or (from, to, step), both ends included."""


def load(path: Path | str) -> "Study":
    """Reads a .pflow file."""
    return Study(reading.load(path), Path(path).resolve().parent)


def build(data: Mapping[str, Any], folder: Path | str = ".") -> "Study":
    """Makes a study from the fields of a .pflow file. Data files are looked for in `folder`."""
    return Study(reading.from_data(_as_json({"format": 1, **data})), Path(folder).resolve())


def import_diagram(
    path: Path | str, *, scenario: str | None = None, page: str | None = None, branches: str | None = None
) -> "ImportedStudy":
    """Makes a study from a BPMN, draw.io or Visio file, as `modeler import` does with the same options."""
    from modeler.exchange import diagrams

    imported = diagrams.import_diagram(Path(path), scenario, page, branches)
    return ImportedStudy(imported.model, Path(path).resolve().parent, imported.remarks, imported.choices)


def import_log(path: Path | str, **options: str) -> "ImportedStudy":
    """Makes a study from an event log. `options` are those of `modeler import`, such as `case` and `dates`."""
    from modeler.exchange.logs.importing import model_from_log

    imported = model_from_log(_read_log(path, options))
    return ImportedStudy(imported.model, Path(path).resolve().parent, imported.remarks, (), imported.validation)


@dataclass(frozen=True)
class Study:
    """A model, and what can be asked of it. It never changes: `changed` gives another."""

    model: Model = field(repr=False)
    folder: Path

    def to_data(self) -> dict[str, Any]:
        """Returns the model as the fields of a .pflow file, which `build` takes."""
        return writing.to_data(self.model)

    def save(self, path: Path | str) -> None:
        """Writes a .pflow file. Data files stay where they are, and are named from the new folder."""
        if overwrites(Path(path), data_paths(self.model, self.folder)):
            raise ModelError([Problem(f"{path} is one of the model's data files. Give the model another name.")])
        writing.save(relocated(self.model, lambda name: seen_from(Path(path).parent, self.folder / name)), path)

    def problems(self) -> list[Problem]:
        """Returns the model's errors and warnings, as `modeler check` lists them."""
        return check(self.model, load_data(self.model, self.folder))

    def changed(
        self, variables: Mapping[str, Any] | None = None, responses: Mapping[str, str] | None = None, **run: Any
    ) -> "Study":
        """Returns a copy with other values of variables, more responses, or other run settings such as `until`."""
        data = self.to_data()
        study = self._with(run=data.get("run", {}) | run, variables=data.get("variables", {}) | dict(variables or {}))
        faults = [value_fault(self.model, name, study.model.variables[name]) for name in variables or ()]
        if any(faults):
            raise ModelError(Problem(fault, path=("variables",)) for fault in faults if fault)
        more = with_responses(study.model, (responses or {}).items())
        return Study(msgspec.structs.replace(study.model, responses=more), self.folder)

    def scenario(self, name: str) -> "Study":
        """Returns one of the model's scenarios as a study of its own."""
        known = {scenario.name: scenario for scenario in self.model.scenarios}
        if name not in known:
            raise ModelError([Problem(f'There is no scenario "{name}".{suggest(name, known)}')])
        return Study(on_its_own(self.model, known[name], strictly=True), self.folder)

    def with_scenario(self, name: str, other: "Study") -> "Study":
        """Returns a copy that has another study's model as a scenario."""
        return Study(with_file_as_scenario(self.model, self._beside(other), name), self.folder)

    def differences(self, other: "Study") -> list[ModelDifference]:
        """Returns what was added, removed and changed from this model to another, as `modeler diff` lists it."""
        return differences(self.model, matched(self.model, self._beside(other)))

    def draw_differences(self, other: "Study", titles: tuple[str, str] = ("As is", "To be")) -> str:
        """Returns both diagrams as SVG, with their differences marked."""
        from modeler.diagram.comparison import Side, comparison_svg

        return comparison_svg(Side(titles[0], self.model), Side(titles[1], matched(self.model, self._beside(other))))

    def _beside(self, other: "Study") -> Model:
        return seen_beside(other.model, other.folder, self.folder)

    def run(self, *, jobs: int | None = None, scheduler: str | None = None) -> Results:
        """Runs the model's replications and returns their results, as `modeler run` does."""
        return self._perform(replicate, jobs, scheduler)

    def report(self, *paths: Path | str, jobs: int | None = None, scheduler: str | None = None) -> None:
        """Writes the report, from one set of replications, to each file: .pptx, .docx, .pdf, .html or .xlsx."""
        from modeler.exchange.reports.formats import report_content
        from modeler.exchange.reports.gathering import Held, gather

        files = self._report_files(paths, FORMATS)
        report = self._perform(gather, jobs, scheduler, held=Held())
        for path in files:
            write_atomically(path, report_content(report, path.suffix))

    def validate(
        self, log: Path | str, *reports: Path | str, matches: Mapping[str, str] | None = None, **options: str
    ) -> Validation:
        """Compares the model with an event log, as `modeler validate` does, and writes that to each of `reports`."""
        from modeler.exchange.logs.validation.comparison import validate
        from modeler.exchange.logs.validation.content import validation_report

        files = self._report_files(reports, DOCUMENT_FORMATS, Path(log))
        found = validate(take_snapshot(self.model, self.folder), _read_log(log, options), matches)
        for path in files:
            write_atomically(path, validation_report(found, path.suffix))
        return found

    def _report_files(self, paths: Sequence[Path | str], formats: dict[str, str], *inputs: Path) -> list[Path]:
        files = list(map(Path, paths))
        faults = [f"{path}: {fault}" for path in files if (fault := suffix_fault(path.suffix, formats))]
        if fault := next(iter(faults), None) or output_fault(files, [*inputs, *data_paths(self.model, self.folder)]):
            raise ModelError([Problem(fault)])
        return files

    def experiment(
        self,
        scenarios: Mapping[str, "Mapping[str, Any] | Study"] | None = None,
        sweeps: Ranges | None = None,
        *,
        within: float | None = None,
        by: str = "",
        most: int = 1000,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Comparison:
        """Compares the given scenarios and sweeps, or else the model's own. `within` is a percentage.

        A scenario is given as values of variables, or as another study.
        """
        study = self
        if scenarios is not None or sweeps is not None:
            study = study._with(scenarios=[], sweeps=_sweeps(sweeps or {}))
            for name, given in (scenarios or {}).items():
                if isinstance(given, Study):
                    study = study.with_scenario(name, given)
                else:
                    added = reading.read_part((Scenario,), _as_json({"name": name, "variables": given}))
                    model = msgspec.structs.replace(study.model, scenarios=(*study.model.scenarios, added))
                    study = Study(model, self.folder)
        if within is not None:
            study = study._with(precision={"response": by, "percent": within, "most": most})
        return study._perform(compare_scenarios, jobs, scheduler)

    def what_would_help(self, by: str = "", *, jobs: int | None = None, scheduler: str | None = None) -> Ranking:
        """Tries more of each resource and limit, and ranks them by the response `by`, by default the first."""
        return self._perform(what_would_help, jobs, scheduler, response=by)

    def advise_warmup(
        self, by: str = "cases.content", *, jobs: int | None = None, scheduler: str | None = None
    ) -> WarmupAdvice:
        """Finds how long the warm-up should be, judging by the level or tally that `by` names."""
        return self._perform(advise_warmup, jobs, scheduler, figure=dotted_figure(self.model, by) or (by,))

    def optimise(
        self,
        ranges: Ranges | None = None,
        *,
        minimise: str | None = None,
        maximise: str | None = None,
        at_least: Mapping[str, float] | None = None,
        at_most: Mapping[str, float] | None = None,
        trials: int | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Optimum:
        """Searches for the best values of variables. Whatever is not given is as the model has it."""
        if minimise and maximise:
            raise ModelError([Problem("Give either minimise or maximise.")])
        limits = (("at_least", at_least or {}), ("at_most", at_most or {}))
        given = {
            "ranges": _sweeps(ranges or {}),
            "goal": "maximise" if maximise else minimise and "minimise",
            "objective": minimise or maximise,
            "constraints": [{"response": name, side: limit} for side, each in limits for name, limit in each.items()],
            "trials": trials,
        }
        search = self.to_data().get("optimisation", {}) | {key: value for key, value in given.items() if value}
        return self._with(optimisation=search)._perform(optimise, jobs, scheduler)

    def _with(self, **fields: Any) -> "Study":
        return build(self.to_data() | fields, self.folder)

    def _perform(self, study: Callable[..., T], jobs: int | None, scheduler: str | None, **options: Any) -> T:
        snapshot = take_snapshot(self.model, self.folder)
        with Workers(jobs, scheduler) as workers:
            return study(snapshot, workers, **options)


@dataclass(frozen=True)
class ImportedStudy(Study):
    """A study that was made from a file, with what was assumed, changed or left out, and what else can be chosen."""

    remarks: tuple[Remark, ...] = field(repr=False)
    choices: tuple[Choice, ...]
    validation: Validation | None = field(default=None, repr=False)
    """How well the model fits the event log that it was made from."""


def plain(found: object) -> Any:
    """Any result as dicts, lists, numbers and text: what `--json` prints."""
    return msgspec.json.decode(msgspec.json.encode(found))


def rows(found: Results | Comparison | Ranking | Optimum | WarmupAdvice | Validation) -> list[Row]:
    """Any result as rows for a data frame."""
    return (
        list(results_rows(found.statistics, found.half_widths, found.all_cases))
        if isinstance(found, Results)
        else found.rows()
    )


def _read_log(path: Path | str, options: Mapping[str, str]) -> "Log":
    from modeler.exchange.logs.columns import LogColumns
    from modeler.exchange.logs.events import load_log

    roles = [role.name for role in fields(LogColumns)]
    known = [*roles, "zone", "sheet", "dates", "decimal", "encoding", "hours"]
    if unknown := next((name for name in options if name not in known), None):
        raise ModelError([Problem(f'There is no option "{unknown}".{suggest(unknown, known)}')])
    how = reading.read_part((ReadAs,), {name: options[name] for name in options.keys() - {*roles, "zone"}})
    try:
        return load_log(Path(path), how, LogColumns(*map(options.get, roles)), options.get("zone"))[0]
    except TableError as error:
        raise ModelError([Problem(str(error))]) from None


def _sweeps(ranges: Ranges) -> list[dict[str, Any]]:
    for name, ends in ranges.items():
        if not isinstance(ends, tuple) or len(ends) not in (2, 3):  # A list or a range would be meant as values.
            raise ModelError([Problem(f'"{name}" needs a tuple (from, to) or (from, to, step), not {ends!r}.')])
    return [
        {"variable": name, **dict(zip(("from", "to", "step"), ends, strict=False))} for name, ends in ranges.items()
    ]


def _as_json(data: object) -> Any:
    """Returns plain JSON data, in which tuples have become lists and numpy's numbers Python's."""

    def convert(value: Any) -> Any:
        if not hasattr(value, "tolist"):
            raise ModelError([Problem(f"A model holds numbers, text, lists and dicts, not {value!r}.")])
        return value.tolist()

    try:
        return json.loads(json.dumps(data, default=convert, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise ModelError([Problem(f"A model cannot hold this: {error}.")]) from None
