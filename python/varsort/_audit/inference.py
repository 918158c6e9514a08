"""The statistical rules of an audit, each by itself."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .records import LEVEL

# With 10 draws, a further one lies this many deviations above their mean 2.5% of the time.
_FEW_DRAWS_MARGIN = 2.4
_TOP_SHARE = 0.02


def holm(p_values: Sequence[float], weights: Sequence[float] | None = None) -> list[float]:
    """Holm's (1979) step-down correction, in its weighted form."""
    shares = np.ones(len(p_values)) if weights is None else np.array(weights, float)
    scaled = np.array(p_values) / shares
    order = np.argsort(scaled, kind="stable")
    stepped = scaled[order] * np.cumsum(shares[order][::-1])[::-1]
    return list(np.minimum(np.maximum.accumulate(stepped), 1)[np.argsort(order)].tolist())


def pooled(draws: Sequence[NDArray[np.float64]]) -> NDArray[np.float64]:
    """The mean over data sets of each chance draw that all of them have."""
    if len(draws) == 1:
        return draws[0]
    count = min(map(len, draws))
    return np.asarray(np.mean([one[:count] for one in draws], axis=0))


def two_sided_p(sortability: float, by_chance: NDArray[np.float64]) -> float:
    n_as_far = np.count_nonzero(abs(by_chance - 0.5) >= abs(sortability - 0.5) - 1e-12)
    return (1 + int(n_as_far)) / (1 + len(by_chance))


def beats_random(score: float, of_random: NDArray[np.float64]) -> bool:
    """Whether a game ranks among the best 2% of orders. It had two directions to choose from."""
    n_as_good = np.count_nonzero(of_random >= score - 1e-12)
    if len(of_random) + 1 >= 2 / LEVEL:
        return bool(n_as_good < max(1, int(_TOP_SHARE * (len(of_random) + 1))))
    return bool(
        n_as_good == 0 and score > of_random.mean() + _FEW_DRAWS_MARGIN * of_random.std(ddof=1)
    )


class Estimate(NamedTuple):
    value: float
    #: Both are None without two independent data sets.
    interval: list[float] | None
    p_value: float | None


def ratio_of_means(
    numerators: NDArray[np.float64], denominators: NDArray[np.float64], groups: Sequence[Hashable]
) -> Estimate:
    """With Student's interval and test by the delta method. Each group of data sets counts once."""
    value = float(numerators.sum() / denominators.sum())
    codes = {group: code for code, group in enumerate(dict.fromkeys(groups))}
    if len(codes) < 2:
        return Estimate(value, None, None)
    from scipy.special import stdtr, stdtrit

    residuals = np.bincount([codes[group] for group in groups], numerators - value * denominators)
    error = float(residuals.std(ddof=1) * len(codes) ** 0.5 / denominators.sum())
    reach = error * float(stdtrit(len(codes) - 1, 1 - LEVEL / 2))
    if error < 1e-12:
        # Equal differences leave only the sign test.
        p_value = 1.0 if abs(value) < 1e-12 else 2.0 ** (1 - len(codes))
    else:
        p_value = 2 * float(stdtr(len(codes) - 1, -abs(value) / error))
    return Estimate(value, [value - reach, value + reach], p_value)


def mean_of(values: NDArray[np.float64], groups: Sequence[Hashable]) -> Estimate:
    return ratio_of_means(values, np.ones(len(values)), groups)
