// Orders of the nodes that follow a graph, or nothing at all.
#pragma once

#include <vector>

#include "varsort/graph.hpp"
#include "varsort/random_dag.hpp"

namespace varsort {

/// An order with parents before children, chosen at random though not uniformly. For a CPDAG it is
/// the order of a member of the class (Dor and Tarsi 1992). In a cyclic graph, only edges that lie
/// on a cycle go against it.
std::vector<Node> random_causal_order(const Graph& graph, Seed seed = 0);

/// `count` uniformly random orders. The first few do not depend on `count`.
std::vector<std::vector<Node>> random_orders(Index n_nodes, Index count, Seed seed = 0);

}  // namespace varsort
