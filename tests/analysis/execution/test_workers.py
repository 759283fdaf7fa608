import os
import pickle
import subprocess
import sys
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Pipe
from threading import Thread

import psutil
import pytest

import modeler
from modeler.analysis.execution import child_process, processes
from modeler.analysis.execution.background import Background
from modeler.analysis.execution.child_process import Connection
from modeler.analysis.execution.jobs import ReplicationError
from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.scenarios import compare_scenarios
from modeler.engine.simulation import Simulation
from modeler.model.snapshot import take_snapshot
from tests.analysis.queues import clinic, clinic_data
from tests.analysis.sharing import compared, snapshot_of, with_rows
from tests.processes import child_processes
from tests.waiting import wait_for


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_results_are_the_same_in_workers_even_if_one_is_killed():
    snapshot, killed = snapshot_of(replications=40, duration="normal(10, 1)"), []
    assert snapshot.warnings[0].fixes

    def kill_one(done):
        if done > 0.1 and not killed:
            killed.append(child_processes()[0])
            killed[0].kill()

    assert compared(snapshot, jobs=2, at_once=True, progress=kill_one) == compared(snapshot, jobs=1)
    assert killed
    assert not child_processes()


def test_workers_that_keep_dying_give_an_error():
    def kill_all(_):
        for worker in child_processes():
            with suppress(psutil.NoSuchProcess):
                worker.kill()

    with pytest.raises(modeler.WorkerError, match="worker processes died on scenario"):
        compared(snapshot_of(), jobs=1, at_once=True, progress=kill_all)


def test_workers_that_die_while_starting_give_an_error_even_if_there_is_much_to_send(monkeypatch):
    monkeypatch.setattr(child_process, "_python", lambda: [sys.executable, "-c", "raise SystemExit(1)"])
    with pytest.raises(modeler.WorkerError, match="3 worker processes died"):
        compared(with_rows(50_000, replications=2), jobs=1, at_once=True)


def test_there_may_be_more_workers_than_windows_can_wait_for(monkeypatch):
    """Threads stand in for the processes, on real pipes. Each answers with its jobs."""

    class Echo:
        batch = None

        def __init__(self, _serve):
            self.pipe, self.far_end = Pipe()

        def take(self, batch):
            self.batch = batch
            Thread(target=self.far_end.send, args=[batch.jobs]).start()

    monkeypatch.setattr(processes, "_Worker", Echo)
    pool, done = processes.Processes(70), {}
    for key in range(70):
        pool.submit(key, [key])
    wait_for(lambda: done.update(pool.collect(0.05)) or len(done) == 70)
    assert (len(pool._workers), done) == (70, {key: [key] for key in range(70)})


def test_short_work_starts_no_worker_and_long_work_does(monkeypatch):
    """The clock advances with each report of progress, so it measures the work and not the load on the machine."""
    monkeypatch.setattr("modeler.analysis.execution.workers.perf_counter", count(step=0.01).__next__)
    seen = []
    compared(snapshot_of(until=20, replications=2), jobs=2, progress=lambda _: seen.extend(child_processes()))
    assert not seen

    def give_up(_):
        if len(child_processes()) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compared(snapshot_of(until=1e9), jobs=2, progress=give_up)
    assert not child_processes()


def test_a_run_error_names_its_scenario_replication_and_seed_and_can_be_replayed():
    snapshot = snapshot_of(duration="if(nurses = 5 AND chance(0.004), -1, 1)", seed=7)
    errors = []
    for options in ({"jobs": 1}, {"jobs": 2, "at_once": True}):
        with pytest.raises(ReplicationError) as raised:
            compared(snapshot, **options)
        errors.append(pickle.loads(pickle.dumps(raised.value)))
    error, job = errors[1], errors[1].job
    assert str(errors[0]) == str(error)
    assert f'scenario "nurses = 5", replication {job.replication}, seed 7' in str(error)
    with Simulation(job.snapshot, job.replication) as simulation, pytest.raises(modeler.RunError) as again:
        simulation.run()
    assert (again.value.time, again.value.step) == (error.time, error.step)


