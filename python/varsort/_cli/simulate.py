"""varsort simulate"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import Any

import varsort

from . import options as shared

_CHOICES = {
    "kind": "er (default), sf, sf-out, chain, unrolled, or balanced, which sorting cannot game",
    "mechanism": "linear (default), mlp, mim, gp, gp-add, logistic or poisson",
    "noise": "gauss (default), exponential, gumbel, uniform or laplace",
    "scaling": "raw (default), harmonized, iscm, squires, uumc, dao or balanced",
    "signs": "of the weights: fair, positive or negative",
}


def add_to(commands: Any) -> None:
    examples = [
        "simulate data.csv graph.csv --nodes 20 --samples 500 --seed 0",
        "simulate data.csv graph.csv --kind balanced",
        "simulate data.npy graph.npz --nodes 1000 --scaling iscm --noise-std 0.5 2",
    ]
    parser = shared.add_command(
        commands, "simulate", "write simulated data and their graph", examples, run
    )
    parser.add_argument("data", metavar="DATA", help="to write: .csv, .tsv, .txt, .npy or .parquet")
    parser.add_argument(
        "graph", metavar="GRAPH", help="to write: .csv, .tsv, .txt (Tetrad), .graphml, .npy or .npz"
    )
    parser.add_argument("--nodes", type=int, default=50, metavar="D", help="default: 50")
    parser.add_argument("--samples", type=int, default=1000, metavar="N", help="default: 1000")
    parser.add_argument("--edges-per-node", type=float, metavar="K", help="default: 2")
    for name, choices in _CHOICES.items():
        parser.add_argument(f"--{name}", help=choices)
    parser.add_argument(
        "--weights", type=float, nargs=2, metavar=("LOW", "HIGH"), help="default: 0.5 2"
    )
    parser.add_argument(
        "--noise-std",
        type=float,
        nargs="+",
        metavar="STD",
        help="one number (default: 1), or a range",
    )
    parser.add_argument("--max-lag", type=int, metavar="P", help="simulate a time series")
    parser.add_argument("--lagged-edges-per-node", type=float, metavar="K", help="default: 1")
    parser.add_argument("--standardize", action="store_true")
    parser.add_argument(
        "--convention",
        metavar="NAME",
        help=f"write GRAPH as a matrix of: {shared.CONVENTION_NAMES}",
    )
    parser.add_argument("--seed", type=int)
    shared.add_run_options(parser)


def _draw(options: argparse.Namespace, settings: dict[str, Any]) -> tuple[Any, Any]:
    """As `simulate` does, but saying what a balanced model still gives away."""
    from .._arguments import as_seed
    from .._simulate import simulated_model
    from .._simulate.model import describe_imbalance

    run = shared.run_options(options)
    if series := shared.given(options, ["max_lag", "lagged_edges_per_node"]):
        for name in settings.keys() & {"mechanism", "scaling", "signs"}:
            raise ValueError(f"a time series takes no --{name}")
        return varsort.simulate_series(options.nodes, options.samples, **settings, **series, **run)
    if "balanced" not in (options.kind, options.scaling):
        return varsort.simulate(options.nodes, options.samples, **settings, **run)
    seed, density = as_seed(settings.pop("seed", None)), settings.pop("edges_per_node", 2)
    model = simulated_model(
        options.nodes, options.samples, density, settings.pop("kind", "er"), seed, settings, run
    )
    print(f"varsort: {describe_imbalance(model)}", file=sys.stderr)
    return model.sample(options.samples, seed=seed, **run), model.graph


def run(options: argparse.Namespace) -> None:
    from .._files.data import data_suffix
    from .._files.graphs import graph_format
    from .._files.paths import replacing
    from .._graph.named import with_names

    shared.require_distinct([options.data, options.graph])
    data_suffix(options.data)
    graph_format(options.graph, None)
    settings = shared.given(options, [*_CHOICES, "edges_per_node", "weights", "noise_std", "seed"])
    if len(settings.get("noise_std", ())) == 1:
        settings["noise_std"] *= 2
    with replacing(options.data) as data_file, replacing(options.graph) as graph_file:
        X, graph = _draw(options, settings)
        data: Any = varsort.standardize(X, n_threads=options.threads) if options.standardize else X
        if Path(options.data).suffix.lower() != ".npy":
            names = tuple(f"X{node}" for node in range(options.nodes))
            data, graph = with_names(data, (None, names)), type(graph)(graph, names)
        varsort.write_data(data, data_file, progress=shared.shows_progress(options))
        varsort.write_graph(graph, graph_file, convention=options.convention)
