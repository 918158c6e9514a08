#include "metrics/differences.hpp"
#include "runtime/errors.hpp"

namespace varsort::internal {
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

void require_same_nodes(const Graph& truth, const Graph& estimate) {
  if (truth.n_nodes() != estimate.n_nodes()) {
    fail("truth has ", truth.n_nodes(), " nodes, but estimate has ", estimate.n_nodes());
  }
}

Differences find_differences(const Graph& truth, const Graph& estimate) {
  require_same_nodes(truth, estimate);
  Differences found;
  for_each_pair(estimate, [&](Node, Node, Connection) { ++found.n_extra; });
  for_each_pair(truth, [&](Node from, Node to, Connection kind) {
    const Connection estimated = connection(estimate, from, to);
    if (estimated == Connection::none) {
      ++found.n_missing;
      return;
    }
    --found.n_extra;
    ++found.n_shared;
    found.n_misoriented += estimated != kind;
    found.n_reversed += kind == Connection::forward && estimated == Connection::backward;
  });
  return found;
}

}  // namespace varsort::internal
