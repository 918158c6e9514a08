#pragma once

#include <vector>

#include "varsort/random_dag.hpp"

namespace varsort::internal {

// The edges of GraphKind::unrolled, before their labels are shuffled.
std::vector<Edge> unrolled_edges(Index n_nodes, const RandomDagOptions& options,
                                 const Context& context);

}  // namespace varsort::internal
