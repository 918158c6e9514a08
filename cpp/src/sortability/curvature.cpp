#include <algorithm>

#include "linalg/linalg.hpp"
#include "runtime/parallel.hpp"
#include "sortability/scores.hpp"

namespace varsort::internal {

// A non-linear effect correlates with its cause's square, and the cause less with the effect's.
std::vector<double> curvatures(const Statistics& statistics, const Job& job) {
  const StandardizedData& data = statistics.require_data("curvature");
  statistics.require_variation(job);
  const Index n = data.values.rows(), d = data.values.cols();
  const Index chunk = std::min<Index>(n, 256);
  // Row i holds the sums of (column i squared - 1) times each column.
  auto products = Dense::zeros(d, d, "the score 'curvature'");
  auto plain = Dense::zeros(chunk, d), squared = Dense::zeros(d, chunk);
  std::vector<double> norms(d);
  for (Index first = 0; first < n; first += chunk) {
    const Index count = std::min(chunk, n - first);
    if (count < chunk) squared.set_zero();
    data.copy_block(first, count, 0, d, plain.data(), plain.stride(), 1);
    for (Index j = 0; j < d; ++j) {
      for (Index i = 0; i < count; ++i) squared[j][i] = plain[i][j] * plain[i][j] - 1;
      norms[j] += dot(squared[j], squared[j], padded(chunk));
    }
    const double done = fraction(first, n);
    multiply(squared, plain, products, Update::add, job.stage(done, done));
    job.poll(done);
  }
  std::vector<double> keys(d);
  for (Index i = 0; i < d; ++i) {
    // The square of an evenly split binary column is constant.
    if (norms[i] < 1e-12 * product(n)) continue;
    for (Index j = 0; j < d; ++j) {
      const double explained =
          j == i ? 0 : products[i][j] * products[i][j] / (norms[i] * product(n));
      keys[j] += explained;
      keys[i] -= explained;
    }
  }
  return keys;
}

}  // namespace varsort::internal
