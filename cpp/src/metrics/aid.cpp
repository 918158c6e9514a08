// Henckel, Wuertzen and Weichwald (2024): adjusting for Z is wrong for (i, j) exactly if a walk
// from i to j, which never returns to i, is non-causal and open, or is causal and passes through Z.
// Here 64 treatments share one search, each in its own bit.
#include <algorithm>
#include <atomic>
#include <bitset>
#include <cstdint>
#include <vector>

#include "graph/structure.hpp"
#include "metrics/differences.hpp"
#include "runtime/parallel.hpp"
#include "varsort/metrics.hpp"

namespace varsort {
namespace {

using Bits = std::uint64_t;
constexpr Index kBatch = 64;

struct Walks {
  Bits open = 0;     // causal, and through no adjusted node
  Bits blocked = 0;  // causal, through an adjusted node
  Bits down = 0;     // non-causal and open, arriving from a parent
  Bits up = 0;       // non-causal and open, arriving from a child
};

class Search {
 public:
  Search(const Graph& truth, const Graph& estimate)
      : truth_(truth), estimate_(estimate), states_(truth.n_nodes()) {}

  Index count_mistakes(const Node* treatments, Index count, const internal::Tasks& tasks) {
    for (Index i = 0; i < count; ++i) {
      touch(treatments[i]).own = Bits{1} << i;
      for (const Link& parent : estimate_.parents(treatments[i]))
        touch(parent.node).adjusted |= Bits{1} << i;
    }
    for (Index i = 0; i < count; ++i) spread(treatments[i], {Bits{1} << i, 0, 0, 0}, Bits{1} << i);
    while (!pending_.empty()) {
      wave_.swap(pending_);
      for (const Node node : wave_) {
        State& state = states_[node];
        state.is_pending = false;
        const auto [open, blocked, down, up] = state.walks;
        const Bits adjusted = state.adjusted;
        // An adjusted node stops a walk, unless the walk collides there and turns back up.
        spread(node, {open & ~adjusted, blocked | (open & adjusted), (down | up) & ~adjusted, 0},
               (up & ~adjusted) | ((open | down) & adjusted));
      }
      wave_.clear();
      tasks.checkpoint();
    }
    Index n_mistakes = 0;
    for (const Node node : touched_) {
      const auto [open, blocked, down, up] = states_[node].walks;
      const Bits adjusted = states_[node].adjusted;
      // The estimate claims no effect on its own parents, which is wrong for a descendant.
      n_mistakes += static_cast<Index>(
          std::bitset<kBatch>(blocked | (open & adjusted) | ((down | up) & ~adjusted)).count());
      states_[node] = {};
    }
    touched_.clear();
    return n_mistakes;
  }

 private:
  struct alignas(64) State {
    Walks walks;
    Bits adjusted = 0, own = 0;
    bool is_touched = false, is_pending = false;
  };

  State& touch(Node node) {
    State& state = states_[node];
    if (!state.is_touched) touched_.push_back(node);
    state.is_touched = true;
    return state;
  }

  void arrive(Node node, const Walks& arriving) {
    State& state = states_[node];
    Bits news = 0;
    for (Bits Walks::* kind : {&Walks::open, &Walks::blocked, &Walks::down, &Walks::up}) {
      const Bits added = arriving.*kind & ~(state.walks.*kind | state.own);
      state.walks.*kind |= added;
      news |= added;
    }
    if (news == 0 || state.is_pending) return;
    touch(node).is_pending = true;
    pending_.push_back(node);
  }

  void spread(Node node, const Walks& to_children, Bits to_parents) {
    if ((to_children.open | to_children.blocked | to_children.down) != 0) {
      for (const Link& child : truth_.children(node)) arrive(child.node, to_children);
    }
    if (to_parents != 0) {
      for (const Link& parent : truth_.parents(node)) arrive(parent.node, {0, 0, 0, to_parents});
    }
  }

  const Graph& truth_;
  const Graph& estimate_;
  std::vector<State> states_;
  std::vector<Node> touched_, pending_, wave_;
};

}  // namespace

Index sid(const Graph& truth, const Graph& estimate, const Context& context) {
  internal::require_same_nodes(truth, estimate);
  internal::require_dag(truth, "as its truth, SID", context);
  internal::require_dag(estimate, "as its estimate, SID", context);
  // A node's true parents are always a valid adjustment.
  std::vector<Node> treatments;
  for (const Node node : truth.causal_order()) {
    const Links one = truth.parents(node), other = estimate.parents(node);
    const auto same = [](const Link& a, const Link& b) { return a.node == b.node; };
    if (!std::equal(one.begin(), one.end(), other.begin(), other.end(), same))
      treatments.push_back(node);
  }
  const auto count = static_cast<Index>(treatments.size());
  const Index n_batches = internal::divide_up(count, kBatch);
  std::atomic<Index> total{0};
  const double cost = 10 * internal::product(n_batches, truth.n_nodes() + truth.n_edges());
  internal::run_workers(context, n_batches, cost, [&](internal::Tasks& tasks) {
    Search search(truth, estimate);
    for (Index batch = 0; tasks.next(batch);) {
      total += search.count_mistakes(&treatments[batch * kBatch],
                                     std::min(kBatch, count - batch * kBatch), tasks);
    }
  });
  return total;
}

}  // namespace varsort
