// A search over orders for the DAG with the least BIC, after FLOP (Wienoebst, Henckel and
// Weichwald, 2026). It uses only correlations, so its edges are the same on any scale.
#pragma once

#include <optional>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/graph.hpp"
#include "varsort/moments.hpp"
#include "varsort/random_dag.hpp"

namespace varsort {

struct OrderSearchOptions {
  /// The BIC is the sum over nodes of n log(residual variance), plus penalty log(n) for each edge.
  double penalty = 2;
  /// Each shakes the best order so far and searches again. They run side by side, four at a time.
  Index restarts = 0;
  /// In seconds. The best graph so far is then returned, so the result depends on the machine.
  std::optional<double> time_limit;
  /// For the restarts, and for a tie between two columns that nothing else tells apart.
  Seed seed = 0;
};

struct OrderSearchResult {
  /// With least-squares weights. The data may not show the direction of every edge; see cpdag.
  Graph graph;
  std::vector<Node> order;
  /// Of the standardized data.
  double bic = 0;
  /// The restarts that were finished.
  Index n_restarts = 0;
  /// False if the time ran out before the first search had ended.
  bool converged = true;
};

/// Takes O(n d^2 + d^3), then about O(d^3) for each sweep over a sparse graph. A node gets at most
/// n / log n parents. Throws, naming the columns, if one is constant or a linear function of
/// others.
OrderSearchResult order_search(const Moments& moments, const OrderSearchOptions& options = {},
                               const Context& context = {});

}  // namespace varsort
