#include "varsort/graph.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "runtime/job.hpp"
#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"

namespace varsort {
namespace {

using internal::fail;
using internal::Job;

// A counting sort. `for_each(emit)` calls emit(node, link) for every link, the same way twice.
template <class ForEach>
void group_by_node(Index n_nodes, const ForEach& for_each, const Job& job,
                   std::vector<Index>& offsets, std::vector<Link>& links) {
  offsets.assign(n_nodes + 2, 0);
  for_each([&](Index node, const Link&) { ++offsets[node + 2]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  links.resize(offsets.back());
  job.poll(0);
  for_each([&](Index node, const Link& link) { links[offsets[node + 1]++] = link; });
  offsets.pop_back();
  job.poll(0);
}

void check_edge(const Edge& edge, Index n_nodes, const Job& job) {
  for (const Node node : {edge.source, edge.target}) {
    if (node < 0 || node >= n_nodes) {
      fail("the edge ", edge.source, " -> ", edge.target, " names node ", node,
           ", but the graph has ", n_nodes, " nodes, counted from 0");
    }
  }
  if (!std::isfinite(edge.weight)) {
    fail("the graph has the weight ", std::isnan(edge.weight) ? "NaN" : "inf", " on ",
         job.name(edge.source), " -> ", job.name(edge.target), "; weights must be finite");
  }
  if (edge.source == edge.target && edge.weight != 0) {
    fail("the graph has a self-loop at node ", job.name(edge.source), ", of weight ", edge.weight);
  }
}

std::vector<Node> sort_topologically(const Graph& graph) {
  const Index d = graph.n_nodes();
  std::vector<Node> order(d + 1), waiting(d);
  Index n_ready = 0;
  for (Node node = 0; node < d; ++node) {
    waiting[node] = static_cast<Node>(graph.parents(node).size());
    order[n_ready] = node;
    n_ready += waiting[node] == 0;
  }
  for (Index next = 0; next < n_ready; ++next) {
    for (const Link& child : graph.children(order[next])) {
      order[n_ready] = child.node;
      n_ready += --waiting[child.node] == 0;
    }
  }
  order.resize(n_ready == d ? d : 0);
  return order;
}

}  // namespace

template <class Edges>
void Graph::build(Index n_nodes, const Edges& edges, Index n_edges, const Context& context) {
  const Job job(context);
  internal::require_graph_fits(n_nodes, static_cast<double>(n_edges));
  bool is_by_source = true;
  for (Index i = 0; i < n_edges; ++i) {
    check_edge(edges[i], n_nodes, job);
    is_by_source &= i == 0 || edges[i - 1].source <= edges[i].source;
  }

  const auto given = [&](const auto& emit) {
    for (Index i = 0; i < n_edges; ++i) {
      const Edge edge = edges[i];
      if (edge.weight == 0) continue;
      emit(edge.target, Link{edge.source, edge.undirected, edge.weight});
      if (edge.undirected) emit(edge.source, Link{edge.target, true, edge.weight});
    }
  };
  group_by_node(n_nodes, given, job, parent_offsets_, parents_);

  // Each regrouping leaves the links sorted, which brings repeats together.
  const auto by_target = [&](const auto& emit) {
    for (Node node = 0; node < n_nodes; ++node) {
      for (const Link& up : parents(node)) emit(up.node, Link{node, up.undirected, up.weight});
    }
  };
  group_by_node(n_nodes, by_target, job, child_offsets_, children_);
  Index n_kept = 0;
  for (Index node = 0; node < n_nodes; ++node) {
    const Links links = children(node);
    child_offsets_[node] = n_kept;
    for (const Link& link : links) {
      const Link* last = n_kept > child_offsets_[node] ? &children_[n_kept - 1] : nullptr;
      if (!last || last->node != link.node) {
        n_undirected_ += link.undirected && node < link.node;
        children_[n_kept++] = link;
      } else if (last->weight != link.weight || last->undirected != link.undirected) {
        fail("the edge ", job.name(node), " -> ", job.name(link.node),
             " is given twice, with different weights or marks");
      }
    }
  }
  child_offsets_[n_nodes] = n_kept;
  children_.resize(n_kept);

  const auto by_source = [&](const auto& emit) {
    for (Node node = 0; node < n_nodes; ++node) {
      for (const Link& down : children(node))
        emit(down.node, Link{node, down.undirected, down.weight});
    }
  };
  // Edges that came by source, each once, have left the parents sorted already.
  const bool are_parents_sorted =
      n_undirected_ == 0 && parents_.size() == children_.size() && is_by_source;
  if (!are_parents_sorted) group_by_node(n_nodes, by_source, job, parent_offsets_, parents_);
  order_ = sort_topologically(*this);
}

Graph::Graph(Index n_nodes, const std::vector<Edge>& edges, const Context& context) {
  build(n_nodes, edges, static_cast<Index>(edges.size()), context);
}

Graph Graph::from_columns(Index n_nodes, const EdgeColumns& edges, const Context& context) {
  Graph graph;
  graph.build(n_nodes, edges, edges.size, context);
  return graph;
}

Graph Graph::from_adjacency(MatrixView adjacency, const Context& context) {
  const Index d = adjacency.rows();
  if (adjacency.cols() != d) {
    fail("an adjacency matrix must be square, got shape (", d, ", ", adjacency.cols(), ")");
  }
  const bool by_rows = std::abs(adjacency.col_stride()) <= std::abs(adjacency.row_stride());
  const Index outer_stride = by_rows ? adjacency.row_stride() : adjacency.col_stride();
  const Index inner_stride = by_rows ? adjacency.col_stride() : adjacency.row_stride();
  std::vector<Edge> edges;
  adjacency.visit([&](const auto* first) {
    constexpr Node kRun = 32;
    for (Node outer = 0; outer < d; ++outer) {
      const auto* line = first + outer * outer_stride;
      for (Index begin = 0; begin < d; begin += kRun) {
        // Most runs are empty, and this test of one is vectorised.
        if (inner_stride == 1 && begin + kRun <= d) {
          Index n_entries = 0;
#pragma GCC unroll 1
          for (Index i = 0; i < kRun; ++i) n_entries += line[begin + i] != 0;
          if (n_entries == 0) continue;
        }
        for (auto inner = static_cast<Node>(begin); inner < std::min(d, begin + kRun); ++inner) {
          const double weight = line[inner * inner_stride];
          if (weight != 0)
            edges.push_back({by_rows ? outer : inner, by_rows ? inner : outer, weight});
        }
      }
      if (outer % 64 == 63) Job(context).poll(internal::fraction(outer, d));
    }
  });
  return Graph(d, edges, context);
}

const Link* Graph::find(Index source, Index target) const {
  const Links links = children(source);
  const Link* link =
      std::lower_bound(links.begin(), links.end(), target,
                       [](const Link& left, Index node) { return left.node < node; });
  return link != links.end() && link->node == target ? link : nullptr;
}

std::vector<Edge> Graph::edges() const {
  std::vector<Edge> edges;
  edges.reserve(n_edges());
  for (Node node = 0; node < n_nodes(); ++node) {
    for (const Link& child : children(node)) {
      if (!child.undirected || node < child.node) {
        edges.push_back({node, child.node, child.weight, child.undirected});
      }
    }
  }
  return edges;
}

Matrix Graph::to_matrix() const {
  Matrix weights(n_nodes(), n_nodes());
  for (Index node = 0; node < n_nodes(); ++node) {
    std::fill_n(weights.col(node), n_nodes(), 0.0);
    for (const Link& parent : parents(node)) weights(parent.node, node) = parent.weight;
  }
  return weights;
}

Graph Graph::relabelled(const std::vector<Node>& label) const {
  std::vector<bool> taken(n_nodes());
  bool is_permutation = label.size() == taken.size();
  for (const Node node : label) {
    is_permutation = is_permutation && node >= 0 && node < n_nodes() && !taken[node];
    if (!is_permutation) break;
    taken[node] = true;
  }
  if (!is_permutation) fail("label must hold each of the ", n_nodes(), " nodes once");
  std::vector<Edge> moved = edges();
  for (Edge& edge : moved) {
    edge.source = label[edge.source];
    edge.target = label[edge.target];
  }
  return Graph(n_nodes(), moved);
}

}  // namespace varsort
