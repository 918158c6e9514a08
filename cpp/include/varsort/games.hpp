// What sortnregress achieves in each of many orders, with and without pruning.
#pragma once

#include <string>
#include <vector>

#include "varsort/lagged_metrics.hpp"
#include "varsort/moments.hpp"

namespace varsort {

struct ScoredEstimate {
  /// For a series, the summary graph.
  Graph graph;
  /// Without the AIDs and the negative control, which `compare` gives for the graph.
  Comparison comparison;
  /// For a series, that of the summary graphs.
  std::optional<Comparison> summary;
};

struct Play {
  ScoredEstimate whole;
  /// Without the weights under the threshold, in the data's own units and in standard deviations.
  ScoredEstimate pruned, pruned_standardized;
  /// If not empty, why the regression failed in this order. The estimates are then empty.
  std::string error;
};

struct PlayOptions {
  /// NOTEARS's default.
  double threshold = 0.3;
  /// Whether to compute the SID, which can take as long as the regression.
  bool sid = true;
};

/// Regresses in each order, which is a permutation of the nodes, and compares with the truth.
std::vector<Play> play_orders(const Moments& moments, const Graph& truth,
                              const std::vector<std::vector<Node>>& orders,
                              const PlayOptions& options = {}, const Context& context = {});

/// The same by lagged_sortnregress, for Moments::of_series.
std::vector<Play> play_orders(const Moments& moments, const LaggedGraph& truth,
                              const std::vector<std::vector<Node>>& orders,
                              const PlayOptions& options = {}, const Context& context = {});

}  // namespace varsort
