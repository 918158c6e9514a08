"""The experiments of Reisach, Seiler and Weichwald (NeurIPS 2021), and two beyond them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from .. import chains, plot
from .._files.paths import write_text
from .._learners.adapters import ADAPTERS
from .._report.figures import save_figure
from .._report.text import TextTable, figure
from .._sweep.grid import SORTABILITIES
from .._sweep.summary import summary_table
from .._sweep.sweep import benchmark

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
_HEADLINE = {"n_nodes": 50, "n_samples": 1000, "noise_std": [(0.5, 2), (0.4, 0.8)]}
_SORTABILITY_ONLY = {"learners": [], "data": "raw", "sortabilities": "varsortability"}
_CHAIN: dict[str, Any] = {"noise_variance": (0.4, 0.8), "seed": 0}


@dataclass
class Study:
    """Each public method but `write` is one part, and returns its tables."""

    folder: str
    repetitions: int | None
    time_limit: float
    max_nodes: int
    where: dict[str, Any]

    def write(self, name: str) -> str:
        """Run a part, save its tables as Markdown, and return them for the terminal."""
        Path(self.folder).mkdir(parents=True, exist_ok=True)
        part = getattr(self, name)
        tables: list[TextTable] = part()
        write_text(
            Path(self.folder, f"{name}.md"),
            "\n\n".join([part.__doc__, *(table.markdown() for table in tables)]) + "\n",
        )
        return (
            "\n\n".join([f"{name}: {part.__doc__}", *(table.terminal() for table in tables)]) + "\n"
        )

    def _run(self, name: str, grid: dict[str, Any], repetitions: int = 10) -> Any:
        count = repetitions if self.repetitions is None else self.repetitions
        return benchmark(
            grid | {"repetitions": count}, output=Path(self.folder, f"{name}.csv"), **self.where
        )

    def _save(
        self, name: str, draw: Callable[[Any], Any], size: tuple[float, float] = (9, 4)
    ) -> None:
        save_figure(draw, Path(self.folder, f"{name}.png"), size)

    def _contest(self, name: str, grid: dict[str, Any]) -> list[TextTable]:
        results = self._run(name, _HEADLINE | grid)
        self._save(
            name,
            partial(
                plot.benchmark,
                results,
                ("shd", "sid") if name != "adapters" else ("shd", "shd_cpdag"),
            ),
        )
        return [summary_table(results)]

    def tables(self) -> list[TextTable]:
        """Varsortability at n = 1000: linear models on 50 nodes, and non-linear ones on 20."""
        blocks = [
            {"n_nodes": 50},
            {"n_nodes": 50, "noise": ["exponential", "gumbel"], "noise_std": (0.5, 2)},
            {"n_nodes": 20, "mechanism": list(PUBLISHED)[3:]},
        ]
        results = self._run(
            "tables", _SORTABILITY_ONLY | {"edges_per_node": _DENSITIES, "blocks": blocks}, 100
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

        self._save("tables", draw)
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

    def learners(self) -> list[TextTable]:
        """ER-2, d = 50, n = 1000, Gaussian noise: raw against standardized data."""
        learners = {
            "sortnregress": "sortnregress",
            "random order": "random",
            "NOTEARS, λ₁ = 0": {"name": "notears", "lambda1": 0},
            "NOTEARS, λ₁ = 0.1": "notears",
            "GOLEM, equal variances": {"name": "golem", "n_steps": 10_000},
            "GOLEM, unequal variances": {
                "name": "golem",
                "n_steps": 10_000,
                "equal_variances": False,
            },
            "greedy MSE": "greedy_search",
        }
        return self._contest("learners", {"learners": learners})

    def adapters(self) -> list[TextTable]:
        """The same data sets, for the other packages' learners that are installed."""
        installed = [
            name for name, (_, module, _) in ADAPTERS.items() if find_spec(module.partition(".")[0])
        ]
        if not installed:
            return [TextTable(["None is installed: see the 'learners' extra."], [])]
        return self._contest("adapters", {"learners": installed, "time_limit": self.time_limit})

    def greedy(self) -> list[TextTable]:
        """The greedy relative-MSE search on ER-2, d = 50, n = 1000."""
        learners = {
            "greedy relative MSE": {"name": "greedy_search", "score": "relative_mse"},
            "greedy MSE": "greedy_search",
            "sortnregress": "sortnregress",
            "random order": "random",
            "empty graph": "empty",
        }
        return self._contest("greedy", {"learners": learners})

    def chains(self) -> list[TextTable]:
        """Chains with noise variance from (0.4, 0.8); orientation with noise_std from (0.5, 2)."""
        sizes = [2, 3, 5, 10, 20, 50, 100]
        expected = [chains.expected_varsortability(d, **_CHAIN) for d in sizes]
        bounds = [chains.varsortability_bound(d) for d in sizes]
        profile = chains.profile(30, **_CHAIN)

        def draw(canvas: Any) -> None:
            left, middle, right = canvas.subplots(1, 3)
            for axes, values, title in (
                (left, profile.variance, "variance"),
                (middle, profile.signal_to_noise, "signal-to-noise"),
            ):
                low, median, high = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
                axes.plot(range(1, 31), median)
                axes.fill_between(range(1, 31), low, high, alpha=0.25)
                axes.set(xlabel="place in the chain", ylabel=f"{title} (median, quartiles)")
            left.set_yscale("log")
            right.plot(sizes, expected, "o-", label="expected")
            right.plot(sizes, bounds, "s--", label="lower bound")
            right.set(xscale="log", xlabel="nodes in the chain", ylabel="varsortability")
            right.legend(frameon=False)

        self._save("chains", draw, (9, 3))
        scalings = ("raw", "standardized", "harmonized")
        accuracy = partial(
            chains.orientation_accuracy, noise_std=(0.5, 2), n_repetitions=100_000, seed=0
        )
        orientation = [
            [
                str(d),
                rule,
                *(f"{100 * accuracy(d, rule, scaling=scaling):.1f}" for scaling in scalings),
            ]
            for d in (3, 5, 10)
            for rule in ("variance", "coefficients")
        ]
        rows = [
            [str(d), f"{value:.3f}", f"{bound:.3f}"]
            for d, value, bound in zip(sizes, expected, bounds, strict=True)
        ]
        return [
            TextTable(["Nodes", "Expected varsortability", "Lower bound"], rows),
            TextTable(
                ["Nodes", "Oriented by", *(f"% right, {scaling}" for scaling in scalings)],
                orientation,
                2,
            ),
        ]

    def scalings(self) -> list[TextTable]:
        """Each sortability, and each baseline's SHD, under each scaling: ER-2, d = 50, n = 1000."""
        learners: dict[str, Any] = {
            f"by {order}": {"name": "sortnregress", "order": order}
            for order in ("variance", "r2", "-r2", "relatives", "random")
        }
        learners |= {"empty": "empty", "NOTEARS": "notears"}
        results = self._run(
            "scalings",
            {
                "scaling": ["raw", "harmonized", "iscm", "squires", "uumc", "dao"],
                "learners": learners,
            },
        )
        results = results[(results.data == "raw") | (results.scaling == "raw")]
        results = results.assign(
            simulator=results.scaling.where(results.data == "raw", "standardized")
        )
        sortabilities = (
            results.groupby("simulator", sort=False)[list(SORTABILITIES)]
            .mean()
            .sort_index(key=lambda names: ~names.isin(["raw", "standardized"]), kind="stable")
        )
        distances = results.pivot_table("shd", "simulator", "learner").reindex(
            index=sortabilities.index, columns=list(learners)
        )

        def draw(canvas: Any) -> None:
            for axes, table, title in zip(
                canvas.subplots(2, sharex=True),
                (sortabilities, distances),
                ("sortability", "SHD"),
                strict=True,
            ):
                table.plot.bar(ax=axes, rot=0, ylabel=title, xlabel="", width=0.8)
                axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
            canvas.axes[0].axhline(0.5, color="black", linewidth=0.8)

        self._save("scalings", draw, (10, 5.5))
        return [
            TextTable(
                ["Simulator", *table.columns],
                [
                    [name, *(figure(value, digits) for value in row)]
                    for name, *row in table.itertuples()
                ],
            )
            for table, digits in ((sortabilities, 2), (distances, 0))
        ]

    def sizes(self) -> list[TextTable]:
        """Varsortability by the number of nodes, at n = 100."""
        sizes = [10**power for power in range(1, 7) if 10**power <= self.max_nodes]
        results = self._run(
            "sizes",
            _SORTABILITY_ONLY | {"n_nodes": sizes, "n_samples": 100, "edges_per_node": (1, 2, 3)},
            3,
        )
        table = (
            results.pivot_table("varsortability", "n_nodes", "edges_per_node")
            .rename(columns="ER-{:g}".format)
            .rename_axis(columns=None)
        )
        self._save(
            "sizes",
            lambda canvas: table.plot(
                ax=canvas.subplots(), logx=True, marker="o", xlabel="nodes", ylabel="varsortability"
            ),
            (6, 3),
        )
        return [
            TextTable(
                ["Nodes", *table.columns],
                [
                    [f"{d:,}", *(figure(value, 3) for value in row)]
                    for d, *row in table.itertuples()
                ],
            )
        ]
