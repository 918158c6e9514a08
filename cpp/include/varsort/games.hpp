// What sortnregress achieves in each of many orders, with and without pruning.
#pragma once

#include <string>
#include <vector>

#include "varsort/lagged_metrics.hpp"
#include "varsort/moments.hpp"
#include "varsort/random_dag.hpp"

namespace varsort {

constexpr Index kReplicates = 32;

struct ScoredEstimate {
  /// For a series, the summary graph. If targets were sampled, it has no nodes.
  Graph graph;
  /// Without the AIDs and the negative control, which `compare` gives for the graph.
  Comparison comparison;
  /// For a series, that of the summary graphs.
  std::optional<Comparison> summary;
  /// If targets were sampled, the comparison with each of kReplicates groups of them left out. A
  /// figure's sampling variance is kReplicates - 1 times its variance over these.
  std::vector<Comparison> replicates;
};

struct Play {
  ScoredEstimate whole;
  /// Without the weights under the threshold, in the data's own units and in standard deviations.
  ScoredEstimate pruned, pruned_standardized;
  /// If not empty, why the regression failed in this order. The estimates are then empty.
  std::string error;
  /// How many targets were regressed, if only a sample. The comparisons then estimate the SHD, and
  /// the precision, recall and F1 of edges and of the skeleton, and have no other figures.
  std::optional<Index> n_targets;
};

struct PlayOptions {
  /// NOTEARS's default.
  double threshold = 0.3;
  /// Whether to compute the SID, which can take as long as the regression.
  bool sid = true;
  /// If given, each order regresses a sample of this many targets, which is at least kReplicates.
  /// A truth with undirected edges or with lags always has all its nodes regressed.
  std::optional<Index> n_targets = std::nullopt;
  /// Whether an order goes on to a larger sample, or to all nodes, for as long as that is quick.
  bool extends_sample = false;
  /// Draws the sample.
  Seed seed = 0;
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
