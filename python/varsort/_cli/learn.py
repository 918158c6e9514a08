"""varsort learn"""

from __future__ import annotations

import argparse
import sys
from contextlib import ExitStack
from typing import Any

import varsort

from . import options as shared

_FLAG: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
_SEED = {"type": int, "help": "breaks ties"}
_THRESHOLD = {"type": float, "help": "drop smaller weights (default: 0.3)"}
# Each method's summary, example, and options, which have the names of its Python function's.
_METHODS: dict[str, tuple[str, str, dict[str, dict[str, Any]]]] = {
    "sortnregress": (
        "sort the nodes, and regress each on those before it",
        "--order r2",
        {
            "order": {"help": "variance (default), r2, relatives or random; --order=-r2 reverses"},
            "selection": {"help": "adaptive-bic (default), bic-2021 or ols"},
            "threshold": {"type": float, "help": "drop smaller weights"},
            "refit": _FLAG | {"help": "replace the weights by least squares"},
            "seed": _SEED,
        },
    ),
    "notears": (
        "minimise a loss subject to acyclicity",
        "--lambda1 0 --standardize",
        {
            "lambda1": {"type": float, "help": "default: 0.1"},
            "loss_type": {"help": "l2 (default), logistic or poisson"},
            "max_iter": {"type": int},
            "h_tol": {"type": float},
            "rho_max": {"type": float},
            "w_threshold": _THRESHOLD,
            "forbidden": {"metavar": "FILE", "help": "a graph of the edges to rule out"},
            "time_limit": {"type": float, "metavar": "SECONDS"},
        },
    ),
    "golem": (
        "maximise a likelihood with a soft acyclicity penalty",
        "--n-steps 10000",
        {
            "equal_variances": _FLAG | {"help": "default: yes"},
            "lambda1": {"type": float},
            "lambda2": {"type": float},
            "learning_rate": {"type": float},
            "n_steps": {"type": int, "help": "default: 100000"},
            "w_threshold": _THRESHOLD,
        },
    ),
    "greedy_search": (
        "insert the edge that most lowers the error",
        "--score relative_mse",
        {
            "score": {"help": "mse (default) or relative_mse"},
            "max_edges": {"type": int},
            "seed": _SEED,
        },
    ),
}


def add_to(commands: Any) -> None:
    examples = ["learn sortnregress data.csv --output estimate.csv", "learn notears --help"]
    top = shared.add_command(commands, "learn", "learn a graph from data", examples, run)
    methods = top.add_subparsers(required=True, metavar="METHOD")
    for name, (summary, example, settings) in _METHODS.items():
        parser = shared.add_command(
            methods, name, summary, [f"learn {name} data.csv {example}"], run
        )
        parser.set_defaults(method=name)
        parser.add_argument("data", metavar="DATA")
        parser.add_argument(
            "-o",
            "--output",
            metavar="FILE",
            help=".csv, .tsv, .txt (Tetrad), .graphml, .npy or .npz (default: print an edge list)",
        )
        parser.add_argument(
            "--format", help="'matrix' writes an adjacency matrix to a .csv or .tsv file"
        )
        parser.add_argument("--standardize", action="store_true", help="standardize the data first")
        for option, keywords in settings.items():
            parser.add_argument("--" + option.replace("_", "-"), **keywords)
        shared.add_header(parser)
        shared.add_run_options(parser)


def run(options: argparse.Namespace) -> None:
    from .._files.edge_lists import edge_rows
    from .._files.graphs import graph_format
    from .._files.paths import replacing
    from .._files.table import write_rows

    settings = shared.given(options, _METHODS[options.method][2])
    shared.require_distinct([options.output], [options.data, settings.get("forbidden")])
    if options.format and not options.output:
        raise ValueError("--format needs --output")
    with ExitStack() as outputs:
        if options.output:
            format = graph_format(options.output, options.format)
            draft = outputs.enter_context(replacing(options.output))
        data, nodes = shared.load_input(options.data, options.header)
        if "forbidden" in settings:
            settings["forbidden"] = varsort.read_graph(settings["forbidden"], nodes=nodes)
        if options.standardize:
            data = varsort.standardize(data, n_threads=options.threads)
        graph = getattr(varsort, options.method)(data, **settings, **shared.run_options(options))
        if options.output:
            varsort.write_graph(graph, draft, format=format)
        else:
            write_rows(sys.stdout, edge_rows(graph))
