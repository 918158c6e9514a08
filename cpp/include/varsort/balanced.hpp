// Linear models in which no cheap feature of the data follows the edges, so that sorting fails.
#pragma once

#include "varsort/model.hpp"

namespace varsort {

struct BalancedOptions {
  /// The graph has exactly round(k d) edges.
  double edges_per_node = 2;
  /// A non-Gaussian noise is mixed with a Gaussian one, in a share that varies from node to node.
  Noise noise = Noise::gauss;
  /// The features count significant correlations, so they are balanced for samples of this size.
  Index n_samples = 1000;
  Seed seed = 0;
};

/// Anneals a graph and its weights together. Every variance is 1, every weight is at least 0.2 in
/// magnitude, and the labels are shuffled. The result is the same on every platform. It takes
/// O(d^3) time on one thread. Throws what require_balanceable does, and if several attempts leave
/// Model::imbalance() above all of 0.2, 1.3 / sqrt(edges) and 0.8 times the share of joined pairs.
Model balanced_model(Index n_nodes, const BalancedOptions& options = {},
                     const Context& context = {});

/// Throws unless there are 6 to 1,000 nodes, at least 3 edges, at most 5 for each node, and at most
/// 60% of the pairs.
void require_balanceable(Index n_nodes, const BalancedOptions& options);

/// What simulate passes on for GraphKind::balanced. Throws on an option that would be ignored.
BalancedOptions balanced_options(const RandomDagOptions& graph, const ModelOptions& model,
                                 Index n_samples);

}  // namespace varsort
