"""varsort benchmark"""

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
        help="for saved rows whose learner, data, metrics or packages have since changed",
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
        commands, "benchmark", "run learners over simulations or data sets", examples, run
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
