"""varsort sortability"""

from __future__ import annotations

import argparse
import warnings
from typing import Any

from . import options as shared


def add_to(commands: Any) -> None:
    examples = ["sortability data.csv graph.csv", "sortability data.csv graph.csv --score r2"]
    parser = shared.add_command(
        commands, "sortability", "print how well a score follows the causal order", examples, run
    )
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("graph", metavar="GRAPH")
    parser.add_argument(
        "--score", default="variance", help="variance (default), r2, or any other node score"
    )
    parser.add_argument(
        "--measure",
        choices=["path_lengths", "all_paths", "ancestors", "edges"],
        help="what is counted (default: path_lengths, and ancestors in a cyclic graph)",
    )
    parser.add_argument(
        "--lags",
        choices=["all", "instant", "lagged"],
        default="all",
        help="for a time series: which edges count (default: all)",
    )
    shared.add_series(parser)
    shared.add_data_options(parser)
    shared.add_graph_options(parser)
    shared.add_run_options(parser)


def run(options: argparse.Namespace) -> None:
    from .. import _core
    from .._graph.lagged import LaggedGraph
    from .._run import Run
    from .._sortability import ordered_part, pair_up, sortability_by

    data, nodes, notes = shared.load_all_series(options)
    graph = shared.load_graph(options.graph, options, nodes, "only")
    shared.say_notes(notes)
    if isinstance(graph, LaggedGraph) or options.lags != "all":
        work = Run(**shared.run_options(options))
        value = sortability_by(
            options.score, data, graph, options.measure, options.lags, 1e-9, work
        )
        print(f"{value:.6f}")
        return
    with Run(**shared.run_options(options)) as work:
        moments, truth, names = pair_up(data, graph, work)
        directed, measure = ordered_part(truth)
        if truth.n_undirected:
            warnings.warn("only the graph's directed edges are counted", stacklevel=1)
        if measure != "path_lengths" and options.measure is None:
            warnings.warn(f"the graph is cyclic, so this counts {measure}", stacklevel=1)
        value = _core.sortability_by(
            options.score,
            moments,
            directed,
            work.core(names),
            measure=options.measure or measure,
            tol=1e-9,
        )
    print(f"{value:.6f}")
