"""What varsort's functions know of the run of a learner that calls them."""

from __future__ import annotations

import warnings
from contextvars import ContextVar


class Trial:
    """One run of a learner. Within it, ``seed=None`` means the next seed that follows from its."""

    __slots__ = ("n_seeds", "seed", "warnings")

    def __init__(self, seed: int, keeps_warnings: bool) -> None:
        self.seed = seed
        self.n_seeds = 0
        # Catching warnings is not thread-safe, so our own learners hand theirs over.
        self.warnings: list[Warning] | None = [] if keeps_warnings else None

    def next_seed(self) -> int:
        self.n_seeds += 1
        # An odd step visits every seed, and the core mixes them before use.
        return (self.seed + self.n_seeds * 0xD1B54A32D192ED03) % 2**64


TRIAL: ContextVar[Trial | None] = ContextVar("varsort_trial", default=None)


def warn(warning: Warning, stacklevel: int) -> None:
    trial = TRIAL.get()
    if trial is None or trial.warnings is None:
        warnings.warn(warning, stacklevel=stacklevel + 1)
    else:
        trial.warnings.append(warning)
