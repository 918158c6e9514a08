// Sparse, weighted, immutable graphs. Everywhere, W(i, j) != 0 means i -> j: the row is the parent.
#pragma once

#include <cstdint>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/matrix.hpp"

namespace varsort {

using Node = std::int32_t;

struct Edge {
  Node source = 0;
  Node target = 0;
  double weight = 1;
  /// An edge of unknown direction, which is not the same as a pair of opposite edges.
  bool undirected = false;
};

/// Edges as the columns of a table. Without weights, each is 1; without marks, each is directed.
struct EdgeColumns {
  Index size = 0;
  const Node* sources = nullptr;
  const Node* targets = nullptr;
  const double* weights = nullptr;
  const bool* undirected = nullptr;

  Edge operator[](Index i) const {
    return {sources[i], targets[i], weights ? weights[i] : 1, undirected && undirected[i]};
  }
};

/// One end of an edge, as seen from the other.
struct Link {
  Node node;
  bool undirected;
  double weight;
};

/// A node's links, by increasing node.
struct Links {
  const Link* first;
  const Link* last;
  const Link* begin() const { return first; }
  const Link* end() const { return last; }
  Index size() const { return last - first; }
  const Link& operator[](Index i) const { return first[i]; }
};

/// May be cyclic and partly directed. Building one takes O(nodes + edges).
class Graph {
 public:
  /// Edges of weight 0 are left out, and an exact repeat counts once. Throws on a self-loop, a
  /// node out of range, a weight that is not finite, or two different entries for one edge.
  explicit Graph(Index n_nodes = 0, const std::vector<Edge>& edges = {},
                 const Context& context = {});
  /// The same, with no copy of the list.
  static Graph from_columns(Index n_nodes, const EdgeColumns& edges, const Context& context = {});
  /// From a square matrix. Entries both ways are a 2-cycle.
  static Graph from_adjacency(MatrixView adjacency, const Context& context = {});

  Index n_nodes() const { return static_cast<Index>(child_offsets_.size()) - 1; }
  /// An undirected edge counts once.
  Index n_edges() const { return static_cast<Index>(children_.size()) - n_undirected_; }
  Index n_undirected() const { return n_undirected_; }
  /// Whether every edge is directed and there is no cycle.
  bool is_dag() const { return static_cast<Index>(order_.size()) == n_nodes(); }
  /// Parents before children. Empty unless is_dag().
  const std::vector<Node>& causal_order() const { return order_; }

  /// An undirected neighbour is among both the children and the parents.
  Links children(Index node) const { return slice(children_, child_offsets_, node); }
  Links parents(Index node) const { return slice(parents_, parent_offsets_, node); }
  /// The link from source to target, or null.
  const Link* find(Index source, Index target) const;

  /// By source, then target. An undirected edge appears once, from its lower node.
  std::vector<Edge> edges() const;
  /// The d x d weights. An undirected edge has an entry both ways.
  Matrix to_matrix() const;
  /// The same graph with node i called label[i]. `label` must be a permutation.
  Graph relabelled(const std::vector<Node>& label) const;

 private:
  template <class Edges>
  void build(Index n_nodes, const Edges& edges, Index n_edges, const Context& context);

  static Links slice(const std::vector<Link>& links, const std::vector<Index>& offsets,
                     Index node) {
    return {links.data() + offsets[node], links.data() + offsets[node + 1]};
  }

  std::vector<Index> child_offsets_, parent_offsets_;
  std::vector<Link> children_, parents_;
  std::vector<Node> order_;
  Index n_undirected_ = 0;
};

}  // namespace varsort
