#include <algorithm>

#include "runtime/errors.hpp"
#include "varsort/metrics.hpp"

namespace varsort {
namespace {

enum class Connection : std::uint8_t { none, forward, backward, both, undirected };

Connection connection(const Graph& graph, Node from, Node to) {
  const Link* forward = graph.find(from, to);
  if (forward && forward->undirected) return Connection::undirected;
  if (graph.find(to, from)) return forward ? Connection::both : Connection::backward;
  return forward ? Connection::forward : Connection::none;
}

// Calls visit(from, to, connection) once for each connected pair, never against its direction.
template <class Visit>
void for_each_pair(const Graph& graph, const Visit& visit) {
  for (Node node = 0; node < graph.n_nodes(); ++node) {
    for (const Link& child : graph.children(node)) {
      const Connection kind =
          graph.is_dag() ? Connection::forward : connection(graph, node, child.node);
      if (kind == Connection::forward || node < child.node) visit(node, child.node, kind);
    }
  }
}

}  // namespace

Index shd(const Graph& truth, const Graph& estimate, const ShdOptions& options) {
  if (truth.n_nodes() != estimate.n_nodes()) {
    internal::fail("truth has ", truth.n_nodes(), " nodes, but estimate has ", estimate.n_nodes());
  }
  if (options.reversal_cost < 0 || options.reversal_cost > 2) {
    internal::fail("reversal_cost must be 0, 1 or 2, got ", options.reversal_cost);
  }
  Index distance = 0;
  for_each_pair(estimate, [&](Node, Node, Connection) { ++distance; });
  for_each_pair(truth, [&](Node from, Node to, Connection kind) {
    const Connection estimated = connection(estimate, from, to);
    // A pair that both graphs connect was counted above.
    if (estimated != Connection::none) --distance;
    const bool is_reversed = kind == Connection::forward && estimated == Connection::backward;
    if (estimated != kind) distance += is_reversed ? options.reversal_cost : 1;
  });
  return distance;
}

}  // namespace varsort
