// Distances between the graphs of time series.
#pragma once

#include <optional>
#include <vector>

#include "varsort/lagged_graph.hpp"
#include "varsort/metrics.hpp"

namespace varsort {

/// None of these has an SID or an AID.
struct LaggedComparison {
  /// Over all lags, self-lags included. An edge at the wrong lag is one extra and one missing.
  /// If the truth is a summary graph, this is `summary`. If only the estimate is one, it is empty.
  std::optional<Comparison> edges;
  /// From lag 0 to the larger of the two graphs' most, if both have lags. Only the counts, the SHD,
  /// and the precision, recall and F1 of edges and of the skeleton are set.
  std::vector<Comparison> by_lag;
  /// Of the two summary graphs, which have no self-loops.
  Comparison summary;
};

LaggedComparison compare(const LaggedGraph& truth, const LaggedGraph& estimate,
                         const Context& context = {});

/// The equivalence class, in which time directs every lagged edge, and through those some at lag 0.
/// Throws unless the edges at lag 0 form a DAG.
LaggedGraph cpdag(const LaggedGraph& graph, const Context& context = {});

}  // namespace varsort
