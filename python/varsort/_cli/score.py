"""varsort score"""

from __future__ import annotations

import argparse
import json
import warnings
from typing import Any

import varsort

from . import options as shared


def add_to(commands: Any) -> None:
    examples = [
        "score graph.csv estimate.csv",
        "score graph.csv estimate.csv --data data.csv --json",
    ]
    parser = shared.add_command(
        commands, "score", "compare an estimate with the truth", examples, run
    )
    parser.add_argument("truth", metavar="TRUTH")
    parser.add_argument("estimate", metavar="ESTIMATE")
    parser.add_argument(
        "--data", metavar="DATA", help="take the nodes and their order from this file's columns"
    )
    parser.add_argument(
        "--json", action="store_true", help="print JSON, with null for what is undefined"
    )
    parser.add_argument("--threshold", type=float, help="drop the estimate's smaller weights")
    parser.add_argument(
        "--oset", action="store_true", help="add the oset AID, which is slow on large graphs"
    )
    shared.add_data_options(parser)
    shared.add_graph_options(parser)
    shared.add_run_options(parser)


def run(options: argparse.Namespace) -> None:
    from .._comparison import listing

    nodes = shared.load_input(options)[1] if options.data else None
    truth = shared.load_graph(options.truth, options, nodes, "truth")
    estimate = shared.load_graph(options.estimate, options, nodes, "estimate")
    settings = {"threshold": options.threshold, **shared.run_options(options)}
    try:
        result = varsort.compare(truth, estimate, **settings)
    except ValueError as error:
        raise ValueError(
            f"{options.truth} and {options.estimate}: {error} (--data gives the nodes)"
        ) from error
    if isinstance(result, varsort.LaggedComparison):
        print(json.dumps(result.to_dict(), indent=2) if options.json else result)
        return
    if result.shd is None:
        warnings.warn(
            "the estimate is a ranking, so SHD and the like need --threshold", stacklevel=1
        )
    figures = result.to_dict()
    if options.oset:
        is_defined = result.parent_aid is not None
        figures["oset_aid"] = varsort.oset_aid(truth, estimate, **settings) if is_defined else None
    print(json.dumps(figures, indent=2) if options.json else listing(figures))
