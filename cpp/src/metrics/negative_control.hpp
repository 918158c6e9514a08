#pragma once

#include "metrics/differences.hpp"
#include "varsort/metrics.hpp"

namespace varsort::internal {

// Sets n_right_by_chance and p_skeleton.
void add_negative_control(const Differences& found, Index n_nodes, Comparison& result);

}  // namespace varsort::internal
