#pragma once

#include "varsort/metrics.hpp"

namespace varsort::internal {

// Fills in auroc and auprc, in O(edges log edges).
void add_ranking_areas(const Graph& truth, const Graph& estimate, double n_ordered_pairs,
                       Comparison& result);

}  // namespace varsort::internal
