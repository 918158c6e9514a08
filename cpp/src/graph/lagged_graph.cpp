#include "varsort/lagged_graph.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "graph/structure.hpp"
#include "graph/window.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort {

using internal::fail;

Context internal::naming_lags(const Context& context, Index d) {
  Context lagged = context;
  lagged.name = [&context, d](Index node) {
    return concatenate(Job(context).name(node % d), " at lag ", node / d);
  };
  return lagged;
}

namespace {

// Of `n_steps` copies of the nodes.
Index count_nodes(Index n_nodes, Index n_steps, double n_edges) {
  internal::require_at_least("n_nodes", n_nodes, 0);
  if (internal::product(n_nodes, n_steps) > 2e9)
    fail(n_steps, " steps of ", n_nodes, " nodes are more than a graph can hold");
  internal::require_graph_fits(n_nodes * n_steps, n_edges);
  return n_nodes * n_steps;
}

}  // namespace

LaggedGraph::LaggedGraph(Index n_nodes, Index max_lag, const std::vector<LaggedEdge>& edges,
                         const Context& context)
    : n_nodes_(n_nodes), max_lag_(max_lag) {
  internal::require_at_least("max_lag", max_lag, 0);
  const Index size = count_nodes(n_nodes, max_lag + 1, internal::product(edges.size()));
  std::vector<Edge> placed;
  placed.reserve(edges.size());
  for (const auto& [source, target, lag, weight, undirected] : edges) {
    if (std::min(source, target) < 0 || std::max(source, target) >= n_nodes)
      fail("the edge ", source, " -> ", target, " is not among the ", n_nodes, " nodes");
    if (lag < 0 || lag > max_lag) fail("a lag must be from 0 to ", max_lag, ", got ", lag);
    if (undirected && lag > 0) fail("an edge at lag ", lag, " cannot be undirected");
    placed.push_back({static_cast<Node>(lag * n_nodes + source), target, weight, undirected});
  }
  window_ = Graph(size, placed, internal::naming_lags(context, n_nodes));
}

LaggedGraph LaggedGraph::from_window(Graph window, Index n_nodes) {
  if (n_nodes < 1 || window.n_nodes() < n_nodes || window.n_nodes() % n_nodes != 0)
    fail("a window of ", window.n_nodes(), " nodes does not hold whole steps of ", n_nodes);
  for (Index node = n_nodes; node < window.n_nodes(); ++node) {
    if (window.parents(node).size() > 0) fail("a window's edges must lead into its first step");
  }
  LaggedGraph graph;
  graph.n_nodes_ = n_nodes;
  graph.max_lag_ = window.n_nodes() / n_nodes - 1;
  graph.window_ = std::move(window);
  return graph;
}

LaggedGraph LaggedGraph::from_summary(Index n_nodes, const std::vector<Edge>& edges,
                                      const Context& context) {
  std::vector<LaggedEdge> placed;
  placed.reserve(edges.size());
  for (const auto& [source, target, weight, undirected] : edges) {
    const bool is_line = undirected && source != target;
    placed.push_back({source, target, is_line ? 0 : 1, weight, is_line});
  }
  LaggedGraph graph(n_nodes, 1, placed, context);
  graph.has_lags_ = false;
  return graph;
}

std::vector<LaggedEdge> LaggedGraph::edges() const {
  std::vector<LaggedEdge> found;
  found.reserve(n_edges());
  for (const auto& [source, target, weight, undirected] : window_.edges()) {
    found.push_back(
        {static_cast<Node>(source % n_nodes_), target, source / n_nodes_, weight, undirected});
  }
  return found;
}

Graph LaggedGraph::summary(Lags lags) const {
  if (lags != Lags::all && !has_lags_)
    fail("this is a summary graph, which does not say at which lags its edges are");
  std::vector<Edge> directed, lines;
  for (const auto& [source, target, lag, weight, undirected] : edges()) {
    if (source != target && lags != (lag == 0 ? Lags::lagged : Lags::instant))
      (undirected ? lines : directed).push_back({source, target, weight, undirected});
  }
  std::sort(directed.begin(), directed.end(), [](const Edge& a, const Edge& b) {
    return std::tuple(a.source, a.target, -std::abs(a.weight), -a.weight) <
           std::tuple(b.source, b.target, -std::abs(b.weight), -b.weight);
  });
  const auto same = [](const Edge& a, const Edge& b) {
    return a.source == b.source && a.target == b.target;
  };
  directed.erase(std::unique(directed.begin(), directed.end(), same), directed.end());
  Graph known(n_nodes_, directed);
  if (lines.empty()) return known;
  for (const Edge& line : lines) {
    if (!known.find(line.source, line.target) && !known.find(line.target, line.source))
      directed.push_back(line);
  }
  return Graph(n_nodes_, directed);
}

Graph LaggedGraph::unroll(Index n_steps) const {
  if (!has_lags_) fail("a summary graph cannot be unrolled, since it does not give its lags");
  internal::require_at_least("n_steps", n_steps, 1);
  const Index size = count_nodes(n_nodes_, n_steps, internal::product(n_steps, n_edges()));
  std::vector<Edge> unrolled;
  for (const auto& [source, target, lag, weight, undirected] : edges()) {
    for (Index step = lag; step < n_steps; ++step) {
      unrolled.push_back({static_cast<Node>((step - lag) * n_nodes_ + source),
                          static_cast<Node>(step * n_nodes_ + target), weight, undirected});
    }
  }
  return Graph(size, unrolled);
}

LaggedGraph LaggedGraph::relabelled(const std::vector<Node>& label, Index n_nodes) const {
  if (static_cast<Index>(label.size()) != n_nodes_)
    fail("there are ", label.size(), " labels for ", n_nodes_, " nodes");
  std::vector<LaggedEdge> moved = edges();
  for (LaggedEdge& edge : moved) {
    edge.source = label[edge.source];
    edge.target = label[edge.target];
  }
  LaggedGraph graph(n_nodes, max_lag_, moved);
  graph.has_lags_ = has_lags_;
  return graph;
}

}  // namespace varsort
