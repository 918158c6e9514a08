#pragma once

#include "linalg/dense.hpp"
#include "runtime/job.hpp"
#include "varsort/notears.hpp"

namespace varsort::internal {

// Fills the result's weights, graph and dropped edges. Weights under the threshold go, and then
// the weakest edge on any cycle, until no cycle is left.
void prune_to_dag(const Dense& weights, double threshold, ContinuousResult& result, const Job& job);

}  // namespace varsort::internal
