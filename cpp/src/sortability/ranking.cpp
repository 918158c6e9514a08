#include "sortability/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/errors.hpp"
#include "runtime/random.hpp"

namespace varsort::internal {
namespace {

// Variances this close together come from standardized data, perhaps rounded or in float32.
constexpr double kStandardizedSpread = 1e-3;

void check_tolerance(double tolerance) {
  if (!(tolerance >= 0 && tolerance < 1))
    fail("tol must be at least 0 and below 1, got ", tolerance);
}

}  // namespace

std::vector<Node> Ranking::order(Seed seed) const {
  const auto d = static_cast<Index>(keys.size());
  std::vector<Node> nodes(d);
  std::iota(nodes.begin(), nodes.end(), 0);
  std::sort(nodes.begin(), nodes.end(), [&](Node a, Node b) { return keys[a] < keys[b]; });
  Random random(seed, Purpose::ties);
  for (Index begin = 0, end = 1; begin < d; begin = end++) {
    while (end < d && keys[nodes[end]] <= ceiling(keys[nodes[end - 1]])) ++end;
    // Rounding noise, which differs between machines, must not reach the shuffle.
    std::sort(nodes.begin() + begin, nodes.begin() + end);
    random.shuffle(&nodes[begin], end - begin);
  }
  return nodes;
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

bool count_as_standardized(const std::vector<double>& deviations) {
  const auto [least, most] = std::minmax_element(deviations.begin(), deviations.end());
  return *most <= *least * std::sqrt(1 + kStandardizedSpread);
}

Ranking rank_by_variance(std::vector<double> deviations, double tolerance) {
  check_tolerance(tolerance);
  if (tolerance > 0 && count_as_standardized(deviations)) deviations.assign(deviations.size(), 1);
  // Deviations stand in for variances, which can overflow.
  return {std::move(deviations), tolerance / (1 + std::sqrt(1 - tolerance))};
}

}  // namespace varsort::internal
