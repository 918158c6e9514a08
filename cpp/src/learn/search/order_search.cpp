#include "varsort/order_search.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <functional>
#include <numeric>

#include "graph/structure.hpp"
#include "learn/search/families.hpp"
#include "linalg/elimination.hpp"
#include "moments/factorization.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace varsort {
namespace {

using internal::Families;
using internal::Family;
using internal::FamilyId;
using internal::Job;
using internal::Statistics;

constexpr Index kRestartsPerRound = 4, kRandomParents = 6;
// Equivalent graphs differ in BIC by rounding alone, which stays far below this.
constexpr double kLeastGain = 1e-3;

struct Solution {
  std::vector<Node> order;
  std::vector<std::vector<Node>> parents;
  double bic = 0;
  bool is_finished = false;
};

// Slides each node through the order, and leaves it where the BIC is least.
class Search {
 public:
  Search(const Statistics& statistics, double penalty, const Job& job)
      : families_(statistics, penalty, job), ids_(statistics.n_nodes()) {}

  // Starts from this order, and from those of these parents that precede their child.
  Solution run(const Solution& start, const std::function<bool()>& is_time_up) {
    order_ = start.order;
    places_ = internal::positions_in(order_);
    for (const Node node : order_) {
      std::vector<Node> kept = start.parents[node];
      const auto is_later = [&](Node parent) { return places_[parent] > places_[node]; };
      kept.erase(std::remove_if(kept.begin(), kept.end(), is_later), kept.end());
      ids_[node] = families_.find(node, kept);
    }
    for (const Node node : order_) {
      if (is_time_up()) return solution(false);
      ids_[node] = settled(ids_[node], places_[node]);
      make_room();
    }
    for (bool has_gained = true; has_gained;) {
      has_gained = false;
      for (const Node node : std::vector<Node>(order_)) {
        if (is_time_up()) return solution(false);
        has_gained |= reinsert(node);
        make_room();
      }
    }
    return solution(true);
  }

  Index most_parents() const { return families_.most_parents(); }

  Graph weighted(const Solution& solution, const std::vector<double>& deviations) {
    std::vector<Edge> edges;
    for (const Node node : solution.order) {
      const std::vector<Node>& parents = solution.parents[node];
      const std::vector<double> weights = families_.coefficients(families_.find(node, parents));
      for (std::size_t i = 0; i < parents.size(); ++i)
        edges.push_back(
            {parents[i], node, weights[i] * (deviations[node] / deviations[parents[i]])});
    }
    return Graph(static_cast<Index>(deviations.size()), edges);
  }

 private:
  struct Change {
    Node node;
    FamilyId id;
  };
  struct Move {
    double change = 0;
    Index place = 0;
    FamilyId id = 0;
    std::size_t n_changes = 0;
  };

  // Drops and adds parents, from the nodes placed before `end`, while that lowers the score.
  FamilyId settled(FamilyId id, Index end) {
    while (true) {
      const Family& family = families_[id];
      Node chosen = family.weakest;
      float most = 0;
      const internal::Helper* helpers = families_.helpers(family);
      for (Index i = 0; i < family.n_helpers; ++i) {
        const float gain = places_[helpers[i].node] < end ? helpers[i].gain : 0;
        chosen = gain > most ? helpers[i].node : chosen;
        most = std::max(most, gain);
      }
      if (chosen < 0) return id;
      const double before = family.score;
      const FamilyId next = families_.toggled(id, chosen);
      if (families_[next].score >= before) return id;  // Only where rounding has misled.
      id = next;
    }
  }

