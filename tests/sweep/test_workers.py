import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import numpy as np
import pandas as pd
import psutil
import pytest

import awkward_learners
import varsort
from sweep_support import (
    FAILING,
    IS_WINDOWS,
    SLOW_GRID,
    SMALL,
    assert_same_rows,
    has_rows,
    posix_only,
    start,
    wait_for,
    workers_of,
)
from varsort import benchmark, read_results
from varsort._cli import main
from varsort._sweep.executors import default_job_count

pytestmark = pytest.mark.slow


def test_failures_become_rows(tmp_path, capfd):
    results = benchmark(FAILING, output=tmp_path / "r.csv")
    assert list(results.status) == list(results.learner)
    assert results.varsortability.notna().all()
    assert list(results.message[:3]) == [
        "RuntimeError: =1+1\\nsecond line",
        "the process ended with "
        + ("status 11" if IS_WINDOWS else "signal 11 (Segmentation fault)"),
        "stopped after 1 s",
    ]
    assert capfd.readouterr().out == ""
    assert len(pd.read_csv(tmp_path / "r.csv")) == 8
    assert list(varsort.summarize(results).ok) == [0, 0, 0, 2]


@pytest.fixture(scope="module")
def slow_grid(tmp_path_factory):
    path = tmp_path_factory.mktemp("grid") / "grid.toml"
    path.write_text(SLOW_GRID)
    return path, benchmark(path)


def fill_the_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))


@pytest.mark.parametrize(
    "mishap", ["kill", *(pytest.param(one, marks=posix_only) for one in ("ctrl-c", "full disk"))]
)
def test_the_same_command_resumes(tmp_path, slow_grid, ctrl_c, mishap):
    (grid, expected), path = slow_grid, tmp_path / "r.csv"
    command = ["benchmark", str(grid), "--output", str(path), "--jobs", "2"]
    limit = fill_the_disk if mishap == "full disk" else None
    with ExitStack() as stack:
        process = start(
            stack, "varsort", *command, preexec_fn=limit, stderr=subprocess.PIPE, text=True
        )
        wait_for(has_rows(path, 5))
        if mishap != "full disk":
            handle = psutil.Process(process.pid)
            handle.suspend()
            with pytest.raises(ValueError, match="another benchmark"):
                benchmark(grid, output=path)
            if mishap == "ctrl-c":
                process.send_signal(signal.SIGINT)
                handle.resume()
            else:
                process.kill()
        # The children share this pipe, so its end also shows that none was left behind.
        complaint = process.stderr.read()
        assert (
            process.wait()
            == {"ctrl-c": 130, "kill": 1 if IS_WINDOWS else -9, "full disk": 1}[mishap]
        )
    assert "Traceback" not in complaint
    saved = read_results(path)
    assert 0 < len(saved) < len(expected)
    assert main(command) == 0
    assert_same_rows(read_results(path), expected)
    assert list(read_results(path).seconds[: len(saved)]) == list(saved.seconds)


@contextmanager
def cluster(folder, n_workers):
    """A stack that ends them all, the client, the scheduler's process and the workers'."""
    from distributed import Client

    address = folder / "scheduler.json"
    local = [
        "--host=127.0.0.1",
        "--no-dashboard",
        "--dashboard-address=127.0.0.1:0",
        "--scheduler-file",
    ]
    with ExitStack() as stack:
        scheduler = start(stack, "dask", "scheduler", "--port", 0, *local, address)
        workers = [
            start(stack, "dask", "worker", "--nthreads", 1, "--no-nanny", *local, address)
            for _ in range(n_workers)
        ]
        client = stack.enter_context(Client(scheduler_file=str(address)))
        client.wait_for_workers(n_workers)
        yield stack, client, scheduler, workers


def test_on_dask_with_a_worker_killed(tmp_path, slow_grid):
    (grid, expected), path = slow_grid, tmp_path / "r.csv"
    with cluster(tmp_path, 2) as (stack, client, _, workers):
        sweep = start(
            stack, "varsort", "benchmark", grid, "-o", path, "--scheduler", client.scheduler.address
        )
        wait_for(has_rows(path, 10))
        workers[0].kill()
        assert not has_rows(path, len(expected))()
        assert sweep.wait() == 0
        assert_same_rows(read_results(path), expected)
        failures = benchmark(FAILING, executor=client.get_executor())
        assert list(failures.status) == list(failures.learner)


