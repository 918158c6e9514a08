#pragma once

#include <vector>

#include "learn/regression/lasso_path.hpp"
#include "learn/regression/shortlist.hpp"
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
  // A coefficient on the standardized scale, by position among the candidates.
  struct Term {
    Index candidate;
    double coefficient;
  };

  double select_by_bic(const Factorization& factorization, Geometry geometry, Index k);
  void search_in_legs(const Dense& gram);
  bool try_next_knot(Index n_products);
  bool is_hopeless(double criterion) const;

  struct Choice {
    double criterion = 0;
    Knot knot;
  };

  const Statistics& statistics_;
  const SortnregressOptions& options_;
  const Tasks& tasks_;
  double n_samples_, edge_cost_;
  LassoPath path_;
  Shortlist shortlist_;
  SubsetRegression refit_;
  std::vector<double> weights_;
  // Of the present column. The unit turns a share of its variance into units of the criterion.
  Index n_candidates_ = 0, n_knots_ = 0, n_products_ = 0;
  double unit_ = 0;
  Choice best_, best_before_leg_;
  Knot halfway_;
  std::vector<Term> terms_;
};

}  // namespace varsort::internal
