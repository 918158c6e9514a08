"""How well the balanced simulator resists sorting, and how its graphs differ from ER's.

    python -m benchmarks.balance [games | graphs]

Each row rests on a suite of 60 data sets with n = 1000. The unseen sorts are fitted on 60 more.
"""

import sys

import networkx as nx
import numpy as np

import varsort

from . import unseen
from .compare import print_header, print_row
from .compare_order_search import flop

N_SETS = 60
CASES = {
    "balanced": {},
    **{
        f"{noise} noise": {"noise": noise}
        for noise in ("exponential", "gumbel", "uniform", "laplace")
    },
    **{f"d = {d}": {"n_nodes": d} for d in (10, 20, 200)},
    **{f"k = {k}": {"edges_per_node": k} for k in (1, 4)},
    "ER with balanced weights": {"kind": "er", "scaling": "balanced"},
    "ER with iscm": {"kind": "er", "scaling": "iscm"},
}


def draw(seed, **options):
    settings = {"n_nodes": 50, "n_samples": 1000, "kind": "balanced", "seed": seed} | options
    X, graph = varsort.simulate(**settings)
    return np.ascontiguousarray(varsort.standardize(X)), graph


def lenient_f1(truth, estimate):
    """An undirected edge counts as right."""
    return 2 * np.sum((truth != 0) & (estimate != 0)) / (truth.n_edges + estimate.n_edges)


def games():
    print_header(
        "Simulator",
        "Best game",
        "Its gain",
        "Unseen, linear",
        "Unseen, boosted",
        "F1: order search",
        "flopsearch",
    )
    for name, options in CASES.items():
        # These seeds played no part in tuning.
        pairs = [draw(seed, **options) for seed in range(1000, 1000 + 2 * N_SETS)]
        scored, fitted = pairs[:N_SETS], pairs[N_SETS:]
        suite = varsort.audit_suite(scored, notears=False)
        best = max(suite.findings, key=lambda game, suite=suite: suite.findings[game].gain or -1)
        searches = [
            [
                lenient_f1(graph, found)
                for found in (
                    varsort.cpdag(varsort.order_search(X)),
                    varsort.Graph(flop(X), convention="gadjid"),
                )
            ]
            for X, graph in scored
        ]
        figures = [suite.gameability, *unseen.gains(fitted, scored), *np.mean(searches, 0)]
        print_row([name, best, *(f"{value:.2f}" for value in figures)])


def describe(graph):
    edges, dag = graph.to_numpy() != 0, graph.to_networkx()
    n_parents, n_children = edges.sum(0), edges.sum(1)
    return {
        "Roots": np.sum(n_parents == 0),
        "Leaves": np.sum(n_children == 0),
        "Most parents": n_parents.max(),
        "Most children": n_children.max(),
        "Mean of abs(parents − children)": abs(n_parents - n_children).mean(),
        "Longest path": nx.dag_longest_path_length(dag, weight=None),
        "Pairs with a directed path": nx.transitive_closure_dag(dag).number_of_edges(),
        "Triangles": sum(nx.triangles(dag.to_undirected()).values()) / 3,
        "Undirected edges in the CPDAG": len(varsort.cpdag(graph).undirected_edges()),
        "Smallest weight": abs(graph.to_numpy()[edges]).min(),
        "Largest weight": abs(graph.to_numpy()).max(),
    }


def graphs():
    print_header("Mean over graphs", "ER with iscm", "balanced")
    columns = [
        [describe(draw(seed, **CASES[name])[1]) for seed in range(N_SETS)]
        for name in ("ER with iscm", "balanced")
    ]
    for figure in columns[0][0]:
        print_row(
            [figure, *(f"{np.mean([one[figure] for one in column]):.3g}" for column in columns)]
        )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["graphs", "games"]:
        {"games": games, "graphs": graphs}[part]()
