"""Linear chains 0 → 1 → … → d − 1 with random weights, in the population.

The functions that simulate chains share these options:

weights : (low, high), default (0.5, 2)
    The range of a weight's magnitude.
noise_std or noise_variance : float or (low, high), default 1
    The range of each node's noise level, on either scale.
scaling : {"raw", "standardized", "harmonized"}
n_repetitions : int, default 10,000
seed : int, optional
"""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Seed, as_integer, as_range, as_seed
from ._data import as_moments
from ._run import Progress, Run

__all__ = [
    "Profile",
    "expected_log_weight",
    "expected_varsortability",
    "orient",
    "orientation_accuracy",
    "profile",
    "rise_bound",
    "varsortability_bound",
]

_Range: TypeAlias = float | tuple[float, float]


def _chain_options(
    *,
    weights: _Range = (0.5, 2.0),
    noise_std: _Range | None = None,
    noise_variance: _Range | None = None,
    scaling: str = "raw",
    n_repetitions: int = 10_000,
    seed: Seed = None,
) -> _core.ChainOptions:
    if noise_variance is None:
        noise = as_range("noise_std", 1.0 if noise_std is None else noise_std)
    elif noise_std is None:
        noise = as_range("noise_variance", noise_variance)
    else:
        raise ValueError("give noise_std or noise_variance, not both")
    count = as_integer("n_repetitions", n_repetitions)
    return _core.ChainOptions(
        weights=as_range("weights", weights),
        noise=noise,
        noise_is_variance=noise_variance is not None,
        scaling=scaling,
        n_repetitions=count,
        seed=as_seed(seed),
    )


def expected_log_weight(weights: _Range = (0.5, 2.0)) -> float:
    """E log|w|. If it is positive, the varsortability of a long chain tends to 1."""
    return _core.expected_log_weight(as_range("weights", weights))


def rise_bound(path_length: int, weights: _Range = (0.5, 2.0)) -> float:
    """P(Σ log|w| ≥ 0) over that many edges: a lower bound on the chance that the variance rises."""
    return _core.rise_bound(as_integer("path_length", path_length), as_range("weights", weights))


def varsortability_bound(
    n_nodes: int, weights: _Range = (0.5, 2.0), *, progress: Progress = False
) -> float:
    """`rise_bound` averaged over a chain's pairs: a lower bound on its expected varsortability."""
    with Run(None, progress) as run:
        return _core.varsortability_bound(
            as_integer("n_nodes", n_nodes), as_range("weights", weights), run.core()
        )


def expected_varsortability(
    n_nodes: int, *, n_threads: int | None = None, progress: Progress = False, **options: Any
) -> float:
    """The mean varsortability of simulated chains."""
    with Run(n_threads, progress) as run:
        return _core.expected_varsortability(
            as_integer("n_nodes", n_nodes), _chain_options(**options), run.core()
        )


class Profile(NamedTuple):
    """(n_repetitions, n_nodes) arrays. Signal-to-noise is the share that the parent explains."""

    variance: NDArray[np.float64]
    signal_to_noise: NDArray[np.float64]


def profile(
    n_nodes: int, *, n_threads: int | None = None, progress: Progress = False, **options: Any
) -> Profile:
    """The variance and signal-to-noise at each position of simulated chains."""
    with Run(n_threads, progress) as run:
        return Profile(
            *_core.profile(as_integer("n_nodes", n_nodes), _chain_options(**options), run.core())
        )


def orient(
    X: Any, rule: str = "variance", *, seed: Seed = None, n_threads: int | None = None
) -> int:
    """Guess the direction of a chain: 1 for first column to last, and −1 for the reverse.

    Parameters
    ----------
    X : (n, d) data or Covariance
        Its columns lie along the chain, in either direction.
    rule : {"variance", "coefficients"}
        The direction with more increasing pairs of variances; or the one whose slopes between
        neighbours, in magnitude, have more increasing minus decreasing pairs.
    seed : int, optional
        Tosses the coin for a tie.
    """
    run = Run(n_threads)
    moments, names = as_moments(X, run)
    return _core.orient(moments, rule, as_seed(seed), run.core(names))


def orientation_accuracy(
    n_nodes: int,
    rule: str = "variance",
    *,
    n_threads: int | None = None,
    progress: Progress = False,
    **options: Any,
) -> float:
    """The share of simulated chains that `orient` gets right, a tie counting half."""
    with Run(n_threads, progress) as run:
        return _core.orientation_accuracy(
            as_integer("n_nodes", n_nodes), rule, _chain_options(**options), run.core()
        )
