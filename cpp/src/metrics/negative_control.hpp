#pragma once

#include "varsort/metrics.hpp"

namespace varsort::internal {

// Sets n_right_by_chance and p_skeleton from the counts. `n_pairs` pairs could be connected.
void add_negative_control(double n_pairs, Comparison& result);

}  // namespace varsort::internal
