"""varsort report, varsort plot and varsort rescore"""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

import varsort

from . import options as shared


def _add_command(
    commands: Any, name: str, summary: str, examples: list[str], command: Any, output: str
) -> shared.Parser:
    parser = shared.add_command(commands, name, summary, examples, command)
    parser.add_argument("results", metavar="RESULTS.csv")
    parser.add_argument("-o", "--output", required=True, metavar="PATH", help=output)
    return parser


def add_to(commands: Any) -> None:
    examples = [
        "report results.csv --output paper",
        "report results.csv --output paper --learner mine --metric sid --metric seconds",
    ]
    summary = "write a benchmark's tables and figures for a paper"
    parser = _add_command(commands, "report", summary, examples, report, "a folder")
    parser.add_argument(
        "--metric", action="append", help="a column of the results; may be repeated"
    )
    parser.add_argument(
        "--learner", help="the one to compare with the others (default: the first of your own)"
    )

    examples = [
        "plot results.csv --output boxes.png",
        "plot results.csv --against n_nodes --metric seconds --output time.pdf",
    ]
    summary = "draw a benchmark's raw and standardized scores"
    parser = _add_command(commands, "plot", summary, examples, plot, ".png, .pdf or .svg")
    parser.add_argument(
        "--metric",
        action="append",
        help="a column of the results; may be repeated (default: shd and sid)",
    )
    parser.add_argument("--against", metavar="SETTING", help="draw curves of one metric")

    examples = ["rescore results.csv --metric oset_aid --threshold 0.5 --output rescored.csv"]
    summary = "score a benchmark's saved estimates again"
    parser = _add_command(commands, "rescore", summary, examples, rescore, "another .csv file")
    parser.add_argument(
        "--metric", action="append", help="a name or module:function to add; may be repeated"
    )
    parser.add_argument("--threshold", type=float, help="drop each estimate's smaller weights")
    shared.add_progress(parser)


def report(options: argparse.Namespace) -> None:
    chosen = {"metrics": options.metric, "learner": options.learner}
    print(varsort.report(options.results, options.output, **chosen))


def plot(options: argparse.Namespace) -> None:
    from .._report.figures import save_figure
    from .._report.sweep_plots import DEFAULT_METRICS

    shared.require_distinct([options.output], [options.results])
    if options.against and len(options.metric or ()) > 1:
        raise ValueError("--against draws one metric")
    metrics = options.metric or DEFAULT_METRICS

    def draw(figure: Any) -> Any:
        if options.against:
            return varsort.plot.curves(options.results, options.against, metrics[0], figure=figure)
        return varsort.plot.benchmark(options.results, metrics, figure)

    save_figure(draw, options.output)


def rescore(options: argparse.Namespace) -> None:
    from .._sweep.results import write_results

    shared.require_distinct([options.output], [options.results])
    sys.path.append(os.getcwd())
    progress = shared.shows_progress(options)
    rows = varsort.rescore(
        options.results, options.metric, threshold=options.threshold, progress=progress
    )
    write_results(rows, options.output)
