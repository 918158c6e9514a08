"""varsort benchmark, and varsort plot"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import varsort

from . import options as shared

_EXAMPLE_GRID = """
a grid:
  n_nodes = [20, 50]
  repetitions = 10
  learners = ["sortnregress", {name = "notears", lambda1 = 0}, "my_module:learn"]"""


def add_workers(parser: shared.Parser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--jobs", type=int, metavar="N", help="local processes (default: one for each processor)"
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    parser.add_argument(
        "--stale",
        choices=["rerun", "keep"],
        help="for saved rows whose learner, or a package's version, has since changed",
    )
    shared.add_progress(parser)


@contextmanager
def workers(options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """The options of `varsort.benchmark` that say how it runs."""
    common = {"progress": shared.shows_progress(options), "stale": options.stale}
    if options.scheduler is None:
        yield {"n_jobs": options.jobs, **common}
        return
    import logging

    try:
        from distributed import Client
    except ImportError as error:
        raise ImportError("--scheduler needs Dask: install varsort's 'dask' extra") from error
    # Dask logs a traceback for each call that a lost scheduler cuts off. Our error says it once.
    logging.disable()
    with Client(options.scheduler, timeout=10) as client:
        yield {"executor": client, **common}


def add_to(commands: Any) -> None:
    examples = [
        "benchmark grid.toml --output results.csv",
        "benchmark grid.toml --output results.csv --scheduler tcp://localhost:8786",
    ]
    parser = shared.add_command(
        commands, "benchmark", "run learners over a grid of simulations", examples, run
    )
    parser.epilog = f"{parser.epilog}\n{_EXAMPLE_GRID}"
    parser.add_argument("grid", metavar="GRID.toml")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="a .csv file; if it exists, the sweep resumes",
    )
    add_workers(parser)

    examples = ["plot results.csv --output boxes.png"]
    parser = shared.add_command(
        commands, "plot", "draw a benchmark's raw and standardized scores", examples, plot
    )
    parser.add_argument("results", metavar="RESULTS")
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help=".png, .pdf or .svg")
    parser.add_argument(
        "--metric",
        action="append",
        help="a column of the results; may be repeated (default: shd and sid)",
    )


def run(options: argparse.Namespace) -> None:
    from .._report.sweep_tables import summary_table

    # 'module:function' may name a file beside the grid, or in the working folder.
    sys.path += [os.path.dirname(os.path.abspath(options.grid)), os.getcwd()]
    with workers(options) as where:
        results = varsort.benchmark(options.grid, output=options.output, **where)
    print(summary_table(results).terminal())
    failed = results[results.status != "ok"]
    for (learner, status), runs in failed.groupby(["learner", "status"]):
        print(
            f"varsort: warning: {learner}: {len(runs)} × {status}, first: {runs.message.iloc[0]}",
            file=sys.stderr,
        )


def plot(options: argparse.Namespace) -> None:
    from .._report.figures import save_figure
    from .._report.sweep_plots import DEFAULT_METRICS

    shared.require_distinct([options.output], [options.results])
    metrics = options.metric or DEFAULT_METRICS
    save_figure(
        lambda figure: varsort.plot.benchmark(options.results, metrics, figure), options.output
    )