  // The best place on one side. A family that does not involve the other node stays as it is.
  Move slide(Node node, Index step, std::vector<Change>& changes) {
    const Node home = places_[node];
    const auto d = static_cast<Node>(order_.size());
    // The nodes that it passes see it first in the order, or last.
    places_[node] = step < 0 ? -1 : d;
    changes.clear();
    Move best{0, home, ids_[node], 0};
    FamilyId own = ids_[node];
    double change = 0;
    const auto replace = [&](FamilyId id, Node toggled, Index end) {
      const FamilyId next = settled(families_.toggled(id, toggled), end);
      change += families_[next].score - families_[id].score;
      return next;
    };
    for (Index place = home + step; place >= 0 && place < d; place += step) {
      const Node other = order_[place];
      // A settled family has its parents before it and its helpers after it.
      const bool moves_other = families_.involves(ids_[other], node) &&
                               families_.has_parent(ids_[other], node) == (step > 0);
      const bool moves_own =
          families_.involves(own, other) && families_.has_parent(own, other) == (step < 0);
      if (moves_other) changes.push_back({other, replace(ids_[other], node, place)});
      if (moves_own) own = replace(own, other, step < 0 ? place : place + 1);
      if (change < best.change + (best.change < -kLeastGain ? -kLeastGain : kLeastGain))
        best = {change, place, own, changes.size()};
    }
    places_[node] = home;
    return best;
  }

  bool reinsert(Node node) {
    const Move left = slide(node, -1, left_changes_), right = slide(node, 1, right_changes_);
    const Index home = places_[node];
    const bool is_tie = std::abs(left.change - right.change) < kLeastGain;
    const bool goes_left =
        is_tie ? home - left.place > right.place - home : left.change < right.change;
    const Move& move = goes_left ? left : right;
    const std::vector<Change>& changes = goes_left ? left_changes_ : right_changes_;
    for (std::size_t i = 0; i < move.n_changes; ++i) ids_[changes[i].node] = changes[i].id;
    ids_[node] = move.id;
    const Index step = goes_left ? -1 : 1;
    for (Index place = home; place != move.place; place += step) {
      order_[place] = order_[place + step];
      places_[order_[place]] = static_cast<Node>(place);
    }
    order_[move.place] = node;
    places_[node] = static_cast<Node>(move.place);
    return move.change < -kLeastGain;
  }

  void make_room() {
    if (!families_.is_full()) return;
    const Solution kept = solution(false);
    families_.clear();
    for (const Node node : order_) ids_[node] = families_.find(node, kept.parents[node]);
  }

  Solution solution(bool is_finished) const {
    Solution found{order_, {}, 0, is_finished};
    for (const FamilyId id : ids_) {
      const Family& family = families_[id];
      found.parents.emplace_back(families_.parents(family),
                                 families_.parents(family) + family.n_parents);
      found.bic += family.score;
    }
    return found;
  }

