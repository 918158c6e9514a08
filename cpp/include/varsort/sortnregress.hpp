// Sort the nodes, then regress each on its predecessors (Reisach, Seiler and Weichwald, 2021).
#pragma once

#include <cstdint>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/lagged_graph.hpp"
#include "varsort/moments.hpp"
#include "varsort/node_scores.hpp"
#include "varsort/random_dag.hpp"

namespace varsort {

/// The nodes can be sorted by any score that does not need the graph.
using Order = Score;

enum class Selection : std::uint8_t {
  adaptive_bic,  ///< The adaptive lasso's knot with the least RSS / sigma^2 + log(n) df.
  bic_2021,      ///< The plain lasso's knot with the least RSS / Var(y) + log(n) df.
  ols,           ///< Every predecessor; for use with a threshold.
};

struct SortnregressOptions {
  Order order = Order::variance;
  /// If not empty, one score for each node, used in place of `order`. The lowest goes first.
  std::vector<double> scores;
  bool reverse = false;
  Selection selection = Selection::adaptive_bic;
  /// Weights of smaller magnitude are dropped, before any refit.
  double threshold = 0;
  /// Replaces the chosen edges' shrunken weights by least squares.
  bool refit = false;
  /// Follows each lasso path to its end, with every candidate at every knot. Far slower; it
  /// exists to check the shortcuts.
  bool full_path = false;
  /// Breaks ties, and draws the random order.
  Seed seed = 0;
};

template <class Estimate>
struct SortedRegression {
  Estimate graph;
  std::vector<Node> order;
  /// Whether n < 1.2 d, so that each node kept only its most correlated predecessors.
  bool screened = false;
  /// Whether correlations were too ill-conditioned, so that the data were factored by QR.
  bool used_qr = false;
};

using SortnregressResult = SortedRegression<Graph>;
using LaggedSortnregressResult = SortedRegression<LaggedGraph>;

/// Whether n < 1.2 d, so that sortnregress screens the predecessors.
bool is_screened(const Moments& moments);

/// A weighted DAG, in O(n d^2 + d^3) time and 4 d^2 doubles. Data with over 4096 columns, and
/// over 4 for each row, take n d doubles and no d x d matrix.
/// Throws, naming the columns, if one is constant or is a linear function of others.
SortnregressResult sortnregress(const Moments& moments, const SortnregressOptions& options = {},
                                const Context& context = {});

/// For Moments::of_series. Each X_j(t) is regressed on all lagged columns, and on the X_i(t) that
/// come before it. The costs, and the rule for screening, are those of (max_lag + 1) d columns.
LaggedSortnregressResult lagged_sortnregress(const Moments& moments,
                                             const SortnregressOptions& options = {},
                                             const Context& context = {});

}  // namespace varsort
