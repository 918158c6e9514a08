from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Floats: TypeAlias = NDArray[np.float64]
_Nodes: TypeAlias = NDArray[np.int32]
_Range: TypeAlias = tuple[float, float]
_Run: TypeAlias = tuple[int, Callable[[float], object] | None, Sequence[Hashable] | None]

def instruction_set() -> str: ...
def lead_process_group(lifeline: int) -> None: ...
def is_group_alive(leader: int) -> bool: ...
def terminate_group(leader: int) -> bool: ...
def kill_group(leader: int) -> bool: ...
def usable_processors() -> int: ...
def default_thread_count() -> int: ...

class Graph:
    @property
    def n_nodes(self) -> int: ...
    @property
    def n_edges(self) -> int: ...
    @property
    def n_undirected(self) -> int: ...
    def is_dag(self) -> bool: ...
    def causal_order(self) -> list[int]: ...
    def weight(self, source: int, target: int, /) -> float: ...
    def edge_arrays(self) -> tuple[_Nodes, _Nodes, _Floats, NDArray[np.bool_]]: ...
    def to_matrix(self) -> _Floats: ...
    def relabelled(self, label: ArrayLike, /) -> Graph: ...

def graph_from_edges(
    n_nodes: int,
    sources: ArrayLike,
    targets: ArrayLike,
    weights: ArrayLike | None,
    undirected: ArrayLike | None,
    run: _Run,
    /,
) -> Graph: ...
def number_names(
    parts: Sequence[tuple[ArrayLike, ArrayLike]], /
) -> tuple[NDArray[np.int32], list[str]]: ...
def graph_from_adjacency(adjacency: NDArray[Any], run: _Run, /) -> Graph: ...

class Moments:
    @property
    def max_lag(self) -> int: ...
    @property
    def n_nodes(self) -> int: ...
    @property
    def n_samples(self) -> int | None: ...
    def standard_deviations(self) -> _Floats: ...
    def standardized(self, run: _Run, /) -> Moments: ...

def moments_of_data(data: NDArray[Any], run: _Run, /) -> Moments: ...
def moments_of_covariance(matrix: NDArray[Any], n_samples: int | None, run: _Run, /) -> Moments: ...
def standardize(data: NDArray[Any], run: _Run, /) -> _Floats: ...

class Model:
    noise_shares: list[float]
    @property
    def imbalances(self) -> dict[str, float]: ...
    @property
    def graph(self) -> Graph: ...
    @property
    def noise_std(self) -> _Floats: ...
    def sample(
        self, n_samples: int, do: list[tuple[int, float]], seed: int, run: _Run, /
    ) -> _Floats: ...
    def variances(self, run: _Run, /) -> _Floats: ...
    def covariance(self, run: _Run, /) -> _Floats: ...

def require_sample_fits(n_samples: int, n_nodes: int, /) -> None: ...
def random_dag(
    n_nodes: int, run: _Run, /, *, edges_per_node: float, kind: str, seed: int
) -> Graph: ...
def random_model(
    graph: Graph,
    run: _Run,
    /,
    *,
    mechanism: str,
    weights: _Range,
    signs: str | None,
    noise: str,
    noise_std: _Range,
    scaling: str,
    seed: int,
) -> Model: ...
def balanced_model(n_nodes: int, run: _Run, /, **options: Any) -> Model: ...
def require_balanceable(n_nodes: int, /, **options: Any) -> None: ...
def linear_model(weights: Graph, noise: str, noise_std: ArrayLike, run: _Run, /) -> Model: ...
def sortability(
    scores: ArrayLike, graph: Graph, run: _Run, /, *, measure: str, tol: float
) -> float: ...
def node_scores(moments: Moments, score: str, graph: Graph | None, run: _Run, /) -> _Floats: ...
def sortability_by(
    score: str, moments: Moments, graph: Graph, run: _Run, /, *, measure: str, tol: float
) -> float: ...

class SortnregressResult:
    graph: Graph
    order: list[int]
    screened: bool
    used_qr: bool

def sortnregress(
    moments: Moments,
    run: _Run,
    /,
    *,
    order: str,
    scores: ArrayLike | None,
    reverse: bool,
    selection: str,
    threshold: float,
    refit: bool,
    full_path: bool,
    seed: int,
) -> SortnregressResult: ...

class OrderSearchResult:
    graph: Graph
    order: list[int]
    bic: float
    n_restarts: int
    converged: bool

def order_search(
    moments: Moments,
    run: _Run,
    /,
    *,
    penalty: float,
    restarts: int,
    time_limit: float | None,
    seed: int,
) -> OrderSearchResult: ...

