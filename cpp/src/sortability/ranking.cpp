#include "sortability/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "moments/rounding.hpp"
#include "runtime/errors.hpp"
#include "runtime/random.hpp"

namespace varsort::internal {
namespace {

// Our own sums are right to about this.
constexpr double kLeastTolerance = 4e-15;

void check_tolerance(double tolerance) {
  if (!(tolerance >= 0 && tolerance < 1))
    fail("tol must be at least 0 and below 1, got ", tolerance);
}

// Sorts the nodes, and calls visit(begin, end) on each run of ties.
template <class Visit>
std::vector<Node> sort_into_ties(const Ranking& ranking, const Visit& visit) {
  const std::vector<double>& keys = ranking.keys;
  const auto d = static_cast<Index>(keys.size());
  std::vector<Node> nodes(d);
  std::iota(nodes.begin(), nodes.end(), 0);
  std::sort(nodes.begin(), nodes.end(), [&](Node a, Node b) { return keys[a] < keys[b]; });
  for (Index begin = 0, end = 1; begin < d; begin = end++) {
    while (end < d && keys[nodes[end]] <= ranking.ceiling(keys[nodes[end - 1]])) ++end;
    visit(nodes.data() + begin, nodes.data() + end);
  }
  return nodes;
}

}  // namespace

std::vector<Node> Ranking::order(Seed seed) const {
  Random random(seed, Purpose::ties);
  return sort_into_ties(*this, [&](Node* begin, Node* end) {
    // Rounding noise, which differs between machines, must not reach the shuffle.
    std::sort(begin, end);
    random.shuffle(begin, end - begin);
  });
}

std::vector<double> Ranking::centred_ranks() const {
  const auto d = static_cast<Index>(keys.size());
  std::vector<double> ranks(d);
  Index n_lower = 0;
  sort_into_ties(*this, [&](const Node* begin, const Node* end) {
    const double rank = fraction(2 * n_lower + (end - begin) - d, 2 * d);
    n_lower += end - begin;
    for (; begin != end; ++begin) ranks[*begin] = rank;
  });
  return ranks;
}

Ranking rank_scores(const std::vector<double>& scores, Index n_nodes, double tolerance,
                    const Job& job) {
  check_tolerance(tolerance);
  if (static_cast<Index>(scores.size()) != n_nodes) {
    fail("scores must have one value for each of the ", n_nodes, " nodes, got ", scores.size());
  }
  for (Index node = 0; node < n_nodes; ++node) {
    if (!std::isfinite(scores[node])) {
      fail("scores must be finite, got ", std::isnan(scores[node]) ? "NaN" : "inf", " for node ",
           job.name(node));
    }
  }
  return {scores, tolerance};
}

Ranking rank_deviations(std::vector<double> deviations, double tolerance) {
  check_tolerance(tolerance);
  // Deviations stand in for variances, which can overflow.
  return {std::move(deviations), tolerance / (1 + std::sqrt(1 - tolerance))};
}

Ranking rank_by_variance(const Statistics& statistics, double tolerance) {
  if (tolerance > 0 && statistics.is_standardized)
    return rank_deviations(std::vector<double>(statistics.n_nodes(), 1), tolerance);
  // Dividing by the deviation plus a tiny constant leaves the whole order in the last digits.
  if (tolerance <= kDefaultTolerance && are_nearly_equal(statistics.deviations))
    tolerance = std::min(tolerance, kLeastTolerance);
  return rank_deviations(statistics.deviations, tolerance);
}

}  // namespace varsort::internal
