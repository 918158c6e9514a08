"""Why variance grows along a chain."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from .. import chains
from .._report.text import TextTable
from .study import Study

_CHAIN: dict[str, Any] = {"noise_variance": (0.4, 0.8), "seed": 0}


def along_chains(study: Study) -> list[TextTable]:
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

    study.save("chains", draw, (9, 3))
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
