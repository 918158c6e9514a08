// The parts of `compare`.
#pragma once

#include "varsort/lagged_metrics.hpp"
#include "varsort/metrics.hpp"

namespace varsort::internal {

// The counts, the SHD, and the precision, recall and F1 of edges and of the skeleton.
Comparison count_edges(const Graph& truth, const Graph& estimate);
// From the two equivalence classes.
void add_class_figures(const Graph& truth, const Graph& estimate, Comparison& result);

// All but `by_lag`.
LaggedComparison compare_whole(const LaggedGraph& truth, const LaggedGraph& estimate,
                               const Context& context);

}  // namespace varsort::internal
