#pragma once

#include "varsort/graph.hpp"

namespace varsort::internal {

// Counts of unordered pairs of nodes.
struct Differences {
  Index n_extra = 0;        // connected only in the estimate
  Index n_missing = 0;      // connected only in the truth
  Index n_shared = 0;       // connected in both
  Index n_misoriented = 0;  // connected in both, but differently
  Index n_reversed = 0;     // of those, by one edge each way round

  Index total() const { return n_extra + n_missing + n_misoriented; }
};

void require_same_nodes(const Graph& truth, const Graph& estimate);
Differences find_differences(const Graph& truth, const Graph& estimate);

}  // namespace varsort::internal
