#include "metrics/classes.hpp"

#include <vector>

#include "graph/structure.hpp"
#include "varsort/metrics.hpp"

namespace varsort::internal {

Marked::Marked(const Graph& given) : given_(given) {
  if (given.is_dag()) return;
  const bool has_marks = given.n_undirected() > 0;
  std::vector<Edge> edges = given.edges(), directed;
  for (Edge& edge : edges) {
    if (!has_marks) {
      const Link* back = given.find(edge.target, edge.source);
      edge.undirected = back && back->weight == edge.weight;
    }
    if (!edge.undirected) directed.push_back(edge);
  }
  directed_.emplace(given.n_nodes(), directed);
  if (!has_marks) marked_.emplace(given.n_nodes(), edges);
}

void Marked::require_acyclic(const char* subject, const Job& job) const {
  if (directed_) require_dag(*directed_, subject, job);
}

Graph Marked::equivalence_class(const Context& context) const {
  if (!has_class()) require_acyclic("an equivalence class", context);
  return given_.is_dag() ? cpdag(given_, context) : graph();
}

}  // namespace varsort::internal
