#pragma once

#include <vector>

#include "learn/regression/lasso_path.hpp"
#include "moments/factorization.hpp"
#include "runtime/parallel.hpp"
#include "varsort/sortnregress.hpp"

namespace varsort::internal {

// Chooses a column's parents among its predecessors. One serves one thread.
class ParentSelector {
 public:
  ParentSelector(const Statistics& statistics, const SortnregressOptions& options,
                 const Tasks& tasks);

  // Appends the edges into columns[k]. `factorization` is that of `columns`. Returns the rough
  // nanoseconds that this took, as counted from its steps.
  double select(const Factorization& factorization, const std::vector<Node>& columns, Index k,
                std::vector<Edge>& edges);

 private:
  double select_by_bic(const Factorization& factorization, Geometry geometry, Index k);
  bool is_hopeless(Index k, double unit, double criterion, double best) const;

  const Statistics& statistics_;
  const SortnregressOptions& options_;
  const Tasks& tasks_;
  double n_samples_, edge_cost_;
  LassoPath path_;
  SubsetRegression refit_;
  std::vector<double> weights_;
  std::vector<Term> terms_;
};

}  // namespace varsort::internal
