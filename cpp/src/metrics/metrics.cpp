#include "varsort/metrics.hpp"

#include "metrics/differences.hpp"
#include "metrics/ranking_areas.hpp"
#include "runtime/errors.hpp"
#include "runtime/job.hpp"

namespace varsort {
namespace {

// The graph with each pair of equal opposite edges as one undirected edge, which is how a matrix
// holds a CPDAG. Empty if other cycles remain.
std::optional<Graph> with_two_cycles_undirected(const Graph& graph) {
  std::vector<Edge> edges = graph.edges(), directed;
  for (Edge& edge : edges) {
    const Link* back = graph.find(edge.target, edge.source);
    edge.undirected = back && back->weight == edge.weight;
    if (!edge.undirected) directed.push_back(edge);
  }
  if (!Graph(graph.n_nodes(), directed).is_dag()) return std::nullopt;
  return Graph(graph.n_nodes(), edges);
}

bool has_class(const Graph& graph) {
  return graph.is_dag() || graph.n_undirected() > 0 || with_two_cycles_undirected(graph);
}

Graph class_of(const Graph& graph, const Context& context) {
  if (graph.n_undirected() > 0) return graph;
  std::optional<Graph> marked = graph.is_dag() ? std::nullopt : with_two_cycles_undirected(graph);
  return marked ? std::move(*marked) : cpdag(graph, context);
}

std::optional<double> ratio(Index part, Index whole) {
  return whole > 0 ? std::optional(internal::fraction(part, whole)) : std::nullopt;
}

}  // namespace

Index shd(const Graph& truth, const Graph& estimate, const ShdOptions& options,
          const Context& context) {
  if (options.reversal_cost < 0 || options.reversal_cost > 2) {
    internal::fail("reversal_cost must be 0, 1 or 2, got ", options.reversal_cost);
  }
  const internal::Differences found =
      options.cpdag
          ? internal::find_differences(class_of(truth, context), class_of(estimate, context))
          : internal::find_differences(truth, estimate);
  return found.total() + (options.reversal_cost - 1) * found.n_reversed;
}

Comparison compare(const Graph& truth, const Graph& estimate, const Context& context) {
  const internal::Differences found = internal::find_differences(truth, estimate);
  Comparison result;
  result.shd = found.total();
  result.n_extra = found.n_extra;
  result.n_missing = found.n_missing;
  result.n_misoriented = found.n_misoriented;
  result.n_true_edges = truth.n_edges();
  result.n_estimated_edges = estimate.n_edges();
  result.skeleton_precision = ratio(found.n_shared, found.n_shared + found.n_extra);
  result.skeleton_recall = ratio(found.n_shared, found.n_shared + found.n_missing);
  result.skeleton_f1 =
      ratio(2 * found.n_shared, 2 * found.n_shared + found.n_extra + found.n_missing);
  if (has_class(truth) && has_class(estimate)) {
    const internal::Differences of_classes =
        internal::find_differences(class_of(truth, context), class_of(estimate, context));
    const Index n_right = of_classes.n_shared - of_classes.n_misoriented;
    const Index n_true = of_classes.n_shared + of_classes.n_missing;
    const Index n_estimated = of_classes.n_shared + of_classes.n_extra;
    result.shd_cpdag = of_classes.total();
    result.precision_cpdag = ratio(n_right, n_estimated);
    result.recall_cpdag = ratio(n_right, n_true);
    result.f1_cpdag = ratio(2 * n_right, n_true + n_estimated);
  }
  if (truth.is_dag() && estimate.is_dag()) result.sid = sid(truth, estimate, context);
  internal::add_ranking_areas(truth, estimate, result);
  if (truth.n_undirected() + estimate.n_undirected() == 0) {
    Index n_correct = 0;
    for (const Edge& edge : truth.edges())
      n_correct += estimate.find(edge.source, edge.target) != nullptr;
    result.precision = ratio(n_correct, estimate.n_edges());
    result.recall = ratio(n_correct, truth.n_edges());
    result.f1 = ratio(2 * n_correct, truth.n_edges() + estimate.n_edges());
  }
  return result;
}

}  // namespace varsort
