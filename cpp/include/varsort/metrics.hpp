// Distances from a true graph to an estimate on the same nodes. Weights play no part.
#pragma once

#include "varsort/context.hpp"
#include "varsort/graph.hpp"

namespace varsort {

struct ShdOptions {
  /// What i -> j costs when the truth is j -> i: 0, 1 or 2. Any other difference costs 1.
  Index reversal_cost = 1;
};

/// Structural Hamming distance: the pairs of nodes whose connection differs. Takes any graphs.
Index shd(const Graph& truth, const Graph& estimate, const ShdOptions& options = {});

}  // namespace varsort
