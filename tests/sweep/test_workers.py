import os
import resource
import signal
import subprocess
import sys
from contextlib import ExitStack
from functools import partial

import pandas as pd
import pytest

import varsort
from sweep_support import (
    FAILING,
    SLOW_GRID,
    SMALL,
    assert_same_rows,
    has_rows,
    start,
    wait_for,
    workers_of,
)
from varsort import benchmark, read_results
from varsort._cli import main


def test_failures_become_rows(tmp_path, capfd):
    results = benchmark(FAILING, output=tmp_path / "r.csv")
    assert list(results.status) == list(results.learner)
    assert results.varsortability.notna().all()
    assert list(results.message[:3]) == [
        "RuntimeError: =1+1\\nsecond line",
        "the process ended with signal 11 (Segmentation fault)",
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


@pytest.mark.parametrize("mishap", ["ctrl-c", "kill", "full disk"])
def test_the_same_command_resumes(tmp_path, slow_grid, ctrl_c, mishap):
    (grid, expected), path = slow_grid, tmp_path / "r.csv"
    command = ["benchmark", str(grid), "--output", str(path), "--jobs", "2"]
    limit = (
        partial(resource.setrlimit, resource.RLIMIT_FSIZE, (5000, 5000))
        if mishap == "full disk"
        else None
    )
    with ExitStack() as stack:
        process = start(
            stack, "varsort", *command, preexec_fn=limit, stderr=subprocess.PIPE, text=True
        )
        wait_for(has_rows(path, 5))
        if mishap != "full disk":
            process.send_signal(signal.SIGSTOP)
            with pytest.raises(ValueError, match="another benchmark"):
                benchmark(grid, output=path)
            process.send_signal(signal.SIGINT if mishap == "ctrl-c" else signal.SIGKILL)
            process.send_signal(signal.SIGCONT)
        # The children share this pipe, so its end also shows that none was left behind.
        complaint = process.stderr.read()
        assert process.wait() == {"ctrl-c": 130, "kill": -9, "full disk": 1}[mishap]
    assert "Traceback" not in complaint
    saved = read_results(path)
    assert 0 < len(saved) < len(expected)
    assert main(command) == 0
    assert_same_rows(read_results(path), expected)
    assert list(read_results(path).seconds[: len(saved)]) == list(saved.seconds)


def test_on_dask_with_a_worker_killed(tmp_path, slow_grid):
    from distributed import Client

    (grid, expected), path, address = slow_grid, tmp_path / "r.csv", tmp_path / "scheduler.json"
    local = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        address,
    ]
    with ExitStack() as stack:
        start(stack, "dask", "scheduler", "--port", 0, *local)
        workers = [
            start(stack, "dask", "worker", "--nthreads", 1, "--no-nanny", *local) for _ in "ab"
        ]
        client = stack.enter_context(Client(scheduler_file=str(address)))
        client.wait_for_workers(2)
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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux kills a child that holds the GIL")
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
