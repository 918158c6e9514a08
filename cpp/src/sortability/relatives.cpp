#include <algorithm>
#include <cmath>

#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "sortability/scores.hpp"

namespace varsort::internal {

// The arcsine of a correlation has a density in proportion to cos^(n - 3).
double critical_correlation(Index n, double level) {
  const auto density = [n](double angle) {
    const double half = std::sin(angle / 2);
    return n == 3 ? 1 : std::exp(product(n - 3) * std::log1p(-std::min(1.0, 2 * half * half)));
  };
  // Five-point Gauss-Legendre rules, on panels about one standard deviation wide.
  const auto mass = [&](double from, double to, int n_panels) {
    const double half = (to - from) / (2 * n_panels);
    double total = 0;
    for (int panel = 0; panel < n_panels; ++panel) {
      const double middle = from + (2 * panel + 1) * half;
      const auto pair = [&](double node) {
        return density(middle - node * half) + density(middle + node * half);
      };
      total += 0.5688888888888889 * density(middle) +
               0.4786286704993665 * pair(0.5384693101056831) +
               0.2369268850561891 * pair(0.906179845938664);
    }
    return total * half;
  };
  // The mass is concave, so Newton's method rises to the root from below.
  double angle = 0;
  double missing =
      (1 - level) * mass(0, std::min(std::acos(0.0), 8 / std::sqrt(product(n - 2))), 8);
  // A lower level lies further out, where the steps are short.
  const int n_steps = level < kScoreLevel ? 24 : 8;
  for (int step = 0; step < n_steps; ++step) {
    const double next = angle + missing / density(angle);
    missing -= mass(angle, next, 1);
    angle = next;
  }
  return std::sin(angle);
}

std::vector<double> count_relatives(const Statistics& statistics, const Job& job) {
  statistics.require_variation(job);
  const Index d = statistics.n_nodes(), n = statistics.require_n_samples("counting relatives");
  if (n < 3) fail("counting relatives needs at least 3 rows, got ", n);
  const double critical = critical_correlation(n, kScoreLevel);
  const Dense& correlations = statistics.correlations(job);
  std::vector<double> counts(d);
  for (Index i = 0; i < d; ++i) {
    counts[i] =
        static_cast<double>(std::count_if(correlations[i], correlations[i] + d, [=](double value) {
          return std::abs(value) > critical;
        }));
  }
  return counts;
}

}  // namespace varsort::internal
