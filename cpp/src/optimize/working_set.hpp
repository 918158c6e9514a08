#pragma once

#include <vector>

#include "optimize/problem.hpp"

namespace varsort::internal {

// The weights that have left zero or may do so. The l1 term holds all others there, so a solver
// can keep its vectors for these alone. Members keep their places until the next restart.
class WorkingSet {
 public:
  explicit WorkingSet(const Dense& l1_factors);

  // Keeps just the weights that are not zero.
  void restart(const Dense& weights);
  // Adds those whose gradient outweighs their l1 factor.
  void admit(const Dense& gradient);

  Index size() const { return static_cast<Index>(entries_.size()); }
  const std::vector<Entry>& entries() const { return entries_; }

  // Copies the members from `first` on.
  void gather(const Dense& matrix, Index first, double* values) const;
  void scatter(const double* values, Dense& matrix) const;
  // The members that are not zero. Valid until the next call.
  const SparseRows<double>& compress(const double* values);

 private:
  void add_above_bars(const Dense& values);

  const Dense& l1_factors_;
  // What it takes to join, which a member cannot reach.
  Dense bars_;
  std::vector<Entry> entries_;
  std::vector<Index> offsets_, places_, ends_;
  SparseRows<double> compressed_;
};

}  // namespace varsort::internal
