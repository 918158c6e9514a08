// Henckel, Wuertzen and Weichwald (2024): adjusting for Z is wrong for (t, y) exactly if a walk
// from t to y, which never returns to t, is non-causal and open, or is causal and passes through Z.
// Here many such questions share one search, each in its own bit, or lane.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/frontier.hpp"
#include "runtime/parallel.hpp"
#include "runtime/simd.hpp"
#include "varsort/graph.hpp"

namespace varsort::internal {

// A DAG or a CPDAG, with an order in which few edges lead backwards.
struct OrderedGraph {
  explicit OrderedGraph(const Graph& given);

  const Graph& graph;
  std::vector<Node> order, place;
};

struct Question {
  Node treatment;
  // Only the optimal adjustment set depends on it.
  Node outcome;
};

// Each lane has a bit in one of `kWords` words.
template <int kWords>
class AdjustmentSearch {
 public:
  static constexpr Index kWidth = 64L * kWords;
  static constexpr Index kBytesPerNode = 96L * kWords;

  AdjustmentSearch(const OrderedGraph& truth, const OrderedGraph& estimate, const Tasks& tasks)
      : truth_(truth),
        estimate_(estimate),
        tasks_(tasks),
        states_(truth.order.size()),
        is_touched_(truth.order.size()),
        falling_(truth.graph.n_nodes()),
        rising_(truth.graph.n_nodes()) {}

  // The next three count the mistakes over all the outcomes of up to kWidth treatments.
  Index by_parents(const Question* questions, Index count) {
    start(questions, count);
    for (Index lane = 0; lane < count; ++lane) {
      const Node treatment = questions[lane].treatment;
      for (const Link& parent : estimate_.graph.parents(treatment)) {
        if (!parent.undirected) touch(parent.node).adjusted |= states_[treatment].own;
      }
    }
    find_unclear();
    walk();
    return finish([](Node, const State& state) { return mistakes(state, ~state.adjusted); });
  }

  Index by_ancestors(const Question* questions, Index count) {
    start(questions, count);
    find_ancestors();
    reach_down(estimate_, &State::claimed, Edges::all, Edges::all);
    find_unclear();
    walk();
    return finish([](Node, const State& state) { return mistakes(state, state.claimed); });
  }

  // Leaves out the pairs for which it depends on the adjustment set, and lists those.
  Index without_adjusting(const Question* questions, Index count, std::vector<Question>& open) {
    start(questions, count);
    reach_down(estimate_, &State::claimed, Edges::all, Edges::all);
    reach_down(truth_, &State::open, Edges::all, Edges::all);
    find_unclear();
    return finish([&](Node node, const State& state) {
      const Bits left = state.claimed & ~(state.unclear | state.truly_unclear);
      for (int word = 0; word < kWords; ++word) {
        for (std::uint64_t bits = left[word]; bits != 0; bits &= bits - 1)
          open.push_back({questions[64 * word + __builtin_ctzll(bits)].treatment, node});
      }
      return mistakes(state, state.claimed);
    });
  }

  // The number of these pairs, up to kWidth, whose optimal adjustment set is not valid.
  Index by_optimal_sets(const Question* questions, Index count) {
    start(questions, count);
    reach_down(estimate_, &State::claimed, Edges::directed, Edges::directed);
    for (Index lane = 0; lane < count; ++lane) {
      const Node outcome = questions[lane].outcome;
      touch(outcome).outcome[lane / 64] |= std::uint64_t{1} << lane % 64;
      states_[outcome].mediating |= states_[outcome].outcome & states_[outcome].claimed;
      rising_.add(from_end(estimate_, outcome));
    }
    for (Index place = 0; rising_.take_lowest(place);) {
      const Node node = node_from_end(estimate_, place);
      const Bits mediating = states_[node].mediating;
      for (const Link& parent : estimate_.graph.parents(node)) {
        if (parent.undirected) continue;
        State& state = touch(parent.node);
        state.adjusted |= mediating & ~(state.claimed | state.own);
        if (gains(state.mediating, mediating & state.claimed))
          rising_.add(from_end(estimate_, parent.node));
      }
    }
    walk();
    return finish([](Node, const State& state) { return state.outcome & invalid(state); });
  }

 private:
  using Bits = Vector<std::uint64_t, 8 * kWords>;
  enum class Edges : std::uint8_t { all, directed, undirected };

  // For each fact about a node, the lanes in which it holds.
  struct State {
    Bits own{}, adjusted{};
    // In the truth, a walk arrives that is: causal and through no adjusted node; causal and
    // through one; any other that is open; open, and free to go on to the parents.
    Bits open{}, blocked{}, confounded{}, rising{};
    // In the estimate, the treatment may affect it.
    Bits claimed{};
    // It is not amenable: a possibly directed path to it starts with an undirected edge.
    Bits unclear{}, truly_unclear{};
    // In the estimate, it is the outcome, or is on a directed path from the treatment to that.
    Bits outcome{}, mediating{};
  };

  static bool any(Bits bits) {
    std::uint64_t folded = 0;
    for (int word = 0; word < kWords; ++word) folded |= bits[word];
    return folded != 0;
  }

  // Adds the lanes, and tells whether any is new.
  static bool gains(Bits& known, Bits arriving) {
    const Bits added = arriving & ~known;
    known |= added;
    return any(added);
  }

  static bool is_among(const Link& link, Edges edges) {
    return edges == Edges::all || link.undirected == (edges == Edges::undirected);
  }

  static Index from_end(const OrderedGraph& in, Node node) {
    return in.graph.n_nodes() - 1 - in.place[node];
  }
  static Node node_from_end(const OrderedGraph& in, Index place) {
    return in.order[in.graph.n_nodes() - 1 - place];
  }

