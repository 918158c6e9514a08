"""How varsortable simulations are: against the published table, and by size."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._report.text import TextTable, figure
from .study import SORTABILITY_ONLY, Study

# The study's varsortability (least, mean, most) on ER-1, ER-2 and ER-4.
PUBLISHED = {
    "gauss": [(0.94, 0.97, 0.99), (0.97, 0.99, 1.00), (0.98, 0.99, 0.99)],
    "exponential": [(0.94, 0.97, 0.99), (0.97, 0.99, 1.00), (0.98, 0.99, 0.99)],
    "gumbel": [(0.94, 0.97, 1.00), (0.98, 0.99, 0.99), (0.98, 0.99, 0.99)],
    "gp-add": [(0.81, 0.91, 1.00), (0.79, 0.91, 0.98), (0.90, 0.95, 0.98)],
    "gp": [(0.72, 0.86, 0.96), (0.82, 0.89, 0.97), (0.74, 0.88, 0.93)],
    "mlp": [(0.55, 0.79, 0.96), (0.46, 0.71, 0.87), (0.59, 0.72, 0.85)],
    "mim": [(0.62, 0.82, 1.00), (0.65, 0.79, 0.89), (0.57, 0.73, 0.85)],
}
_DENSITIES = (1, 2, 4)


def tables(study: Study) -> list[TextTable]:
    """Varsortability at n = 1000: linear models on 50 nodes, and non-linear ones on 20."""
    blocks = [
        {"n_nodes": 50},
        {"n_nodes": 50, "noise": ["exponential", "gumbel"], "noise_std": (0.5, 2)},
        {"n_nodes": 20, "mechanism": list(PUBLISHED)[3:]},
    ]
    results = study.run(
        "tables", SORTABILITY_ONLY | {"edges_per_node": _DENSITIES, "blocks": blocks}, 100
    )
    models = results.mechanism.where(results.mechanism != "linear", results.noise)
    ours = results.groupby([models, "edges_per_node"]).varsortability.agg(
        ["min", "mean", "max", "sem"]
    )
    cases = [
        (model, k, published, ours.loc[model, k])
        for model, row in PUBLISHED.items()
        for k, published in zip(_DENSITIES, row, strict=True)
    ]

    def draw(canvas: Any) -> None:
        axes = canvas.subplots()
        for shift, who, spans in (
            (-0.15, "published", [case[2] for case in cases]),
            (0.15, "varsort", [case[3].iloc[:3] for case in cases]),
        ):
            low, mean, high = np.array(spans).T
            axes.errorbar(
                np.arange(len(cases)) + shift,
                mean,
                np.maximum([mean - low, high - mean], 0),
                fmt="o",
                label=who,
            )
        axes.set_xticks(
            range(len(cases)),
            [f"{model} ER-{k}" for model, k, *_ in cases],
            rotation=60,
            ha="right",
        )
        axes.set_ylabel("varsortability (least, mean, most)")
        axes.legend(frameon=False, loc="lower left")

    study.save("tables", draw)
    rows = [
        [
            model,
            f"ER-{k}",
            "{1:.2f} ({0:.2f} to {2:.2f})".format(*published),
            "{1:.3f} ({0:.2f} to {2:.2f})".format(*found),
            figure(found["sem"], 3),
            f"{found['mean'] - published[1]:+.3f}",
        ]
        for model, k, published, found in cases
    ]
    return [
        TextTable(
            ["Model", "Graph", "Published", "varsort", "Standard error", "Difference"], rows, 2
        )
    ]


def sizes(study: Study) -> list[TextTable]:
    """Varsortability by the number of nodes, at n = 100."""
    sizes = [10**power for power in range(1, 7) if 10**power <= study.max_nodes]
    results = study.run(
        "sizes",
        SORTABILITY_ONLY | {"n_nodes": sizes, "n_samples": 100, "edges_per_node": (1, 2, 3)},
        3,
    )
    table = (
        results.pivot_table("varsortability", "n_nodes", "edges_per_node")
        .rename(columns="ER-{:g}".format)
        .rename_axis(columns=None)
    )
    study.save(
        "sizes",
        lambda canvas: table.plot(
            ax=canvas.subplots(), logx=True, marker="o", xlabel="nodes", ylabel="varsortability"
        ),
        (6, 3),
    )
    return [
        TextTable(
            ["Nodes", *table.columns],
            [[f"{d:,}", *(figure(value, 3) for value in row)] for d, *row in table.itertuples()],
        )
    ]
