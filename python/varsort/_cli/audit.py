"""varsort audit"""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import varsort

from . import options as shared

_USAGE = "give DATA and GRAPH, a FOLDER, a SUITE.toml, --simulator, --example or --dataset"


def add_to(commands: Any) -> None:
    examples = [
        "audit --example",
        "audit data.csv graph.csv --estimate mine=estimate.csv --html audit.html",
        "audit data.csv graph.csv --json > audit.json",
        "audit --dataset sachs",
        "audit my_suite/ --learner my_module:my_function",
        "audit --simulator my_module:my_simulator --repetitions 50",
    ]
    parser = shared.add_command(
        commands, "audit", "find out whether a benchmark can be gamed", examples, run
    )
    parser.add_argument(
        "data",
        nargs="?",
        metavar="DATA",
        help="a table (text, Excel, Parquet, Feather, R), an array (NumPy, MATLAB) or Tetrad's "
        "covariances; or, without GRAPH, a suite: a folder or a TOML list of files",
    )
    parser.add_argument(
        "graph",
        nargs="?",
        metavar="GRAPH",
        help="the truth: an edge list, a matrix (row is parent), GraphML, DOT, Tetrad's text and "
        "more",
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--example", action="store_true", help="audit a simulated ER-2 graph of 50 nodes"
    )
    source.add_argument(
        "--dataset", choices=["sachs"], help="audit a public data set, downloaded once"
    )
    source.add_argument(
        "--simulator",
        metavar="MODULE:FUNCTION",
        help="audit a suite drawn from this function, which takes a seed and returns (X, graph)",
    )
    parser.add_argument(
        "--repetitions", type=int, metavar="N", help="how many data sets to draw (default: 20)"
    )
    parser.add_argument("--details", action="store_true", help="show every game, method and metric")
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
    parser.add_argument(
        "--max-lag",
        type=int,
        metavar="P",
        help="for a time series: the earlier steps to use (default: the graph's, or else 1)",
    )
    parser.add_argument(
        "--targets",
        dest="n_targets",
        type=int,
        metavar="N",
        help="how many nodes each order regresses (default: all up to 500, or what is quick)",
    )
    shared.add_series(parser)
    parser.add_argument("--seed", type=int, default=0)
    shared.add_data_options(parser)
    shared.add_graph_options(parser)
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


def _inputs(options: argparse.Namespace) -> tuple[Any, Any, Any, list[str]]:
    """The data, the truth, their nodes, and what was left out of the data."""
    n_files = (options.data is not None) + (options.graph is not None)
    if n_files != (0 if options.example or options.dataset else 2):
        raise ValueError(_USAGE)
    if options.example:
        return *varsort.simulate(50, 1000, seed=options.seed), 50, []
    if options.dataset:
        frame, truth = varsort.datasets.load_sachs()
        return frame, truth, truth.names, []
    data, nodes, notes = shared.load_all_series(options)
    truth = shared.load_graph(
        options.graph, options, nodes, "truth" if options.estimate else "only"
    )
    return data, truth, nodes, notes


def _settings(options: argparse.Namespace) -> dict[str, Any]:
    return shared.given(options, ["notears", "max_lag", "n_targets", "seed"]) | shared.run_options(
        options
    )


def _audit_one(
    options: argparse.Namespace, estimates: dict[str, Path], learners: dict[str, Any]
) -> Any:
    data, truth, nodes, notes = _inputs(options)
    graphs = {
        name: shared.load_graph(path, options, nodes, "estimate")
        for name, path in estimates.items()
    }
    report = varsort.audit(data, truth, learners=graphs | learners, **_settings(options))
    report.verdict += notes
    return report


def _is_suite(options: argparse.Namespace) -> bool:
    if options.repetitions is not None and not options.simulator:
        raise ValueError("--repetitions is for --simulator")
    if options.series and options.graph is None:
        raise ValueError("--series goes with DATA and GRAPH")
    if options.simulator and options.data is not None:
        raise ValueError(_USAGE)
    if options.data is None or options.graph is not None or options.example or options.dataset:
        return bool(options.simulator)
    # A name without an ending is meant as a folder, even if there is none.
    return Path(options.data).is_dir() or Path(options.data).suffix.lower() in ("", ".toml")


def _audit_suite(options: argparse.Namespace, learners: dict[str, Any]) -> Any:
    if options.estimate:
        raise ValueError("an estimate fits only one data set; give a suite --learner")
    if options.simulator and ":" not in options.simulator:
        raise ValueError(f"--simulator must be MODULE:FUNCTION, got {options.simulator!r}")
    reading = shared.given(options, ["header", "index_col", "decimal", "data_key"])
    for name, value in shared.graph_options(options, "only").items():
        if value is not None:
            reading[f"graph_{name}" if name in ("header", "key") else name] = value
    report = varsort.audit_suite(
        options.simulator or Path(options.data),
        learners=learners,
        read_options=reading,
        **shared.given(options, ["repetitions"]),
        **_settings(options),
    )
    shared.say_notes([f"{name}: {reason}" for name, reason in report.failures.items()])
    return report


def _as_text(report: Any, options: argparse.Namespace) -> str:
    if options.form is None:
        return str(report.details() if options.details else report)
    if options.form == "json":
        return str(report.to_json())
    return str(getattr(report, f"to_{options.form}")(details=options.details))


def run(options: argparse.Namespace) -> None:
    from .._files.paths import replacing

    estimates, is_suite = _estimates(options.estimate), _is_suite(options)
    shared.require_distinct(
        [options.html],
        [options.data, options.graph, *options.series, *map(str, estimates.values())],
    )
    if shared_names := estimates.keys() & options.learner:
        raise ValueError(f"{min(shared_names)!r} names both an estimate and a learner")
    if options.learner or options.simulator:
        sys.path.append(os.getcwd())
    learners = {name: {"name": name} for name in options.learner}
    with ExitStack() as outputs, shared.stdout_to_stderr():
        page = outputs.enter_context(replacing(options.html)) if options.html else None
        report = (
            _audit_suite(options, learners)
            if is_suite
            else _audit_one(options, estimates, learners)
        )
        if page is not None:
            page.write_text(report.to_html(), encoding="utf-8")
    print(_as_text(report, options).rstrip("\n"))