  static Bits invalid(const State& state) {
    return state.blocked | state.confounded | state.adjusted;
  }

  static Bits mistakes(const State& state, Bits claimed) {
    const Bits affected = state.open | state.blocked | state.truly_unclear;
    const Bits misjudged =
        (state.unclear ^ state.truly_unclear) | (invalid(state) & ~state.truly_unclear);
    return (affected & ~claimed) | (misjudged & claimed);
  }

  State& touch(Node node) {
    if (!is_touched_[node]) touched_.push_back(node);
    is_touched_[node] = true;
    return states_[node];
  }

  void start(const Question* questions, Index count) {
    for (Index lane = 0; lane < count; ++lane)
      touch(questions[lane].treatment).own[lane / 64] |= std::uint64_t{1} << lane % 64;
    n_treatments_ = touched_.size();
  }

  template <class Wrong>
  Index finish(const Wrong& wrong) {
    Index total = 0;
    for (const Node node : touched_) {
      const Bits bits = wrong(node, states_[node]);
      for (int word = 0; word < kWords; ++word) total += __builtin_popcountll(bits[word]);
      states_[node] = {};
      is_touched_[node] = false;
    }
    touched_.clear();
    return total;
  }

  // Marks what the treatments reach by one of the `first` edges, and then by any `later` ones.
  void reach_down(const OrderedGraph& in, Bits State::* mark, Edges first, Edges later) {
    const auto spread = [&](Node node, Bits bits, Edges edges) {
      for (const Link& child : in.graph.children(node)) {
        State& state = states_[child.node];
        if (!is_among(child, edges) || !gains(state.*mark, bits & ~state.own)) continue;
        touch(child.node);
        falling_.add(in.place[child.node]);
      }
    };
    for (std::size_t i = 0; i < n_treatments_; ++i)
      spread(touched_[i], states_[touched_[i]].own, first);
    for (Index place = 0; falling_.take_lowest(place);)
      spread(in.order[place], states_[in.order[place]].*mark, later);
  }

  void find_ancestors() {
    for (std::size_t i = 0; i < n_treatments_; ++i) rising_.add(from_end(estimate_, touched_[i]));
    for (Index place = 0; rising_.take_lowest(place);) {
      const Node node = node_from_end(estimate_, place);
      const Bits bits = states_[node].own | states_[node].adjusted;
      for (const Link& parent : estimate_.graph.parents(node)) {
        if (!parent.undirected && gains(touch(parent.node).adjusted, bits))
          rising_.add(from_end(estimate_, parent.node));
      }
    }
  }

  void find_unclear() {
    if (estimate_.graph.n_undirected() > 0)
      reach_down(estimate_, &State::unclear, Edges::undirected, Edges::all);
    if (truth_.graph.n_undirected() > 0)
      reach_down(truth_, &State::truly_unclear, Edges::undirected, Edges::all);
  }

  void arrive_from_above(const Link& link, Bits open, Bits blocked, Bits confounded) {
    State& state = states_[link.node];
    const Bits free = ~state.own;
    // Two arrows that meet at an adjusted node let a walk turn back up.
    const Bits turning =
        link.undirected ? Bits{} : (open | confounded) & state.adjusted & ~state.rising;
    const Bits added =
        (open & ~state.open) | (blocked & ~state.blocked) | (confounded & ~state.confounded);
    if (!any((added & free) | turning)) return;
    touch(link.node);
    state.open |= open & free;
    state.blocked |= blocked & free;
    state.confounded |= confounded & free;
    falling_.add(truth_.place[link.node]);
    if (gains(state.rising, turning)) rising_.add(from_end(truth_, link.node));
  }

  void go_up(Node node, Bits bits) {
    for (const Link& parent : truth_.graph.parents(node)) {
      State& state = states_[parent.node];
      const Bits arriving = bits & ~state.own;
      const Bits passing = arriving & ~(state.adjusted | state.rising);
      if (parent.undirected || !any((arriving & ~state.confounded) | passing)) continue;
      touch(parent.node).confounded |= arriving;
      falling_.add(truth_.place[parent.node]);
      if (gains(state.rising, passing)) rising_.add(from_end(truth_, parent.node));
    }
  }

  // Sweeps up and down the truth in turn, until no walk gets further.
  void walk() {
    for (std::size_t i = 0; i < n_treatments_; ++i) {
      const Bits own = states_[touched_[i]].own;
      // What a walk that starts undirected reaches is unclear anyway, until that walk turns.
      for (const Link& child : truth_.graph.children(touched_[i]))
        arrive_from_above(child, child.undirected ? Bits{} : own, Bits{},
                          child.undirected ? own : Bits{});
      go_up(touched_[i], own);
    }
    for (bool has_moved = true; has_moved; tasks_.checkpoint()) {
      has_moved = false;
      for (Index place = 0; rising_.take_lowest(place);) {
        const Node node = node_from_end(truth_, place);
        go_up(node, states_[node].rising);
      }
      for (Index place = 0; falling_.take_lowest(place); has_moved = true) {
        const State& state = states_[truth_.order[place]];
        const Bits open = state.open & ~state.adjusted;
        const Bits blocked = state.blocked | (state.open & state.adjusted);
        const Bits confounded = state.confounded & ~state.adjusted;
        for (const Link& child : truth_.graph.children(truth_.order[place]))
          arrive_from_above(child, open, blocked, confounded);
      }
    }
  }

  const OrderedGraph& truth_;
  const OrderedGraph& estimate_;
  const Tasks& tasks_;
  std::vector<State> states_;
  std::vector<char> is_touched_;
  // It starts with the treatments, each once.
  std::vector<Node> touched_;
  std::size_t n_treatments_ = 0;
  Frontier falling_, rising_;
};

}  // namespace varsort::internal