  Families families_;
  std::vector<Node> order_, places_;
  std::vector<FamilyId> ids_;
  std::vector<Change> left_changes_, right_changes_;
};

// Of the most correlated pair, the node that is the more correlated with the rest.
Node first_node(const internal::Dense& correlations, Seed seed) {
  const Index d = correlations.rows();
  Node one = 0, other = 0;
  double most = -1;
  for (Node i = 0; i < d; ++i) {
    for (Node j = 0; j < i; ++j) {
      if (std::abs(correlations[i][j]) <= most) continue;
      most = std::abs(correlations[i][j]);
      one = i;
      other = j;
    }
  }
  const auto total = [&](Node node) {
    return std::inner_product(correlations[node], correlations[node] + d, correlations[node], 0.0);
  };
  const double lead = total(one) - total(other);
  const bool is_one =
      std::abs(lead) < 1e-9 ? internal::Random(seed, internal::Purpose::ties).coin() : lead > 0;
  return is_one ? one : other;
}

// After the first node, always the one with the least residual variance.
std::vector<Node> first_order(const internal::Dense& correlations, Seed seed,
                              const std::function<bool()>& is_time_up, const Job& job) {
  struct TimeUp : std::exception {};
  std::vector<Node> order, left(correlations.rows());
  std::iota(left.begin(), left.end(), 0);
  const auto choose = [&](const std::vector<double>& diagonal) {
    if (is_time_up()) throw TimeUp();
    const auto is_less = [&](Node a, Node b) { return diagonal[a] < diagonal[b]; };
    const auto next = order.empty() ? left.begin() + first_node(correlations, seed)
                                    : std::min_element(left.begin(), left.end(), is_less);
    order.push_back(*next);
    left.erase(next);
    return order.back();
  };
  try {
    internal::eliminate(correlations, choose, job);
  } catch (const TimeUp&) {
    order.insert(order.end(), left.begin(), left.end());
  }
  return order;
}

// Parents that help only together never join one at a time. So some of the swapped nodes start with
// a few random ones, of which the search drops those that are idle.
Solution shaken(Solution solution, Index most_parents, Seed seed, Index restart) {
  const auto d = static_cast<Index>(solution.order.size());
  internal::Random random(seed, internal::Purpose::restarts, restart);
  for (Index swap = 0; swap < std::lround(std::log(internal::product(d))); ++swap) {
    const Index one = random.below(d), other = random.below(d);
    std::swap(solution.order[one], solution.order[other]);
    const Index later = std::max(one, other);
    std::vector<Node>& parents = solution.parents[solution.order[later]];
    for (Index i = random.below(2) * kRandomParents; i > 0 && later > 0; --i) {
      const Node parent = solution.order[random.below(later)];
      const auto place = std::lower_bound(parents.begin(), parents.end(), parent);
      const bool is_new = place == parents.end() || *place != parent;
      if (is_new && static_cast<Index>(parents.size()) < most_parents)
        parents.insert(place, parent);
    }
  }
  return solution;
}

void check(const Statistics& statistics, const OrderSearchOptions& options, const Job& job) {
  internal::require_at_least("restarts", options.restarts, 0);
  if (!(options.penalty > 0 && std::isfinite(options.penalty)))
    internal::fail("penalty must be positive and finite, got ", options.penalty);
  if (options.time_limit && !(*options.time_limit > 0))
    internal::fail("time_limit must be positive, got ", *options.time_limit);
  const Index n = statistics.require_n_samples("a search by BIC");
  if (n < 3) internal::fail("regression needs at least 3 rows, got ", n);
  statistics.require_variation(job);
}

}  // namespace

OrderSearchResult order_search(const Moments& moments, const OrderSearchOptions& options,
                               const Context& context) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  const auto is_time_up = [&] {
    return options.time_limit &&
           std::chrono::duration<double>(Clock::now() - start).count() > *options.time_limit;
  };
  const Job job(context);
  const Statistics& statistics = moments.statistics();
  const Index d = statistics.n_nodes();
  check(statistics, options, job);
  const double share = 1 / (1 + internal::product(options.restarts));
  const Job first = job.stage(0, share);
  const std::vector<Node> order = first_order(statistics.correlations(first.stage(0, 0.2)),
                                              options.seed, is_time_up, first.stage(0.2, 0.3));

  // Each of a round's restarts has its own store of families, and keeps it for the next round.
  std::vector<Search> searches;
  for (Index i = 0; i < std::clamp<Index>(options.restarts, 1, kRestartsPerRound); ++i)
    searches.emplace_back(statistics, options.penalty, job);
  Solution best = searches[0].run({order, std::vector<std::vector<Node>>(d)}, [&] {
    first.poll(0.3);
    return is_time_up();
  });
  OrderSearchResult result;
  result.converged = best.is_finished;
  for (Index done = 0; done < options.restarts && !is_time_up(); done += kRestartsPerRound) {
    std::vector<Solution> found(std::min(kRestartsPerRound, options.restarts - done));
    const auto count = static_cast<Index>(found.size());
    const Job round =
        job.stage(share * internal::product(done + 1), share * internal::product(done + count + 1));
    internal::run_workers(
        round, count, 200 * internal::product(count, d, d), [&](internal::Tasks& tasks) {
          for (Index i = 0; tasks.next(i);) {
            found[i] = searches[i].run(
                shaken(best, searches[i].most_parents(), options.seed, done + i), [&] {
                  tasks.checkpoint();
                  return is_time_up();
                });
          }
        });
    for (Solution& solution : found) {
      result.n_restarts += solution.is_finished;
      if (solution.bic < best.bic - kLeastGain) best = std::move(solution);
    }
  }
  result.graph = searches[0].weighted(best, statistics.deviations);
  result.order = std::move(best.order);
  result.bic = best.bic;
  return result;
}

}  // namespace varsort
