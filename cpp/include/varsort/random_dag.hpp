#pragma once

#include <cstdint>

#include "varsort/graph.hpp"

namespace varsort {

using Seed = std::uint64_t;

enum class GraphKind : std::uint8_t {
  er,        ///< Exactly round(k d) edges, uniform among pairs, oriented by a random order.
  sf,        ///< Barabasi-Albert: each new node points to k old ones, so hubs have many parents.
  sf_out,    ///< The reverse of sf: hubs have many children.
  chain,     ///< One path through all nodes.
  balanced,  ///< Chosen together with its weights, so only for simulate. See balanced.hpp.
  /// 2 to 5 steps of a random time series with one lag. About half of its k d edges are at lag 0.
  unrolled,
};

struct RandomDagOptions {
  double edges_per_node = 2;
  GraphKind kind = GraphKind::er;
  Seed seed = 0;
};

/// A DAG with unit weights and shuffled labels, the same on every platform. O(nodes + edges).
/// Throws if the nodes cannot hold that many edges.
Graph random_dag(Index n_nodes, const RandomDagOptions& options = {}, const Context& context = {});

}  // namespace varsort
