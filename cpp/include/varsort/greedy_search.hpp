// From the empty graph, insert the best edge that keeps it acyclic, until none improves BIC.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/graph.hpp"
#include "varsort/moments.hpp"
#include "varsort/random_dag.hpp"

namespace varsort {

enum class GreedyScore : std::uint8_t {
  mse,           ///< The drop in the target's residual variance.
  relative_mse,  ///< That drop over the target's variance, which is the same on any scale.
};

struct GreedySearchOptions {
  GreedyScore score = GreedyScore::mse;
  std::optional<Index> max_edges;
  /// Breaks ties.
  Seed seed = 0;
};

struct GreedySearchResult {
  /// With least-squares weights.
  Graph graph;
  /// The edges in the order of insertion, each with its score as its weight.
  std::vector<Edge> insertions;
  /// Whether correlations were too ill-conditioned, so that the data were factored by QR.
  bool used_qr = false;
};

/// Takes O(n d^2), then O(d x the target's parents) for each edge, and about 5 d^2 doubles.
/// Throws, naming the columns, if one is constant or is a linear function of its chosen parents.
GreedySearchResult greedy_search(const Moments& moments, const GreedySearchOptions& options = {},
                                 const Context& context = {});

}  // namespace varsort