def test_no_worker_outlives_a_killed_sweep(tmp_path):
    (tmp_path / "g.toml").write_text('learners = ["awkward_learners:holds_the_gil"]')
    with ExitStack() as stack:
        command = "varsort", "benchmark", tmp_path / "g.toml", "-o", tmp_path / "r.csv", "--jobs", 1
        process = start(stack, *command, stderr=subprocess.PIPE)
        assert process.stderr.readline() == b"holding\n"
        process.kill()
        process.communicate(timeout=30)


def test_an_unwatched_batch_survives_its_worker_being_killed():
    def kill_once(done):
        if done > 0.2 and not killed:
            killed.extend(workers_of(os.getpid()))
            for one in killed:
                one.kill()

    killed, grid = [], SMALL | {"repetitions": 1500}
    results = benchmark(grid, n_jobs=1, progress=kill_once)
    assert killed
    assert_same_rows(results, benchmark(grid))


@pytest.mark.parametrize("seconds", [0.03, 600])
def test_a_killed_dask_client_leaves_no_process(tmp_path, seconds):
    grid, path = tmp_path / "g.toml", tmp_path / "r.csv"
    grid.write_text(
        f'repetitions = 500\nlearners = [{{name = "awkward_learners:slow", seconds = {seconds}}}]'
    )
    with cluster(tmp_path, 1) as (stack, client, _, (worker,)):
        sweep = start(
            stack, "varsort", "benchmark", grid, "-o", path, "--scheduler", client.scheduler.address
        )
        wait_for(has_rows(path, 3) if seconds < 1 else lambda: workers_of(worker.pid))
        sweep.kill()
        wait_for(lambda: not psutil.Process(worker.pid).children())
        assert len(benchmark(SMALL, executor=client)) == 24


def test_a_killed_dask_scheduler_is_one_line(tmp_path, slow_grid):
    path = tmp_path / "r.csv"
    with cluster(tmp_path, 1) as (stack, client, scheduler, _):
        command = "benchmark", slow_grid[0], "-o", path, "--scheduler", client.scheduler.address
        client.close()
        sweep = start(stack, "varsort", *command, stderr=subprocess.PIPE, text=True)
        wait_for(has_rows(path, 5))
        scheduler.kill()
        assert (
            sweep.stderr.read()
            == "varsort: error: the Dask scheduler has gone; the same command resumes\n"
        )
        assert sweep.wait() == 1


def test_dask_workers_may_be_daemons():
    from distributed import Client

    with Client(n_workers=1, threads_per_worker=1, dashboard_address="127.0.0.1:0") as client:
        assert_same_rows(benchmark(SMALL, executor=client), benchmark(SMALL))


@posix_only
def test_a_learner_that_forks_gets_its_own_rows():
    def plain(X):
        return np.triu(np.corrcoef(X.T) > 0.5, 1)

    results = benchmark(SMALL | {"learners": [awkward_learners.forks, plain]})
    assert (results.status == "ok").all()
    assert list(results.f1[::2]) == list(results.f1[1::2])


@posix_only
def test_quiet_deaths_are_seen():
    learners = ["awkward_learners:leaves_a_child_and_crashes", "awkward_learners:exits", "empty"]
    results = benchmark({"n_nodes": 6, "repetitions": 1, "data": "raw", "learners": learners})
    assert list(results.status) == ["crashed", "crashed", "ok"]
    assert results.message[1] == "the process ended with status 0"


def leaking(repetitions, **options):
    learner = {"name": "awkward_learners:leaks", **options}
    grid = {"n_nodes": 6, "repetitions": repetitions, "data": "raw", "learners": learner}
    return benchmark(grid, n_jobs=1)


def test_a_worker_that_leaks_is_replaced():
    n_leaked = leaking(12).message.str.removeprefix("UserWarning: ").astype(int)
    assert 1 < n_leaked.max() < 9


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_under_a_cap_only_a_run_that_is_too_large_by_itself_fails():
    assert (leaking(8, megabytes=40, room=130).status == "ok").all()
    assert leaking(3, megabytes=200, room=130).message.str.contains("MemoryError").all()


def test_the_number_of_workers_ignores_the_number_of_threads(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    expected = varsort._core.default_thread_count()
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert default_job_count() == expected
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert default_job_count() == 1
