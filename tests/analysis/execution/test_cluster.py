"""Against a dask cluster on this machine."""

import logging

import psutil
import pytest

import modeler
from modeler.analysis.execution import cluster as our_cluster
from tests.analysis.sharing import compared, snapshot_of, with_rows
from tests.waiting import TIMEOUT_SECONDS, wait_for

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", scheduler_port=0, dashboard_address=None, silence_logs=40
    ) as started:
        yield started


@pytest.fixture
def client(cluster, monkeypatch):
    monkeypatch.setattr(our_cluster, "CONNECT_SECONDS", TIMEOUT_SECONDS)
    with distributed.Client(cluster.scheduler_address, timeout=TIMEOUT_SECONDS, set_as_default=False) as connected:
        connected.wait_for_workers(2, TIMEOUT_SECONDS)
        yield connected


def test_the_data_is_sent_once_and_all_workers_take_part(client, recwarn):
    snapshot = with_rows(2_000_000, replications=40, until=100_000)
    with distributed.get_task_stream(client) as stream:
        found = compared(snapshot, scheduler=client.scheduler.address)
    assert found == compared(snapshot, jobs=1)
    assert sum(task["key"].startswith("data") for task in stream.data) == 1
    assert len({task["worker"] for task in stream.data}) == 2
    assert not [warning for warning in recwarn if "large graph" in str(warning.message)]
    assert logging.getLogger("distributed").level != logging.CRITICAL


def test_giving_up_frees_the_workers(client):
    def at_work():
        return sum(client.run(lambda dask_worker: dask_worker.state.executing_count).values())

    def give_up(_):
        if at_work():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compared(snapshot_of(until=1e10), scheduler=client.scheduler.address, progress=give_up)
    wait_for(lambda: not at_work())


def test_workers_with_another_numpy_are_refused(client, monkeypatch):
    monkeypatch.setattr(our_cluster.numpy, "__version__", "1.0.0")
    with pytest.raises(modeler.WorkerError, match=r"the experiment needs Process Modeler \S+ with numpy 1\.0\."):
        compared(snapshot_of(), scheduler=client.scheduler.address)


def test_tls_without_certificates_gives_a_message(client):
    with pytest.raises(modeler.WorkerError, match="TLS"):
        compared(snapshot_of(), scheduler=client.scheduler.address.replace("tcp", "tls"))


def test_results_are_the_same_even_if_the_worker_that_holds_the_data_is_killed(cluster, client):
    snapshot, killed = with_rows(200_000, replications=80), []

    def kill_one(done):
        if done > 0.2 and not killed:
            holder = next(workers[0] for key, workers in client.who_has().items() if key.startswith("data"))
            killed.extend(
                psutil.Process(each.pid) for each in cluster.workers.values() if each.worker_address == holder
            )
            killed[0].kill()

    assert compared(snapshot, scheduler=cluster.scheduler_address, progress=kill_one) == compared(snapshot, jobs=1)
    assert killed
