"""Whether a benchmark can be gamed."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

import numpy as np
from tabulate import tabulate

from ._arguments import Seed, as_seed
from ._data import standardize
from ._metrics import shd
from ._sortability import varsortability
from ._sortnregress import sortnregress


@dataclass(frozen=True)
class Audit:
    """The varsortability of a benchmark, and the SHD of each baseline on it."""

    varsortability: float
    shd: dict[str, float]

    def to_dict(self) -> dict[str, Any]:
        return {"format_version": 1, **asdict(self)}

    def __str__(self) -> str:
        table = tabulate(self.shd.items(), headers=["method", "SHD"])
        return f"varsortability {self.varsortability:.3f}\n\n{table}"


def audit(X: Any, graph: Any, *, seed: Seed = 0) -> Audit:
    """Measure varsortability, and score the baselines that exploit it."""
    rng = np.random.default_rng(as_seed(seed))
    raw = sortnregress(X, seed=rng)
    scores: dict[str, float] = {
        "sortnregress": shd(graph, raw),
        "sortnregress, standardized": shd(graph, sortnregress(standardize(X), seed=rng)),
        "random order": fmean(
            shd(graph, sortnregress(X, order="random", seed=rng)) for _ in range(10)
        ),
        "empty graph": shd(graph, raw.to_pandas() * 0),
    }
    return Audit(varsortability(X, graph), scores)