class ContinuousResult:
    graph: Graph
    h: float
    objective: float
    dropped_edges: list[tuple[int, int, float]]
    def take_weights(self) -> _Floats: ...

class NotearsResult(ContinuousResult):
    n_rounds: int
    n_evaluations: int
    rho: float
    stop_reason: str

class DagmaResult(ContinuousResult):
    n_steps: int
    overflowed: bool

class GolemResult(ContinuousResult):
    n_steps: int
    overflowed: bool

class GreedySearchResult:
    graph: Graph
    used_qr: bool
    insertions: list[tuple[int, int, float]]

def notears(
    moments: Moments,
    run: _Run,
    /,
    *,
    lambda1: float,
    loss_type: str,
    max_iter: int,
    h_tol: float,
    rho_max: float,
    w_threshold: float,
    forbidden: ArrayLike,
    required: NDArray[Any],
    time_limit: float | None,
) -> NotearsResult: ...
def dagma(
    moments: Moments,
    run: _Run,
    /,
    *,
    lambda1: float,
    w_threshold: float,
    loss_type: str,
    T: int,
    mu_init: float,
    mu_factor: float,
    s: list[float],
    warm_iter: int,
    max_iter: int,
    lr: float,
    checkpoint: int,
    beta_1: float,
    beta_2: float,
    exclude_edges: NDArray[Any],
    include_edges: NDArray[Any],
) -> DagmaResult: ...
def golem(
    moments: Moments,
    run: _Run,
    /,
    *,
    equal_variances: bool,
    lambda1: float | None,
    lambda2: float,
    learning_rate: float,
    n_steps: int,
    w_threshold: float,
) -> GolemResult: ...
def greedy_search(
    moments: Moments, run: _Run, /, *, score: str, max_edges: int | None, seed: int
) -> GreedySearchResult: ...
def shd(truth: Graph, estimate: Graph, run: _Run, /, *, reversal_cost: int, cpdag: bool) -> int: ...
def sid(truth: Graph, estimate: Graph, run: _Run, /) -> int: ...
def parent_aid(truth: Graph, estimate: Graph, cpdag: bool, run: _Run, /) -> int: ...
def ancestor_aid(truth: Graph, estimate: Graph, cpdag: bool, run: _Run, /) -> int: ...
def oset_aid(truth: Graph, estimate: Graph, cpdag: bool, run: _Run, /) -> int: ...
def cpdag(dag: Graph, run: _Run, /) -> Graph: ...
def compare(truth: Graph, estimate: Graph, run: _Run, /) -> dict[str, Any]: ...
def compare_edges(truth: Graph, estimate: Graph, run: _Run, /) -> dict[str, Any]: ...

class ChainOptions:
    def __init__(
        self,
        *,
        weights: _Range,
        noise: _Range,
        noise_is_variance: bool,
        scaling: str,
        n_repetitions: int,
        seed: int,
    ) -> None: ...

def expected_log_weight(weights: _Range, /) -> float: ...
def rise_bound(path_length: int, weights: _Range, /) -> float: ...
def varsortability_bound(n_nodes: int, weights: _Range, run: _Run, /) -> float: ...
def expected_varsortability(n_nodes: int, options: ChainOptions, run: _Run, /) -> float: ...
def profile(n_nodes: int, options: ChainOptions, run: _Run, /) -> tuple[_Floats, _Floats]: ...
def orient(moments: Moments, rule: str, seed: int, run: _Run, /) -> int: ...
def orientation_accuracy(n_nodes: int, rule: str, options: ChainOptions, run: _Run, /) -> float: ...

class PermutationTest:
    sortability: float
    p_value: float
    least_p_value: float
    by_chance: _Floats
    interval: list[float] | None

class ItemSample: ...

def sample_items(graph: Graph, measure: str, count: int, seed: int, run: _Run, /) -> ItemSample: ...
def has_ancestors(graph: Graph, /) -> bool: ...

class ResamplingOptions:
    def __init__(
        self, *, measure: str, n_draws: int, seed: int, sample: ItemSample | None
    ) -> None: ...

