#include <algorithm>
#include <numeric>

#include "linalg/linalg.hpp"
#include "moments/factorization.hpp"

namespace varsort::internal {

Dense invert_correlations(const Statistics& statistics, const Job& job) {
  const Index d = statistics.n_nodes();
  std::vector<Node> columns(d);
  std::iota(columns.begin(), columns.end(), 0);
  Factorization factorization(statistics, columns, job.stage(0, 0.7));
  Dense &root = factorization.inverse, &inverse = factorization.gram;
  for (Index k = 0; k < d; ++k) std::fill(root[k] + k + 1, root[k] + root.stride(), 0.0);
  inverse.set_zero();
  add_gram(root, d, inverse, job.stage(0.7, 1));
  for (Index i = 0; i < d; ++i) {
    for (Index j = 0; j < i; ++j) inverse[i][j] = inverse[j][i];
  }
  return std::move(inverse);
}

}  // namespace varsort::internal
