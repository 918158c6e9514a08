"""The audit of a suite, as users get it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .. import _core
from .._arguments import Seed, as_flag, as_integer, as_seed
from .._audit.records import SuiteRecord
from .._audit.sampling import as_n_targets
from .._run import Progress, Run
from .audit import Audit
from .outputs import Outputs
from .stored import as_fields


class SuiteAudit(Outputs, SuiteRecord):
    """What `audit_suite` found. It prints and saves as an `Audit` does.

    Attributes
    ----------
    gameable, gameability, best_game, verdict, leans_on, too_small
        As for an `Audit`, of all the data sets together.
    varsortability : float or None
    findings : dict
        As for an `Audit`. ``sortability`` is the mean, and ``gain`` that of the mean F1s. They have
        the 95% intervals ``interval`` and ``gain_interval``, and rest on ``n_data_sets``.
    results : list
        Means over the ``n_runs`` data sets where a method worked, with their ``spread``.
    comparisons : list
        Each learner paired with the best game and with each other learner: ``method``, ``rival``,
        ``data``, ``metric``, ``difference``, ``interval``, ``p_value``, ``p_adjusted``, ``wins``,
        ``losses``, ``n_data_sets``.
    audits, names : list
        The `Audit` of each data set that could be audited, and its name.
    failures : dict
        For each of the others, the reason.
    """

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> SuiteAudit:
        """The inverse of `to_dict`."""
        fields = as_fields(stored)
        fields["audits"] = list(map(Audit.from_dict, stored["audits"]))
        return cls(**fields)


def audit_suite(
    source: Any,
    *,
    learners: Any = None,
    repetitions: int = 20,
    notears: bool | None = None,
    max_lag: int | None = None,
    n_targets: int | None = None,
    seed: Seed = 0,
    read_options: Mapping[str, Any] | None = None,
    n_threads: int | None = None,
    progress: Progress = False,
) -> SuiteAudit:
    """Audit the data sets of a benchmark together, for one verdict.

    A data set that cannot be read or audited is named in the verdict, and the rest go on.

    Parameters
    ----------
    source : pairs, function, folder or TOML file
        ``(X, graph)`` pairs, or a mapping from names to them; a function of ``seed`` that returns
        one, or its "module:function"; a folder whose files pair up by name; or a TOML list.
    learners, notears, max_lag, n_targets
        As for `audit`, without finished estimates.
    repetitions : int
        How many data sets to draw from a function.
    seed : int
    read_options : mapping, optional
        For every file: ``header``, ``index_col``, ``decimal``, ``data_key``, ``convention``,
        ``first_node``, ``graph_header`` or ``graph_key``.
    n_threads : int, optional
        How many processors to use. A simulator or a learner of yours runs in worker processes.

    Returns
    -------
    SuiteAudit
    """
    from .._sweep.suite import audit_all

    if (repetitions := as_integer("repetitions", repetitions)) < 1:
        raise ValueError(f"repetitions must be at least 1, got {repetitions}")
    notears = None if notears is None else as_flag("notears", notears)
    with Run(n_threads, progress) as run:
        n_threads = n_threads or _core.default_thread_count()
        record = audit_all(
            source,
            read_options or {},
            learners,
            notears,
            None if max_lag is None else as_integer("max_lag", max_lag),
            as_n_targets(n_targets),
            repetitions,
            as_seed(seed),
            n_threads,
            run,
        )
    record.audits = [Audit(**vars(one)) for one in record.audits]
    return SuiteAudit(**vars(record))
