#include "varsort/lagged_metrics.hpp"

#include <algorithm>

#include "graph/structure.hpp"
#include "graph/window.hpp"
#include "metrics/classes.hpp"
#include "metrics/comparison.hpp"
#include "metrics/negative_control.hpp"
#include "metrics/ranking_areas.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort {
namespace {

Graph widened(const LaggedGraph& graph, Index max_lag) {
  return graph.max_lag() == max_lag ? graph.window()
                                    : LaggedGraph(graph.n_nodes(), max_lag, graph.edges()).window();
}

// Two more parents for each lagged node compel the edges out of it, as time does.
Graph class_of_window(const Graph& window, Index d, const Context& context) {
  internal::require_dag(window, "an equivalence class", internal::naming_lags(context, d));
  const auto size = static_cast<Node>(window.n_nodes());
  std::vector<Edge> edges = window.edges();
  for (auto node = static_cast<Node>(d); node < size; ++node) {
    if (window.children(node).size() > 0)
      edges.insert(edges.end(), {{size, node}, {size + 1, node}});
  }
  edges = cpdag(Graph(size + 2, edges), context).edges();
  const auto is_added = [&](const Edge& edge) { return edge.source >= size; };
  edges.erase(std::remove_if(edges.begin(), edges.end(), is_added), edges.end());
  return Graph(size, edges);
}

Comparison compare_windows(const Graph& truth, const Graph& estimate, Index d,
                           const Context& context) {
  Comparison result = internal::count_edges(truth, estimate);
  const double n_lagged = internal::product(truth.n_nodes() - d, d);
  internal::add_ranking_areas(truth, estimate, internal::product(d, d - 1) + n_lagged, result);
  internal::add_negative_control(internal::product(d, d - 1) / 2 + n_lagged, result);
  const internal::Marked first(truth), second(estimate);
  if (first.has_class() && second.has_class()) {
    const auto class_of = [&](const Graph& graph) {
      return graph.is_dag() ? class_of_window(graph, d, context) : graph;
    };
    internal::add_class_figures(class_of(first.graph()), class_of(second.graph()), result);
  }
  return result;
}

// For each lag, its edges as a window of two steps, in which a self-lag is no loop.
std::vector<Graph> split_by_lag(const LaggedGraph& graph, Index max_lag) {
  std::vector<std::vector<LaggedEdge>> parts(max_lag + 1);
  for (const auto& [source, target, lag, weight, undirected] : graph.edges())
    parts[lag].push_back({source, target, std::min<Index>(lag, 1), weight, undirected});
  std::vector<Graph> windows;
  windows.reserve(parts.size());
  for (const auto& edges : parts)
    windows.push_back(LaggedGraph(graph.n_nodes(), 1, edges).window());
  return windows;
}

}  // namespace

LaggedComparison internal::compare_whole(const LaggedGraph& truth, const LaggedGraph& estimate,
                                         const Context& context) {
  const Index d = truth.n_nodes();
  if (estimate.n_nodes() != d)
    fail("truth has ", d, " nodes, but estimate has ", estimate.n_nodes());
  LaggedComparison result;
  const Graph first = truth.summary(), second = estimate.summary();
  result.summary = count_edges(first, second);
  add_ranking_areas(first, second, product(d, d - 1), result.summary);
  add_negative_control(product(d, d - 1) / 2, result.summary);
  if (!truth.has_lags()) result.edges = result.summary;
  if (truth.has_lags() && estimate.has_lags()) {
    const Index max_lag = std::max(truth.max_lag(), estimate.max_lag());
    result.edges = compare_windows(widened(truth, max_lag), widened(estimate, max_lag), d, context);
  }
  return result;
}

LaggedComparison compare(const LaggedGraph& truth, const LaggedGraph& estimate,
                         const Context& context) {
  LaggedComparison result = internal::compare_whole(truth, estimate, context);
  if (!truth.has_lags() || !estimate.has_lags()) return result;
  const Index max_lag = std::max(truth.max_lag(), estimate.max_lag());
  const std::vector<Graph> first = split_by_lag(truth, max_lag);
  const std::vector<Graph> second = split_by_lag(estimate, max_lag);
  for (Index lag = 0; lag <= max_lag; ++lag)
    result.by_lag.push_back(internal::count_edges(first[lag], second[lag]));
  return result;
}

LaggedGraph cpdag(const LaggedGraph& graph, const Context& context) {
  if (!graph.has_lags()) internal::fail("a summary graph has no equivalence class");
  return LaggedGraph::from_window(class_of_window(graph.window(), graph.n_nodes(), context),
                                  graph.n_nodes());
}

}  // namespace varsort
