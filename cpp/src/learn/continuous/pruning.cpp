#include "learn/continuous/pruning.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <vector>

#include "graph/reachability.hpp"

namespace varsort::internal {

void prune_to_dag(const Dense& weights, double threshold, CycleRule rule, const Graph& required,
                  ContinuousResult& result, const Job& job) {
  const Index d = weights.cols();
  result.weights = Matrix(d, weights.rows());
  std::vector<Edge> edges, kept;
  for (Node j = 0; j < weights.rows(); ++j) {
    for (const Link& parent : required.parents(j)) {
      // A weight of exactly 0, as from a constant column, would be no edge.
      const double weight = weights[j][parent.node];
      kept.push_back({parent.node, j, weight == 0 ? std::numeric_limits<float>::min() : weight});
    }
    for (Node i = 0; i < d; ++i) {
      const double weight = result.weights(i, j) = weights[j][i];
      if (i != j && weight != 0 && std::abs(weight) >= threshold && !required.find(i, j))
        edges.push_back({i, j, weight});
    }
  }
  std::vector<Edge> all = kept;
  all.insert(all.end(), edges.begin(), edges.end());
  result.graph = Graph(d, all);
  if (result.graph.is_dag()) return;

  // An edge is the weakest on some cycle exactly if stronger edges lead back.
  std::sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) {
    return std::tuple(-std::abs(a.weight), a.source, a.target) <
           std::tuple(-std::abs(b.weight), b.source, b.target);
  });
  Reachability stronger(d);
  for (const Edge& edge : kept) stronger.add(edge.source, edge.target);
  for (const Edge& edge : edges) {
    const bool is_below_a_cycle =
        rule == CycleRule::weakest_of_all && !result.dropped_edges.empty();
    const bool is_dropped = is_below_a_cycle || stronger.reaches(edge.target, edge.source);
    (is_dropped ? result.dropped_edges : kept).push_back(edge);
    stronger.add(edge.source, edge.target);
    job.poll(1);
  }
  std::reverse(result.dropped_edges.begin(), result.dropped_edges.end());
  result.graph = Graph(d, kept);
}

}  // namespace varsort::internal
