#pragma once

#include <vector>

#include "learn/regression/screening.hpp"

namespace varsort::internal {

// Throws unless these data can be regressed so.
void require_regressable(const Statistics& statistics, const SortnregressOptions& options,
                         const Job& job);

// Regresses any of the nodes on those before them in one order, from the correlation matrix.
class OrderRegression {
 public:
  // Keeps references to the first three.
  OrderRegression(const Statistics& statistics, const std::vector<Node>& order,
                  const SortnregressOptions& options, const Job& job);

  // Adds the edges into these targets to `found`.
  void add(const std::vector<Node>& targets, const Job& job);

  Regressions found;
  // What the targets so far and the factorization took, as counted from their steps. So these are
  // the same on every machine, and right to a small factor.
  double nanoseconds = 0, factoring_nanoseconds = 0;

 private:
  const Statistics& statistics_;
  const std::vector<Node>& order_;
  const SortnregressOptions& options_;
  std::vector<Node> places_;
  Index most_predecessors_;
  // It serves all the targets that keep every predecessor.
  Factorization shared_;
};

}  // namespace varsort::internal
