"""varsort audit"""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Any

import varsort

from . import options as shared


def add_to(commands: Any) -> None:
    examples = [
        "audit --example",
        "audit data.csv graph.csv --estimate mine=estimate.csv --html audit.html",
        "audit data.csv graph.csv --json > audit.json",
        "audit --dataset sachs",
    ]
    parser = shared.add_command(
        commands, "audit", "find out whether a benchmark can be gamed", examples, run
    )
    parser.add_argument(
        "data",
        nargs="?",
        metavar="DATA",
        help="CSV, TSV, .npy, Parquet, or Tetrad's covariance file",
    )
    parser.add_argument(
        "graph",
        nargs="?",
        metavar="GRAPH",
        help="the truth: edge list, matrix (row is parent), .npy, .npz, GraphML or Tetrad's text",
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--example", action="store_true", help="audit a simulated ER-2 graph of 50 nodes"
    )
    source.add_argument(
        "--dataset", choices=["sachs"], help="audit a public data set, downloaded once"
    )
    parser.add_argument(
        "--estimate",
        action="append",
        default=[],
        metavar="NAME=FILE",
        help="also score this graph; may be repeated",
    )
    parser.add_argument(
        "--learner",
        action="append",
        default=[],
        metavar="NAME",
        help="also run this learner, such as pc or my_module:my_function; may be repeated",
    )
    form = parser.add_mutually_exclusive_group()
    for name in "json", "markdown", "latex":
        form.add_argument(
            f"--{name}",
            dest="form",
            action="store_const",
            const=name,
            help=f"print {name} in place of the table",
        )
    parser.add_argument(
        "--html", metavar="FILE", help="also write a self-contained page, with plots"
    )
    parser.add_argument(
        "--notears",
        action=argparse.BooleanOptionalAction,
        help="default: up to 100 nodes, for at most 10 s a run",
    )
    parser.add_argument("--seed", type=int, default=0)
    shared.add_header(parser)
    shared.add_run_options(parser)


def _estimates(arguments: list[str]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for argument in arguments:
        name, _, path = argument.partition("=")
        if not path or Path(argument).is_file():
            name, path = Path(argument).stem, argument
        if not name or name in files:
            raise ValueError(
                f"--estimate needs a name of its own, as in NAME=FILE, got {argument!r}"
            )
        files[name] = Path(path)
    return files


def _inputs(options: argparse.Namespace) -> tuple[Any, Any]:
    n_files = (options.data is not None) + (options.graph is not None)
    if n_files != (0 if options.example or options.dataset else 2):
        raise ValueError("give DATA and GRAPH, or --example, or --dataset")
    if options.example:
        return varsort.simulate(50, 1000, seed=options.seed)
    if options.dataset:
        return varsort.datasets.load_sachs()
    data, nodes = shared.load_input(options.data, options.header)
    return data, varsort.read_graph(options.graph, nodes=nodes)


def run(options: argparse.Namespace) -> None:
    from .._files.paths import replacing

    estimates = _estimates(options.estimate)
    shared.require_distinct(
        [options.html], [options.data, options.graph, *map(str, estimates.values())]
    )
    if shared_names := estimates.keys() & options.learner:
        raise ValueError(f"{min(shared_names)!r} names both an estimate and a learner")
    if options.learner:
        sys.path.append(os.getcwd())
    # What a learner prints is not a result.
    with ExitStack() as outputs, redirect_stdout(sys.stderr):
        page = outputs.enter_context(replacing(options.html)) if options.html else None
        report = varsort.audit(
            *_inputs(options),
            learners=estimates | {name: {"name": name} for name in options.learner},
            notears=options.notears,
            seed=options.seed,
            **shared.run_options(options),
        )
        if page is not None:
            page.write_text(report.to_html(), encoding="utf-8")
    print(getattr(report, f"to_{options.form}")().rstrip("\n") if options.form else report)
