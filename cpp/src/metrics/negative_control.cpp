// Petersen (2025): the number of true adjacencies among as many random pairs is hypergeometric.
#include "metrics/negative_control.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/parallel.hpp"

namespace varsort::internal {

void add_negative_control(double n_pairs, Comparison& result) {
  const double n_true = product(result.n_shared + result.n_missing);
  const double n_drawn = product(result.n_shared + result.n_extra);
  if (n_pairs <= 0) return;
  result.n_right_by_chance = n_true * n_drawn / n_pairs;

  // Logarithms of factorials lose every digit on a large graph, so each probability comes from its
  // neighbour's, outwards from the mode. The ratio is 0 or infinite at the ends of the support.
  const auto rise_after = [&](Index count) {
    const double k = product(count);
    return (n_true - k) * (n_drawn - k) / ((k + 1) * (n_pairs - n_true - n_drawn + k + 1));
  };
  constexpr double kNegligible = 1e-300;
  const auto mode = static_cast<Index>((n_true + 1) * (n_drawn + 1) / (n_pairs + 2));
  const auto least = static_cast<Index>(std::max(0.0, n_true + n_drawn - n_pairs));
  double below = 0, from_found = 0, weight = 1;
  for (Index count = std::max(mode, least); weight > kNegligible; ++count) {
    (count < result.n_shared ? below : from_found) += weight;
    weight *= rise_after(count);
  }
  weight = 1;
  for (Index count = mode - 1; count >= least && weight > kNegligible; --count) {
    weight /= rise_after(count);
    (count < result.n_shared ? below : from_found) += weight;
  }
  result.p_skeleton = from_found / (below + from_found);
}

}  // namespace varsort::internal
