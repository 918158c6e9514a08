// The graph of a time series. An edge says that X_source(t - lag) -> X_target(t).
#pragma once

#include <cstdint>
#include <vector>

#include "varsort/graph.hpp"

namespace varsort {

struct LaggedEdge {
  Node source = 0;
  Node target = 0;
  Index lag = 0;
  double weight = 1;
  /// Only at lag 0.
  bool undirected = false;
};

enum class Lags : std::uint8_t { all, instant, lagged };

/// Sparse and immutable. A node may cause itself at any lag but 0.
class LaggedGraph {
 public:
  /// Throws as Graph does, and on a lag that is negative or above `max_lag`.
  explicit LaggedGraph(Index n_nodes = 0, Index max_lag = 0,
                       const std::vector<LaggedEdge>& edges = {}, const Context& context = {});
  /// From a graph as window() gives it.
  static LaggedGraph from_window(Graph window, Index n_nodes);
  /// A summary graph, whose lags are unknown. It may have self-loops. Those and its directed edges
  /// are kept at lag 1, and its undirected ones at lag 0.
  static LaggedGraph from_summary(Index n_nodes, const std::vector<Edge>& edges,
                                  const Context& context = {});

  Index n_nodes() const { return n_nodes_; }
  Index max_lag() const { return max_lag_; }
  bool has_lags() const { return has_lags_; }
  Index n_edges() const { return window_.n_edges(); }
  /// By lag, then source, then target.
  std::vector<LaggedEdge> edges() const;
  /// The edges into one step, on (max_lag + 1) d nodes. Node lag d + i is X_i(t - lag).
  const Graph& window() const { return window_; }

  /// i -> j, for i != j, if any of these lags has that edge, with the weight of most magnitude. A
  /// pair is undirected if it has no directed edge. Without has_lags(), only Lags::all is known.
  Graph summary(Lags lags = Lags::all) const;
  /// On n_steps d nodes, where node t d + i is X_i(t).
  Graph unroll(Index n_steps) const;
  /// The same graph on `n_nodes` nodes, with node i called label[i].
  LaggedGraph relabelled(const std::vector<Node>& label, Index n_nodes) const;

 private:
  Index n_nodes_, max_lag_;
  bool has_lags_ = true;
  Graph window_;
};

}  // namespace varsort
