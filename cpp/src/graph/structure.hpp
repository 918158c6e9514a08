#pragma once

#include <vector>

#include "runtime/job.hpp"
#include "varsort/graph.hpp"

namespace varsort::internal {

// Throws if a graph of this size passes the limit on nodes or cannot fit in memory.
void require_graph_fits(Index n_nodes, double n_edges);

// These throw "<subject> needs ...", naming an undirected edge or one cycle.
void require_directed(const Graph& graph, const char* subject, const Job& job);
void require_dag(const Graph& graph, const char* subject, const Job& job);

// Gives two nodes the same number exactly when each reaches the other. No edge leads to a lower
// number.
std::vector<Node> strong_components(const Graph& graph);

// The position of each node in `order`.
std::vector<Node> positions_in(const std::vector<Node>& order);

}  // namespace varsort::internal
