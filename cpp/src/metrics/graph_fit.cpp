#include "varsort/graph_fit.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "graph/structure.hpp"
#include "moments/factorization.hpp"
#include "runtime/parallel.hpp"
#include "sortability/scores.hpp"
#include "varsort/causal_order.hpp"

namespace varsort {
namespace {

using internal::Job;
using internal::Statistics;

// On a large graph, one relabelling is already a mean over many nodes.
Index count_shuffles(Index d) { return d > 5000 ? 1 : 5; }

Graph as_dag(const Graph& graph, Seed seed) {
  if (graph.is_dag()) return graph;
  const std::vector<Node> places = internal::positions_in(random_causal_order(graph, seed));
  std::vector<Edge> edges;
  for (Node node = 0; node < graph.n_nodes(); ++node) {
    for (const Link& child : graph.children(node)) {
      if (places[node] < places[child.node]) edges.push_back({node, child.node});
    }
  }
  return Graph(graph.n_nodes(), edges);
}

Graph transposed(const Graph& graph) {
  std::vector<Edge> edges = graph.edges();
  for (Edge& edge : edges) std::swap(edge.source, edge.target);
  return Graph(graph.n_nodes(), edges);
}

double explained_by(double residual_share, Index n_parents, Index n) {
  return -std::log(residual_share * internal::fraction(n - 1, n - 1 - n_parents));
}

double explained(const Statistics& statistics, const Graph& dag, Index n, const Job& job) {
  const std::vector<double> keys = internal::cev_minus_one(statistics, dag, job);
  double total = 0;
  for (Index node = 0; node < dag.n_nodes(); ++node)
    total += explained_by(-keys[node], dag.parents(node).size(), n);
  return total;
}

}  // namespace

GraphFit graph_fit(const Moments& moments, const Graph& graph, Seed seed, const Context& context) {
  const Job job = Job(context).stage(0, 0);
  const Statistics& statistics = moments.statistics();
  const Index d = statistics.n_nodes(), n = statistics.require_n_samples("the fit of a graph");
  const Graph dag = as_dag(graph, seed);
  const bool has_rows_for_all = 5 * n >= 6 * d;
  if (has_rows_for_all) statistics.correlations(job);
  GraphFit fit;
  fit.given = explained(statistics, dag, n, job);
  fit.transposed = explained(statistics, as_dag(transposed(graph), seed), n, job);
  for (const std::vector<Node>& labels : random_orders(d, count_shuffles(d), seed))
    fit.shuffled += explained(statistics, dag.relabelled(labels), n, job) /
                    internal::product(count_shuffles(d));
  if (!has_rows_for_all) return fit;
  std::vector<Node> columns(d);
  std::iota(columns.begin(), columns.end(), 0);
  const internal::Factorization all(statistics, columns, job);
  double total = 0;
  for (Index k = 0; k < d; ++k) total += explained_by(all.residual_variance(k), k, n);
  fit.complete = total;
  return fit;
}

}  // namespace varsort
