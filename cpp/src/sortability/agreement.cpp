#include "sortability/agreement.hpp"

#include <algorithm>
#include <vector>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "sortability/items.hpp"

namespace varsort::internal {
namespace {

struct Level {
  double key, ceiling;
};

// A Fenwick tree: how many of the ranks added so far lie below a given one.
class RankCounts {
 public:
  explicit RankCounts(Index size) : counts_(size + 1) {}
  void add(Index rank, Node change) {
    for (++rank; rank < static_cast<Index>(counts_.size()); rank += rank & -rank)
      counts_[rank] += change;
  }
  Index below(Index rank) const {
    Index count = 0;
    for (; rank > 0; rank -= rank & -rank) count += counts_[rank];
    return count;
  }

 private:
  std::vector<Node> counts_;
};

using Neighbours = Links (Graph::*)(Index) const;

bool has_at_most_one(const Graph& graph, Neighbours neighbours) {
  for (Index node = 0; node < graph.n_nodes(); ++node) {
    if ((graph.*neighbours)(node).size() > 1) return false;
  }
  return true;
}

// In a forest, such as a chain, each pair has one path, and the pairs that end at a node are the
// nodes on its way to the root. Counting them by rank takes O(d log d) in place of O(d depth).
Tally tally_forest(const std::vector<Level>& levels, const Graph& graph, Neighbours inward,
                   Neighbours outward) {
  const Index d = graph.n_nodes();
  std::vector<std::pair<double, Node>> sorted(d);
  for (Node node = 0; node < d; ++node) sorted[node] = {levels[node].key, node};
  std::sort(sorted.begin(), sorted.end());
  struct Place {
    Node rank, n_lower, n_not_higher;
  };
  std::vector<Place> places(d);
  for (Node rank = 0, n_lower = 0, n_not_higher = 0; rank < d; ++rank) {
    const Level level = levels[sorted[rank].second];
    while (n_lower < d && levels[sorted[n_lower].second].ceiling < level.key) ++n_lower;
    while (n_not_higher < d && sorted[n_not_higher].first <= level.ceiling) ++n_not_higher;
    places[sorted[rank].second] = {rank, n_lower, n_not_higher};
  }

  Index balance = 0, total = 0;
  RankCounts on_path(d);
  std::vector<Node> path, pending;
  for (Node node = 0; node < d; ++node) {
    if ((graph.*inward)(node).size() == 0) pending.push_back(node);
  }
  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    const Links back = (graph.*inward)(node);
    for (; !path.empty() && (back.size() == 0 || path.back() != back[0].node); path.pop_back()) {
      on_path.add(places[path.back()].rank, -1);
    }
    const auto depth = static_cast<Index>(path.size());
    balance +=
        on_path.below(places[node].n_lower) - (depth - on_path.below(places[node].n_not_higher));
    total += depth;
    path.push_back(node);
    on_path.add(places[node].rank, 1);
    for (const Link& next : (graph.*outward)(node)) pending.push_back(next.node);
  }
  return {product(inward == &Graph::parents ? balance : -balance), product(total)};
}

Tally tally_items(const std::vector<Level>& levels, const Graph& graph, Measure measure,
                  const Job& job) {
  struct alignas(64) Part : Tally {};
  std::vector<Part> parts(most_item_parts(graph));
  for_each_item(graph, measure, 1, job, [&](Index part, const Items& items) {
    const Level cause = levels[items.cause];
    Tally tally;
    for (Index i = 0; i < items.size; ++i) {
      const Level effect = levels[items.effects[i]];
      const double weight = items.weights ? items.weights[i] : 1;
      tally.balance += weight * (int{effect.key > cause.ceiling} - int{cause.key > effect.ceiling});
      tally.total += weight;
    }
    parts[part].balance += tally.balance;
    parts[part].total += tally.total;
  });
  Tally all;
  for (const Tally& part : parts) {
    all.balance += part.balance;
    all.total += part.total;
  }
  return all;
}

}  // namespace

double Tally::share() const {
  if (total == 0)
    fail(
        "sortability by ancestors is undefined here: every edge lies on a cycle; use "
        "measure='edges', or for a time series lags='instant'");
  return (total + balance) / (2 * total);
}

void require_items(const Graph& graph, Measure measure, const Job& job) {
  if (graph.n_edges() == 0) fail("sortability is undefined for a graph without edges");
  require_directed(graph, "sortability", job);
  if (measure == Measure::path_lengths || measure == Measure::all_paths) {
    require_dag(graph, "counting paths (unlike the measures 'edges' and 'ancestors')", job);
  }
}

double agreement(const Ranking& ranking, const Graph& graph, Measure measure, const Job& job) {
  std::vector<Level> levels;
  levels.reserve(ranking.keys.size());
  for (const double key : ranking.keys) levels.push_back({key, ranking.ceiling(key)});
  if (measure != Measure::edges && graph.is_dag()) {
    if (has_at_most_one(graph, &Graph::parents))
      return tally_forest(levels, graph, &Graph::parents, &Graph::children).share();
    if (has_at_most_one(graph, &Graph::children))
      return tally_forest(levels, graph, &Graph::children, &Graph::parents).share();
  }
  return tally_items(levels, graph, measure, job).share();
}

}  // namespace varsort::internal
