"""The audit of one data set, as users get it."""

from __future__ import annotations

from functools import partial
from typing import Any

from .._arguments import Seed, as_flag, as_seed
from .._audit.records import AuditRecord
from .._audit.run import as_entrants, check_entrants, conclude, gather
from .._audit.sampling import as_n_targets
from .._run import Progress, Run
from .outputs import Outputs
from .stored import as_fields


class Audit(Outputs, AuditRecord):
    """What `audit` found. Print it for the report. Figures that are undefined are None.

    Attributes
    ----------
    gameable : bool or None
        None where these data cannot tell.
    gameability : float or None
        From 0 to 1: the gain of the best game.
    best_game : result or None
        The bar to beat.
    verdict : list of str
    findings : dict
        For "scale", "column_order" and each other score that is a game: ``sortability``,
        ``p_value``, ``p_adjusted``, ``significant``, ``edge_sortability``, ``p_edges``,
        ``baseline``, ``beats_random``, ``gain``, ``gain_bound``, ``gain_standardized``,
        ``gameable``, ``cause``, ``remedy``, ``note``. From a sample, also ``interval`` and
        ``gain_interval``.
    results : list
        For each method and form of the data: ``method``, ``kind``, ``data``, ``shd``,
        ``shd_cpdag``, ``sid``, ``precision``, ``recall``, ``f1``, ``skeleton_f1``, ``f1_cpdag``,
        ``auroc``, ``auprc``, ``judged_by``, ``spread``, ``n_runs``, ``note``. If the figures come
        from a sample, also ``n_targets`` and ``intervals``.
    leans_on : dict
        For each of your learners, a list with "scale", "column order", both or neither.
    varsortability, cev_sortability : float or None
    varsortability_bounds, varsortability_interval : [low, high] or None
        95% bounds on the population's varsortability, and the range of 95% of the bootstrap
        resamples. None for standardized data and for a covariance.
    measure : str
        What the sortabilities count.
    too_small : bool
        Whether even a perfect sorting could be chance.
    truth_fits, transpose_fits : bool or None
    explained : float or None
        The share of the data's linear dependence that the true graph explains.
    discrete_columns, missing_codes : list
    is_autocorrelated : bool or None
    max_lag, sortability_by_lag
        For a time series. The second has each finding's sortability at "instant", "lagged" and
        "all". Its results also have ``summary_shd`` and ``summary_f1``.
    """

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Audit:
        """The inverse of `to_dict`."""
        return cls(**as_fields(stored))


def audit(
    X: Any,
    graph: Any,
    *,
    learners: Any = None,
    notears: bool | None = None,
    max_lag: int | None = None,
    n_targets: int | None = None,
    seed: Seed = 0,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Audit:
    """Find out whether a benchmark can be gamed, and whether your method beats the games.

    Parameters
    ----------
    X : (n, d) data or Covariance
        Or a time series, or a list of them.
    graph : Graph, LaggedGraph or any input for one
        The truth. If it is cyclic or a CPDAG, the audit uses what is defined.
    learners : learners, or a mapping from labels to them, optional
        A learner is a name, a function, "module:function", an estimator, or a table with ``name``
        and options. It runs, seeded, on copies of the data: raw, standardized, with the scale
        reversed and with the columns shuffled. If it fails, that is reported and the rest go on. A
        label may also map to a finished estimate: any graph input, or a file's path.
    notears : bool, optional
        By default NOTEARS runs up to 100 nodes, for at most 10 seconds on each form of the data.
        True lifts both limits, and False leaves it out. A time series gets DYNOTEARS.
    max_lag : int, optional
        How many earlier steps the games and learners use: by default the graph's most, or else 1.
        With an ordinary graph, it says that X is a time series and the graph its summary graph.
    n_targets : int, optional
        How many nodes each order regresses. By default all up to 500 nodes, and else as many as
        are quick. The figures from a sample have intervals. Give d for exact ones.
    seed : int

    Returns
    -------
    Audit
    """
    entrants, seed = as_entrants(learners), as_seed(seed)
    notears = None if notears is None else as_flag("notears", notears)
    check_entrants(entrants)
    with Run(n_threads, progress) as run:
        evidence, data_set = gather(
            X, graph, entrants, notears, (seed, seed), run, max_lag, as_n_targets(n_targets)
        )
        assert data_set.moments is not None
        play = partial(evidence.sheet.play, data_set.moments, run=run.core(data_set.names, 1, 1))
        return Audit(**vars(conclude(evidence, play)))
