#include "graph/structure.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "runtime/errors.hpp"
#include "runtime/memory.hpp"

namespace varsort::internal {
namespace {

// The nodes of one cycle, in order. The graph must have one.
std::vector<Node> find_cycle(const Graph& graph) {
  const std::vector<Node> component = strong_components(graph);
  const auto next_on_cycle = [&](Node node) {
    for (const Link& child : graph.children(node)) {
      if (component[child.node] == component[node]) return child.node;
    }
    return Node{-1};
  };
  Node node = 0;
  while (next_on_cycle(node) < 0) ++node;
  std::vector<Node> walk;
  std::vector<bool> seen(graph.n_nodes());
  for (; !seen[node]; node = next_on_cycle(node)) {
    seen[node] = true;
    walk.push_back(node);
  }
  return {std::find(walk.begin(), walk.end(), node), walk.end()};
}

}  // namespace

void require_graph_fits(Index n_nodes, double n_edges) {
  constexpr Index kMostNodes = std::numeric_limits<Node>::max() - 2;
  require_at_least("n_nodes", n_nodes, 0);
  if (n_nodes > kMostNodes) fail("n_nodes must be at most ", kMostNodes, ", got ", n_nodes);
  require_memory(32 * static_cast<double>(n_nodes) + 64 * n_edges, "the graph");
}

void require_directed(const Graph& graph, const char* subject, const Job& job) {
  if (graph.n_undirected() == 0) return;
  for (const Edge& edge : graph.edges()) {
    if (edge.undirected) {
      fail(subject, " needs directed edges, but ", job.name(edge.source), " -- ",
           job.name(edge.target), " is undirected");
    }
  }
}

void require_dag(const Graph& graph, const char* subject, const Job& job) {
  if (graph.is_dag()) return;
  require_directed(graph, subject, job);
  constexpr std::size_t kMostShown = 30;
  const std::vector<Node> cycle = find_cycle(graph);
  std::string path;
  for (std::size_t i = 0; i < std::min(cycle.size(), kMostShown); ++i)
    path += job.name(cycle[i]) + " -> ";
  if (cycle.size() > kMostShown) path += "... -> ";
  fail(subject, " needs a DAG, but the graph has the cycle ", path, job.name(cycle[0]));
}

// Kosaraju's two searches, without recursion.
std::vector<Node> strong_components(const Graph& graph) {
  const Index d = graph.n_nodes();
  std::vector<Node> finished;
  finished.reserve(d);
  std::vector<bool> seen(d);
  std::vector<std::pair<Node, Index>> path;
  for (Node root = 0; root < d; ++root) {
    if (!seen[root]) path.emplace_back(root, 0);
    while (!path.empty()) {
      const auto [node, n_tried] = path.back();
      seen[node] = true;
      if (n_tried == graph.children(node).size()) {
        finished.push_back(node);
        path.pop_back();
      } else {
        ++path.back().second;
        const Node child = graph.children(node)[n_tried].node;
        if (!seen[child]) path.emplace_back(child, 0);
      }
    }
  }

  std::vector<Node> component(d, -1), pending;
  Node n_components = 0;
  for (auto root = finished.rbegin(); root != finished.rend(); ++root) {
    if (component[*root] >= 0) continue;
    component[*root] = n_components;
    for (pending.assign(1, *root); !pending.empty();) {
      const Node node = pending.back();
      pending.pop_back();
      for (const Link& parent : graph.parents(node)) {
        if (component[parent.node] >= 0) continue;
        component[parent.node] = n_components;
        pending.push_back(parent.node);
      }
    }
    ++n_components;
  }
  return component;
}

std::vector<Node> positions_in(const std::vector<Node>& order) {
  std::vector<Node> position(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) position[order[i]] = static_cast<Node>(i);
  return position;
}

}  // namespace varsort::internal
