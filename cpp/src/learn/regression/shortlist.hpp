#pragma once

#include <vector>

#include "learn/regression/lasso_path.hpp"

namespace varsort::internal {

// A long lasso path spends its time on candidates that are far from entering. So it is traced in
// legs, each with a shortlist of the nearest. One pass over the gram matrix then tests the leg's
// last knot, and those noted, against all the others. A leg that fails is traced again, with the
// candidates that it missed.
class Shortlist {
 public:
  // Leaves room in whole vectors for a few members that leave.
  static constexpr Index kLength = 60;
  static constexpr Index kMostNotes = 2;

  // Takes up a path that was started with these arguments.
  void start(const LassoPath& path, const Dense& gram, Index target, Index n_candidates,
             const double* weights);
  void begin_leg(LassoPath& path);
  // Whether a candidate that was left out is likely to enter soon after this knot.
  bool is_stale(const LassoPath& path) const { return path.lambda() < reach_; }
  void note(const Knot& knot);
  // Returns false if the leg failed, and then rewinds the path to its beginning.
  bool end_leg(LassoPath& path);

 private:
  void correlate(const LassoPath& path);
  bool add_missed(const LassoPath& path);
  void choose(const LassoPath& path);
  void list_from(const SubsetRegression& fit, double least);
  double* multiples_of(Index column);

  const Dense* gram_ = nullptr;
  const double* weights_ = nullptr;
  Index target_ = 0, n_candidates_ = 0;
  std::vector<Index> columns_, chosen_;
  bool is_chosen_ = false;
  double reach_ = 0;
  std::vector<double> noted_lambdas_;
  // The columns that have a coefficient in this leg, each column's place among them or -1, and
  // for each of them its multiples in the rows of `latest_`.
  std::vector<Index> used_, places_;
  std::vector<double> multiples_;
  // Rows, for each candidate: correlation at lambda = 0, its growth with lambda, and its value at
  // each noted knot. `accepted_` is that of the last leg that passed.
  Dense latest_, accepted_;
  std::vector<double> scores_;
};

}  // namespace varsort::internal
