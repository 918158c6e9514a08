"""Running a grid, and saving each row as it comes back."""

from __future__ import annotations

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .._arguments import as_choice, as_integer
from .._files.paths import PathLike
from .._run import Progress, Run
from .dispatch import dispatch
from .executors import Workers, default_job_count, open_workers
from .grid import Grid, Item, as_grid
from .results import read_results
from .resume import STALE_CHOICES, settle
from .rows import Rows
from .store import ResultsFile, locked
from .work import Figures


def _drive(grid: Grid, rows: Rows, file: ResultsFile, workers: Workers, run: Run) -> None:
    def save(items: list[Item], results: list[Figures]) -> None:
        file.add(rows.row(item, figures) for item, figures in zip(items, results, strict=True))

    count = sum(item.run_id not in file.done for item in grid.items()) if file.done else len(grid)
    dispatch(
        (item for item in grid.items() if item.run_id not in file.done), count, workers, save, run
    )


def _complete(grid: Grid, output: PathLike, workers: Workers, stale: str | None, run: Run) -> Any:
    rows = Rows(grid)
    file = ResultsFile(output, rows.own_columns)
    settle(grid, rows, file, stale)
    while True:
        file.read()
        _drive(grid, rows, file, workers, run)
        file.sync()
        results = read_results(output)
        # An edit meanwhile may have taken rows away, and those are run again.
        places = {item.run_id: place for place, item in enumerate(grid.items())}
        results = results[results.run_id.isin(places)]
        if len(results) == len(places):
            return results.sort_values("run_id", key=lambda ids: ids.map(places), ignore_index=True)


def benchmark(
    grid: Any,
    *,
    output: PathLike | None = None,
    executor: Any = None,
    n_jobs: int | None = None,
    stale: str | None = None,
    progress: Progress = False,
) -> Any:
    """Run learners over a grid of simulations, or over data sets.

    Parameters
    ----------
    grid : dict, or the path of a TOML file
        docs/reference/sweeps.md lists its keys.
    output : str or Path, optional
        A CSV file, to which rows are added as they finish. Rows already there are not run again.
    executor : concurrent.futures.Executor or distributed.Client, optional
        By default, local processes with one thread each.
    n_jobs : int, optional
        How many local processes. By default, one for each usable processor.
    stale : {"rerun", "keep"}, optional
        For rows in `output` whose learner, data or metrics have since changed, or that come from
        another version of varsort or of a learner's package. By default the first are refused, and
        the second are kept with a warning. "rerun" moves both to NAME.replaced.csv and runs them
        again. "keep" takes your word that the change makes no difference.

    Returns
    -------
    pandas.DataFrame
        One row for each run, in the grid's order.
    """
    if executor is not None and (n_jobs is not None or not hasattr(executor, "submit")):
        raise TypeError(
            f"give either n_jobs or a concurrent.futures executor, got executor={executor!r}"
        )
    n_jobs = default_job_count() if n_jobs is None else as_integer("n_jobs", n_jobs)
    if n_jobs < 1:
        raise ValueError(f"n_jobs must be at least 1, got {n_jobs}")
    if output is not None and Path(output).suffix.lower() != ".csv":
        raise ValueError(f"results are saved as CSV, so output must end in .csv, got {output}")
    stale = None if stale is None else as_choice("stale", stale, STALE_CHOICES)
    checked = as_grid(grid)
    with ExitStack() as stack:
        output = output or Path(stack.enter_context(tempfile.TemporaryDirectory()), "results.csv")
        workers = stack.enter_context(open_workers(checked.plan, executor, n_jobs))
        stack.enter_context(locked(output))
        return _complete(checked, output, workers, stale, stack.enter_context(Run(None, progress)))
