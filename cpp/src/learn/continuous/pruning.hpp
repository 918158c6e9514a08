#pragma once

#include <cstdint>

#include "linalg/dense.hpp"
#include "runtime/job.hpp"
#include "varsort/notears.hpp"

namespace varsort::internal {

// How the cycles that outlast the threshold are broken.
enum class CycleRule : std::uint8_t {
  weakest_on_a_cycle,  // Drop the weakest edge on any cycle, until none is left.
  weakest_of_all,      // Drop the weakest edge, on a cycle or not, until none is left.
};

// Fills the result's weights, graph and dropped edges, from weights that go by target. The edges of
// the DAG `required` always stay.
void prune_to_dag(const Dense& weights, double threshold, CycleRule rule, const Graph& required,
                  ContinuousResult& result, const Job& job);

}  // namespace varsort::internal
