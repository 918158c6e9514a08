// What each Score sorts by: one key for each node.
#pragma once

#include <vector>

#include "moments/statistics.hpp"
#include "varsort/graph.hpp"

namespace varsort::internal {

// R^2 - 1 keeps the digits near 1, where these scores crowd.
std::vector<double> r2_minus_one(const Statistics& statistics, const Job& job);
std::vector<double> cev_minus_one(const Statistics& statistics, const Graph& graph, const Job& job);

std::vector<double> count_relatives(const Statistics& statistics, const Job& job);

}  // namespace varsort::internal
