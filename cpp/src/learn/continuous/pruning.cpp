#include "learn/continuous/pruning.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "graph/reachability.hpp"

namespace varsort::internal {

void prune_to_dag(const Dense& weights, double threshold, CycleRule rule, ContinuousResult& result,
                  const Job& job) {
  const Index d = weights.rows();
  result.weights = Matrix(d, weights.cols());
  std::vector<Edge> edges;
  for (Node i = 0; i < d; ++i) {
    for (Node j = 0; j < weights.cols(); ++j) {
      const double weight = result.weights(i, j) = weights[i][j];
      if (weight != 0 && std::abs(weight) >= threshold) edges.push_back({i, j, weight});
    }
  }
  result.graph = Graph(d, edges);
  if (result.graph.is_dag()) return;

  // An edge is the weakest on some cycle exactly if stronger edges lead back.
  std::sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) {
    return std::tuple(-std::abs(a.weight), a.source, a.target) <
           std::tuple(-std::abs(b.weight), b.source, b.target);
  });
  Reachability stronger(d);
  std::vector<Edge> kept;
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
