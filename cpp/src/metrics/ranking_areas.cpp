#include "metrics/ranking_areas.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "runtime/parallel.hpp"

namespace varsort::internal {

void add_ranking_areas(const Graph& truth, const Graph& estimate, double n_ordered_pairs,
                       Comparison& result) {
  const Index d = truth.n_nodes();
  const double n_true = product(truth.n_edges() + truth.n_undirected());
  const double n_false = n_ordered_pairs - n_true;
  if (n_true == 0) return;
  std::vector<double> hits, misses;
  for (Node node = 0; node < d; ++node) {
    for (const Link& child : estimate.children(node))
      (truth.find(node, child.node) ? hits : misses).push_back(std::abs(child.weight));
  }
  std::sort(hits.begin(), hits.end(), std::greater());
  std::sort(misses.begin(), misses.end(), std::greater());

  // Takes the true pairs that tie at one score, and the false pairs above that and at it.
  double n_found = 0, wins = 0, precisions = 0;
  const auto add_level = [&](double n_hits, double n_above, double n_tied) {
    n_found += n_hits;
    wins += n_hits * (n_false - n_above - n_tied / 2);
    precisions += n_hits * n_found / (n_found + n_above + n_tied);
  };
  auto miss = misses.begin();
  for (auto hit = hits.begin(); hit != hits.end();) {
    const auto is_below = [level = *hit](double score) { return score < level; };
    const auto tied = std::find_if(miss, misses.end(), [&](double score) { return score <= *hit; });
    const auto next = std::find_if(hit, hits.end(), is_below);
    miss = std::find_if(tied, misses.end(), is_below);
    add_level(product(next - hit), product(tied - misses.begin()), product(miss - tied));
    hit = next;
  }
  // The pairs without an edge all score 0.
  add_level(n_true - n_found, product(misses.size()), n_false - product(misses.size()));
  result.auprc = precisions / n_true;
  if (n_false > 0) result.auroc = wins / (n_true * n_false);
}

}  // namespace varsort::internal
