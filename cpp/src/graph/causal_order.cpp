#include "varsort/causal_order.hpp"

#include <algorithm>
#include <utility>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "runtime/random.hpp"

namespace varsort {
namespace {

template <class Key>
void sort_stably(std::vector<Node>& order, const Key& key) {
  const std::vector<Node> places = internal::positions_in(order);
  std::sort(order.begin(), order.end(), [&](Node a, Node b) {
    return std::pair(key(a), places[a]) < std::pair(key(b), places[b]);
  });
}

// Takes a graph apart from its last node to its first.
class Peeler {
 public:
  Peeler(const Graph& graph, Seed seed)
      : graph_(graph),
        random_(seed, internal::Purpose::causal_orders),
        n_children_(graph.n_nodes()),
        is_gone_(graph.n_nodes()) {
    for (Node node = 0; node < graph.n_nodes(); ++node) {
      for (const Link& child : graph.children(node)) n_children_[node] += !child.undirected;
      if (n_children_[node] == 0) sinks_.push_back(node);
    }
  }

  Node take() {
    const Node node = sinks_.empty() ? least_blocked() : take_sink();
    is_gone_[node] = true;
    for (const Link& parent : graph_.parents(node)) {
      if (!parent.undirected && --n_children_[parent.node] == 0 && !is_gone_[parent.node])
        sinks_.push_back(parent.node);
    }
    return node;
  }

  // Moves the members of each strong component up to its last, past the ancestors in between.
  void gather_components(std::vector<Node>& order) const {
    if (components_.empty()) return;
    std::vector<std::size_t> last(order.size());
    for (std::size_t place = 0; place < order.size(); ++place)
      last[components_[order[place]]] = place;
    sort_stably(order, [&](Node node) { return last[components_[node]]; });
  }

 private:
  // Whether pointing its undirected edges at it would make a collider that the class lacks.
  bool makes_collider(Node node) const {
    for (const Link& line : graph_.parents(node)) {
      if (!line.undirected || is_gone_[line.node]) continue;
      for (const Link& other : graph_.parents(node)) {
        if (other.node == line.node || is_gone_[other.node]) continue;
        if (!graph_.find(line.node, other.node) && !graph_.find(other.node, line.node)) return true;
      }
    }
    return false;
  }

  Node take_sink() {
    // Those tried gather at the front. If none is fit, the graph is no CPDAG, and the last serves.
    const auto count = static_cast<Index>(sinks_.size());
    Index tried = 0;
    for (;; ++tried) {
      std::swap(sinks_[tried], sinks_[tried + random_.below(count - tried)]);
      if (tried + 1 == count || !makes_collider(sinks_[tried])) break;
    }
    const Node node = sinks_[tried];
    sinks_[tried] = sinks_.back();
    sinks_.pop_back();
    return node;
  }

  // In the last strong component that is left, a node with the fewest children.
  Node least_blocked() {
    if (components_.empty()) {
      components_ = internal::strong_components(graph_);
      shuffled_ = random_.permutation(graph_.n_nodes());
      sort_stably(shuffled_, [&](Node node) { return components_[node]; });
    }
    while (is_gone_[shuffled_.back()]) shuffled_.pop_back();
    Node best = shuffled_.back();
    for (auto node = shuffled_.rbegin();
         node != shuffled_.rend() && components_[*node] == components_[best]; ++node) {
      if (!is_gone_[*node] && n_children_[*node] < n_children_[best]) best = *node;
    }
    return best;
  }

  const Graph& graph_;
  internal::Random random_;
  std::vector<Index> n_children_;
  std::vector<bool> is_gone_;
  std::vector<Node> sinks_, components_, shuffled_;
};

}  // namespace

std::vector<Node> random_causal_order(const Graph& graph, Seed seed) {
  Peeler peeler(graph, seed);
  std::vector<Node> order(graph.n_nodes());
  std::generate(order.rbegin(), order.rend(), [&] { return peeler.take(); });
  peeler.gather_components(order);
  return order;
}

std::vector<std::vector<Node>> random_orders(Index n_nodes, Index count, Seed seed) {
  internal::require_graph_fits(n_nodes, 0);
  internal::require_at_least("count", count, 0);
  std::vector<std::vector<Node>> orders(count);
  for (Index i = 0; i < count; ++i)
    orders[i] = internal::Random(seed, internal::Purpose::random_orders, i).permutation(n_nodes);
  return orders;
}

}  // namespace varsort