def permutation_test(
    scores: ArrayLike, graph: Graph, options: ResamplingOptions, run: _Run, /
) -> PermutationTest: ...
def permutation_test_by(
    score: str, moments: Moments, graph: Graph, options: ResamplingOptions, run: _Run, /
) -> PermutationTest: ...
def bootstrap_varsortability(
    moments: Moments, graph: Graph, options: ResamplingOptions, run: _Run, /
) -> _Floats: ...
def is_screened(moments: Moments, /) -> bool: ...
def is_standardized(moments: Moments, /) -> bool: ...
def varsortability_bounds(
    moments: Moments, graph: Graph, options: ResamplingOptions, run: _Run, /
) -> list[float]: ...
def normality_test(moments: Moments, run: _Run, /) -> tuple[float, float]: ...
def sort_nodes(moments: Moments, score: str, seed: int, run: _Run, /) -> _Nodes: ...
def sort_by_scores(scores: ArrayLike, seed: int, /) -> _Nodes: ...
def rescaling_factors(
    moments: Moments, graph: Graph, varsortability: float, run: _Run, /, *, measure: str, seed: int
) -> _Floats: ...
def feature_names() -> list[str]: ...
def shipped_weights() -> list[float]: ...
def feature_ranks(moments: Moments, run: _Run, /) -> _Floats: ...
def learned_scores(ranks: _Floats, weights: Sequence[float], /) -> _Floats: ...
def rank_differences(ranks: _Floats, graph: Graph, /) -> _Floats: ...
def fit_weights(
    differences: _Floats, prior: Sequence[float], penalty: float, run: _Run, /
) -> list[float]: ...
def random_causal_order(graph: Graph, seed: int, /) -> _Nodes: ...
def random_orders(n_nodes: int, count: int, seed: int, /) -> list[_Nodes]: ...
def play_orders(
    moments: Moments,
    truth: Graph | LaggedGraph,
    orders: ArrayLike,
    run: _Run,
    /,
    *,
    threshold: float,
    sid: bool,
    n_targets: int | None,
    extends_sample: bool,
    seed: int,
) -> list[
    str | tuple[int | None, tuple[tuple[Graph, dict[str, Any], list[dict[str, Any]]], ...]]
]: ...

N_REPLICATES: int

class GraphFit:
    given: float
    transposed: float
    shuffled: float
    complete: float | None

def edge_dependence(moments: Moments, graph: Graph, seed: int, run: _Run, /) -> float: ...
def graph_fit(moments: Moments, graph: Graph, seed: int, run: _Run, /) -> GraphFit: ...

class ColumnProfile:
    is_discrete: bool
    missing_code: float | None
    n_missing: int

def profile_columns(moments: Moments, run: _Run, /) -> list[ColumnProfile]: ...
def has_data(moments: Moments, /) -> bool: ...
def correlations(moments: Moments, run: _Run, /) -> _Floats: ...

class LaggedGraph:
    @property
    def n_nodes(self) -> int: ...
    @property
    def n_edges(self) -> int: ...
    @property
    def max_lag(self) -> int | None: ...
    def edge_arrays(self) -> tuple[NDArray[Any], ...]: ...
    def summary(self, lags: str, /) -> Graph: ...
    def unroll(self, n_steps: int, /) -> Graph: ...
    def relabelled(self, label: ArrayLike, n_nodes: int, /) -> LaggedGraph: ...

def lagged_graph(
    n_nodes: int,
    max_lag: int | None,
    sources: ArrayLike,
    targets: ArrayLike,
    lags: ArrayLike,
    weights: ArrayLike,
    undirected: ArrayLike,
    run: _Run,
    /,
) -> LaggedGraph: ...
def compare_lagged(
    truth: LaggedGraph, estimate: LaggedGraph, run: _Run, /
) -> tuple[dict[str, Any] | None, list[dict[str, Any]], dict[str, Any]]: ...
def lagged_cpdag(graph: LaggedGraph, run: _Run, /) -> LaggedGraph: ...
def random_series_model(
    n_nodes: int, run: _Run, /, **options: Any
) -> tuple[LaggedGraph, NDArray[np.float64]]: ...
def sample_series(
    graph: LaggedGraph, n_steps: int, run: _Run, /, **options: Any
) -> NDArray[np.float64]: ...
def moments_of_series(
    data: NDArray[Any], max_lag: int, lengths: list[int], run: _Run, /
) -> Moments: ...
def autocorrelations(moments: Moments, run: _Run, /) -> NDArray[np.float64]: ...
def lagged_sortability(
    score: str,
    moments: Moments,
    graph: LaggedGraph,
    lags: str,
    run: _Run,
    /,
    *,
    measure: str,
    tol: float,
) -> float: ...
def lagged_sortnregress(moments: Moments, run: _Run, /, **options: Any) -> Any: ...
def dynotears(
    moments: Moments, run: _Run, /, **options: Any
) -> tuple[LaggedGraph, NotearsResult]: ...
