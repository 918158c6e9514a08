// Distances from a true graph to an estimate on the same nodes. Only auroc and auprc use weights.
#pragma once

#include <optional>

#include "varsort/context.hpp"
#include "varsort/graph.hpp"

namespace varsort {

struct ShdOptions {
  /// What i -> j costs when the truth is j -> i: 0, 1 or 2. Any other difference costs 1.
  Index reversal_cost = 1;
  /// Compares equivalence classes. A DAG is replaced by its CPDAG, a graph with undirected edges
  /// is taken as it stands, and equal opposite edges count as one undirected edge. Any other cycle
  /// throws.
  bool cpdag = false;
};

/// Structural Hamming distance: the pairs of nodes whose connection differs. O(edges log d).
Index shd(const Graph& truth, const Graph& estimate, const ShdOptions& options = {},
          const Context& context = {});

/// Structural intervention distance (Peters and Buehlmann, 2015): the ordered pairs (i, j) for
/// which adjusting for i's estimated parents gives the wrong p(x_j | do(x_i)). O(d (d + edges)) at
/// worst. Throws unless both graphs are DAGs.
Index sid(const Graph& truth, const Graph& estimate, const Context& context = {});

struct AidOptions {
  /// Replaces a DAG by its CPDAG, so that no estimate is blamed for what the data cannot show.
  bool cpdag = false;
};

/// Adjustment identification distances (Henckel, Wuertzen and Weichwald, 2024): the ordered pairs
/// (t, y) whose causal effect the estimate gets wrong, if it adjusts for t's parents, for t's
/// ancestors, or for the pair's optimal set. Each graph is a DAG or a CPDAG, in which equal
/// opposite edges count as one undirected edge. A directed cycle throws. The first two take
/// O(d (d + edges)) at worst, and the third d times that.
Index parent_aid(const Graph& truth, const Graph& estimate, const AidOptions& options = {},
                 const Context& context = {});
Index ancestor_aid(const Graph& truth, const Graph& estimate, const AidOptions& options = {},
                   const Context& context = {});
Index oset_aid(const Graph& truth, const Graph& estimate, const AidOptions& options = {},
               const Context& context = {});

/// A DAG's equivalence class, with unit weights: an edge is undirected if some member reverses it.
Graph cpdag(const Graph& dag, const Context& context = {});

/// A figure that is undefined for the two graphs is empty.
struct Comparison {
  Index shd = 0;
  /// Undefined where ShdOptions::cpdag would throw.
  std::optional<Index> shd_cpdag;
  /// Undefined unless both graphs are DAGs.
  std::optional<Index> sid;
  /// Of directed edges. Undefined if either graph has undirected ones, or for 0 / 0.
  std::optional<double> precision, recall, f1;
  /// Of connected pairs, whatever their direction. Undefined for 0 / 0.
  std::optional<double> skeleton_precision, skeleton_recall, skeleton_f1;
  /// Of the two equivalence classes, where an edge is right if both have it with the same marks.
  /// Undefined where shd_cpdag is, or for 0 / 0.
  std::optional<double> precision_cpdag, recall_cpdag, f1_cpdag;
  /// Of the ordered pairs, ranked by the estimate's absolute weights. Ties count half in auroc, and
  /// auprc is the average precision. Undefined without true edges.
  std::optional<double> auroc, auprc;
  Index n_true_edges = 0, n_estimated_edges = 0;
  /// The parts of shd: pairs connected only in the estimate, only in the truth, or differently.
  Index n_extra = 0, n_missing = 0, n_misoriented = 0;
  /// Undefined if either graph has a directed cycle.
  std::optional<Index> parent_aid, ancestor_aid;
  /// The negative control (Petersen, 2025). A guess with as many connected pairs as the estimate
  /// gets this many right on average, and at least as many as the estimate with this probability.
  double n_right_by_chance = 0, p_skeleton = 1;
  /// The pairs that both graphs connect.
  Index n_shared = 0;
};

/// All but the figures that take longest: the SID, the AIDs and the negative control.
Comparison compare_edges(const Graph& truth, const Graph& estimate, const Context& context = {});

/// Takes any two graphs.
Comparison compare(const Graph& truth, const Graph& estimate, const Context& context = {});

}  // namespace varsort
