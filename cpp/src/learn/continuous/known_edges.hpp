// What a user rules out or in.
#pragma once

#include <vector>

#include "linalg/dense.hpp"
#include "runtime/job.hpp"
#include "varsort/graph.hpp"

namespace varsort::internal {

// Sets the entries of these edges, in a matrix that goes by target. Throws, naming the `argument`,
// for a node that it lacks.
void mark_edges(const char* argument, const std::vector<Edge>& edges, double value, Dense& matrix);

// The required edges, on as many nodes as `l1_factors` has columns. Throws unless they form a DAG,
// and none is held at zero.
Graph required_dag(const std::vector<Edge>& edges, const Dense& l1_factors, const Job& job);

}  // namespace varsort::internal
