// Chickering (1995): the edges into a node are labelled from those into its last parent.
#include <algorithm>
#include <vector>

#include "graph/structure.hpp"
#include "varsort/metrics.hpp"

namespace varsort {

Graph cpdag(const Graph& dag, const Context& context) {
  internal::require_dag(dag, "an equivalence class", context);
  const Index d = dag.n_nodes();
  const std::vector<Node> position = internal::positions_in(dag.causal_order());
  // The sources of the compelled edges into the k-th node lie between offsets k and k + 1.
  std::vector<Node> compelled, parent_of(d, -1), compelled_into(d, -1);
  std::vector<Index> offsets{0};
  std::vector<Edge> edges;
  edges.reserve(dag.n_edges());
  for (const Node node : dag.causal_order()) {
    const Links parents = dag.parents(node);
    Node last = -1;
    for (const Link& parent : parents) {
      parent_of[parent.node] = node;
      if (last < 0 || position[parent.node] > position[last]) last = parent.node;
    }
    bool all_compelled = std::any_of(parents.begin(), parents.end(), [&](const Link& parent) {
      return parent.node != last && !dag.find(parent.node, last);
    });
    if (last >= 0) {
      for (Index i = offsets[position[last]]; !all_compelled && i < offsets[position[last] + 1];
           ++i) {
        all_compelled = parent_of[compelled[i]] != node;
        compelled_into[compelled[i]] = node;
      }
    }
    for (const Link& parent : parents) {
      const bool is_compelled = all_compelled || compelled_into[parent.node] == node;
      if (is_compelled) compelled.push_back(parent.node);
      edges.push_back({parent.node, node, 1, !is_compelled});
    }
    offsets.push_back(static_cast<Index>(compelled.size()));
  }
  return Graph(d, edges);
}

}  // namespace varsort
