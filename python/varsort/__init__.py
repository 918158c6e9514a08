"""Find out whether a causal discovery benchmark can be gamed by sorting.

Data ``X`` are n × d. In a graph, ``W[i, j] != 0`` means i → j. The truth comes before the estimate.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._core import instruction_set as instruction_set

if TYPE_CHECKING:
    from . import chains as chains
    from . import datasets as datasets
    from . import plot as plot
    from ._data import Covariance as Covariance
    from ._data import standardize as standardize
    from ._embedding import get_cmake_dir as get_cmake_dir
    from ._embedding import get_include as get_include
    from ._files.data import read_data as read_data
    from ._files.data import write_data as write_data
    from ._files.graphs import read_graph as read_graph
    from ._files.graphs import write_graph as write_graph
    from ._graph import Graph as Graph
    from ._graph.lagged import LaggedGraph as LaggedGraph
    from ._lagged_metrics import LaggedComparison as LaggedComparison
    from ._learners.continuous import ConvergenceWarning as ConvergenceWarning
    from ._learners.continuous import golem as golem
    from ._learners.continuous import notears as notears
    from ._learners.dagma import dagma as dagma
    from ._learners.dynotears import dynotears as dynotears
    from ._learners.greedy_search import greedy_search as greedy_search
    from ._learners.order_search import order_search as order_search
    from ._learners.sortnregress import sortnregress as sortnregress
    from ._metrics import Comparison as Comparison
    from ._metrics import ancestor_aid as ancestor_aid
    from ._metrics import compare as compare
    from ._metrics import cpdag as cpdag
    from ._metrics import oset_aid as oset_aid
    from ._metrics import parent_aid as parent_aid
    from ._metrics import shd as shd
    from ._metrics import sid as sid
    from ._report.audit import Audit as Audit
    from ._report.audit import audit as audit
    from ._report.paper import report as report
    from ._report.stored import read_audit as read_audit
    from ._report.suite import SuiteAudit as SuiteAudit
    from ._report.suite import audit_suite as audit_suite
    from ._rescale import rescale as rescale
    from ._simulate import Model as Model
    from ._simulate import balanced_model as balanced_model
    from ._simulate import linear_model as linear_model
    from ._simulate import random_dag as random_dag
    from ._simulate import random_model as random_model
    from ._simulate import simulate as simulate
    from ._simulate.series import sample_series as sample_series
    from ._simulate.series import simulate_series as simulate_series
    from ._sortability import cev_sortability as cev_sortability
    from ._sortability import node_scores as node_scores
    from ._sortability import r2_sortability as r2_sortability
    from ._sortability import relatives_sortability as relatives_sortability
    from ._sortability import sortability as sortability
    from ._sortability import varsortability as varsortability
    from ._sweep.gameability import versus_games as versus_games
    from ._sweep.rescore import rescore as rescore
    from ._sweep.results import read_results as read_results
    from ._sweep.scoring import saved_graphs as saved_graphs
    from ._sweep.summary import summarize as summarize
    from ._sweep.sweep import benchmark as benchmark
    from ._sweep.versus import versus as versus

__version__ = "0.2.0"

# Each module loads on first use, which keeps the import as quick as NumPy's.
_EXPORTS = {
    "_report.audit": ["Audit", "audit"],
    "_report.suite": ["SuiteAudit", "audit_suite"],
    "_report.stored": ["read_audit"],
    "_rescale": ["rescale"],
    "_files.data": ["read_data", "write_data"],
    "_files.graphs": ["read_graph", "write_graph"],
    "_sweep.results": ["read_results"],
    "_sweep.rescore": ["rescore"],
    "_sweep.scoring": ["saved_graphs"],
    "_sweep.versus": ["versus"],
    "_sweep.gameability": ["versus_games"],
    "_report.paper": ["report"],
    "_graph.lagged": ["LaggedGraph"],
    "_lagged_metrics": ["LaggedComparison"],
    "_learners.dynotears": ["dynotears"],
    "_simulate.series": ["sample_series", "simulate_series"],
    "_sweep.summary": ["summarize"],
    "_sweep.sweep": ["benchmark"],
    "_learners.continuous": ["ConvergenceWarning", "golem", "notears"],
    "_learners.dagma": ["dagma"],
    "_learners.greedy_search": ["greedy_search"],
    "_learners.order_search": ["order_search"],
    "_data": ["Covariance", "standardize"],
    "_embedding": ["get_cmake_dir", "get_include"],
    "_graph": ["Graph"],
    "_metrics": [
        "Comparison",
        "ancestor_aid",
        "compare",
        "cpdag",
        "oset_aid",
        "parent_aid",
        "shd",
        "sid",
    ],
    "_simulate": [
        "Model",
        "balanced_model",
        "linear_model",
        "random_dag",
        "random_model",
        "simulate",
    ],
    "_sortability": [
        "cev_sortability",
        "node_scores",
        "r2_sortability",
        "relatives_sortability",
        "sortability",
        "varsortability",
    ],
    "_learners.sortnregress": ["sortnregress"],
}
_SUBMODULES = ["chains", "datasets", "plot"]
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = ["instruction_set", *_HOMES, *_SUBMODULES]

    def __getattr__(name: str) -> Any:
        if name in _SUBMODULES:
            return import_module(f".{name}", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module 'varsort' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
        return value

    def __dir__() -> list[str]:
        return sorted([*__all__, "__version__"])