def test_workers_end_with_a_killed_parent_and_do_not_run_its_script_again(tmp_path):
    clinic(until=1e9, replications=4).save(tmp_path / "long.pflow")
    script = tmp_path / "script.py"
    script.write_text(
        f"import modeler\nprint('begun', flush=True)\nmodeler.load({str(tmp_path / 'long.pflow')!r}).run(jobs=2)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", f"import runpy; runpy.run_path({str(script)!r}, run_name='__main__')"],
        stdout=subprocess.PIPE,
    ) as parent:
        try:
            workers = wait_for(lambda: len(found := child_processes(parent.pid)) == 2 and found)
            wait_for(lambda: all(worker.num_threads() > 1 and worker.cpu_times().user > 0.7 for worker in workers))
        finally:
            parent.kill()
        wait_for(lambda: all(map(has_ended, workers)))
        assert parent.stdout.read().split() == [b"begun"]


def test_cancelling_in_the_background_keeps_what_was_finished_and_leaves_no_process():
    before = psutil.Process().children()
    work, messages = Background(compare_scenarios, snapshot_of(replications=10**6), jobs=2), []

    def heard(condition):
        messages.extend(work.messages())
        return any(map(condition, messages))

    try:
        (study,) = child_processes()
        workers = wait_for(lambda: heard(lambda each: each.findings) and child_processes(study.pid))
        work.cancel()
        wait_for(lambda: heard(lambda each: each.is_last))
    finally:
        work.close()
    assert messages[-1].was_cancelled
    assert [each.findings for each in messages if each.findings][-1]["Base"].replications > 0
    assert set(psutil.Process().children()) <= set(before)
    wait_for(lambda: all(map(has_ended, workers)))


def test_a_file_in_the_current_folder_does_not_stand_in_for_a_library_in_a_worker(tmp_path, monkeypatch):
    (tmp_path / "signal.py").write_text("open('was run', 'w').close()")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", *sys.path])
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    before = dict(os.environ)
    assert compared(snapshot_of(), jobs=1, at_once=True) == compared(snapshot_of(), jobs=1)
    assert not (tmp_path / "was run").exists()
    assert os.environ == before


def test_a_worker_is_sent_the_data_once(monkeypatch):
    snapshot, sizes, send = with_rows(50_000, replications=6), [], Connection.send_bytes
    monkeypatch.setattr(Connection, "send", lambda pipe, x: (sizes.append(len(b := pickle.dumps(x))), send(pipe, b)))
    assert compared(snapshot, jobs=1, at_once=True) == compared(snapshot, jobs=1)
    assert [size > 100_000 for size in sizes[:3]] == [True, False, False]


def test_responses_are_the_same_when_only_they_are_read():
    data = clinic_data() | {"statistics_by": ["kind"]}
    data["blocks"][0]["labels"] = {"kind": "'a'"}
    figures = ("blocks.Treat.wait.p90", "cases.finished", "by.kind.a.cases.work.mean", "by.kind.b.cases.work.mean")
    study = modeler.build(data).changed(responses=dict(zip("ABCD", figures, strict=True)))
    with Workers(jobs=1) as workers:
        whole, part = (compare_scenarios(take_snapshot(study.model), workers, keeps_figures=x) for x in (True, False))
    assert (part.rows(), part.notes, part["Base"].statistics) == (whole.rows(), whole.notes, {})
    assert "never turned up" in part.notes[0]


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("modeler.analysis.optional_libraries.IS_STANDALONE", False)
    monkeypatch.setitem(sys.modules, "optuna", None)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(modeler.ModelError, match=r"python.* -m pip install optuna"):
        clinic().optimise({"nurses": (1, 100)})
    with pytest.raises(modeler.ModelError, match=r"python.* -m pip install distributed"):
        clinic().run(scheduler="unused")
