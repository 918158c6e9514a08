#include "varsort/random_dag.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "runtime/random.hpp"
#include "simulate/series.hpp"

namespace varsort {
namespace {

using internal::fail;
using internal::Job;
using internal::Random;

constexpr Index kPollEvery = 1 << 16;

// Takes each pair with the chance that leaves exactly n_edges at the end.
std::vector<Edge> select_pairs(Index d, Index n_edges, Random& random, const Job& job) {
  std::vector<Edge> edges;
  edges.reserve(n_edges);
  Index n_pairs = d * (d - 1) / 2;
  for (Node source = 0; source < d; ++source) {
    for (Node target = source + 1; target < d; ++target) {
      if (random.below(n_pairs--) < n_edges - static_cast<Index>(edges.size())) {
        edges.push_back({source, target});
      }
    }
    job.poll(0);
  }
  return edges;
}

// Draws pairs until n_edges differ, remembering them in an open-addressed table.
std::vector<Edge> draw_pairs(Index d, Index n_edges, Random& random, const Job& job) {
  std::size_t n_slots = 2;
  while (n_slots < 2 * static_cast<std::size_t>(n_edges)) n_slots *= 2;
  std::vector<std::uint64_t> table(n_slots);
  std::vector<Edge> edges;
  edges.reserve(n_edges);
  for (Index n_drawn = 1; static_cast<Index>(edges.size()) < n_edges; ++n_drawn) {
    if (n_drawn % kPollEvery == 0) job.poll(0);
    const Index one = random.below(d), other = random.below(d);
    if (one == other) continue;
    const Index source = std::min(one, other), target = std::max(one, other);
    const auto key = static_cast<std::uint64_t>(source * d + target);
    std::size_t slot = internal::mix(key) & (n_slots - 1);
    while (table[slot] != 0 && table[slot] != key) slot = (slot + 1) & (n_slots - 1);
    if (std::exchange(table[slot], key) == 0) {
      edges.push_back({static_cast<Node>(source), static_cast<Node>(target)});
    }
  }
  return edges;
}

std::vector<Edge> erdos_renyi(Index d, double edges_per_node, Random& random, const Job& job) {
  const double wanted = std::round(edges_per_node * static_cast<double>(d));
  const Index n_pairs = d * (d - 1) / 2;
  if (wanted > static_cast<double>(n_pairs)) {
    fail("edges_per_node=", edges_per_node, " asks for ", wanted, " edges, but a DAG on ", d,
         " nodes has at most ", n_pairs);
  }
  internal::require_graph_fits(d, wanted);
  const auto n_edges = static_cast<Index>(wanted);
  return 8 * wanted > static_cast<double>(n_pairs) ? select_pairs(d, n_edges, random, job)
                                                   : draw_pairs(d, n_edges, random, job);
}

// An old node is chosen in proportion to one plus the number of edges that point to it.
std::vector<Edge> barabasi_albert(Index d, double edges_per_node, Random& random, const Job& job) {
  if (edges_per_node != std::floor(edges_per_node) || edges_per_node >= static_cast<double>(d)) {
    fail("a scale-free graph needs a whole number below n_nodes=", d, " as edges_per_node, got ",
         edges_per_node);
  }
  internal::require_graph_fits(d, edges_per_node * static_cast<double>(d));
  const auto k = static_cast<Index>(edges_per_node);
  std::vector<Edge> edges;
  std::vector<Node> tickets, chosen_by(d, -1);
  for (Node node = 0; node < d; ++node) {
    const auto n_tickets = static_cast<Index>(tickets.size());
    for (Node n_chosen = 0; n_chosen < std::min<Index>(k, node);) {
      const Node old = node <= k ? n_chosen : tickets[random.below(n_tickets)];
      if (std::exchange(chosen_by[old], node) == node) continue;
      edges.push_back({node, old});
      tickets.push_back(old);
      ++n_chosen;
      if (edges.size() % kPollEvery == 0) job.poll(0);
    }
    tickets.push_back(node);
  }
  return edges;
}

std::vector<Edge> chain(Index d, double edges_per_node) {
  if (edges_per_node != 1 && edges_per_node != RandomDagOptions{}.edges_per_node) {
    fail("a chain would ignore edges_per_node=", edges_per_node,
         "; leave it out, or choose the kind 'er', 'sf' or 'sf-out'");
  }
  internal::require_graph_fits(d, static_cast<double>(d));
  std::vector<Edge> edges;
  for (Node node = 1; node < d; ++node) edges.push_back({node - 1, node});
  return edges;
}

}  // namespace

Graph random_dag(Index n_nodes, const RandomDagOptions& options, const Context& context) {
  internal::require_at_least("n_nodes", n_nodes, 1);
  internal::require_at_least("edges_per_node", options.edges_per_node, 0);
  internal::require_graph_fits(n_nodes, 0);
  if (options.kind == GraphKind::balanced)
    fail("a balanced graph is chosen together with its weights; use balanced_model or simulate");
  Random random(options.seed, internal::Purpose::graph);
  std::vector<Edge> edges;
  if (options.kind == GraphKind::er) {
    edges = erdos_renyi(n_nodes, options.edges_per_node, random, context);
  } else if (options.kind == GraphKind::chain) {
    edges = chain(n_nodes, options.edges_per_node);
  } else if (options.kind == GraphKind::unrolled) {
    edges = internal::unrolled_edges(n_nodes, options, context);
  } else {
    edges = barabasi_albert(n_nodes, options.edges_per_node, random, context);
  }
  const std::vector<Node> label =
      Random(options.seed, internal::Purpose::labels).permutation(n_nodes);
  for (Edge& edge : edges) {
    edge = {label[edge.source], label[edge.target]};
    if (options.kind == GraphKind::sf_out) std::swap(edge.source, edge.target);
  }
  return Graph(n_nodes, edges, context);
}

}  // namespace varsort
