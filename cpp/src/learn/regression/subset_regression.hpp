#pragma once

#include <vector>

#include "linalg/dense.hpp"
#include "linalg/triangle.hpp"

namespace varsort::internal {

// The inner products of standardized columns. If `factor` is given it is used alone: it is the
// upper triangular R with R'R = gram, and keeps twice as many digits for a far higher cost.
struct Geometry {
  const Dense* gram;
  const Dense* factor;
};

// Least squares of one column on a subset of others, which changes by one member at a time.
// A change costs O(candidates x members) from the gram matrix, and O(candidates^2) from the factor.
class SubsetRegression {
 public:
  // Empties the subset. Columns [0, n_candidates) may join it. `floor` is the part of the target's
  // variance that lies outside their span.
  void start(Geometry geometry, Index target, Index n_candidates, double floor);
  void add(Index position);
  // Removes members()[slot]; later members move up.
  void remove(Index slot);

  // A candidate's position is its column, until this narrows the candidates to a list. A change
  // then costs O(list x members). `correlations` are by column. Columns that keep their position
  // from the last list cost nothing. Not for use with a factor.
  void watch(const std::vector<Index>& columns, const double* correlations);
  bool is_narrow() const { return is_narrow_; }
  Index column_at(Index position) const { return is_narrow_ ? watched_[position] : position; }
  // A member's position. It joins the list if it is not there.
  Index position_of_member(Index slot);
  Index n_candidates() const { return n_candidates_; }
  // Takes the members and the fit of `other`, but not its candidates, so watch() must follow.
  void copy_fit(const SubsetRegression& other);

  Index size() const { return static_cast<Index>(members_.size()); }
  // Their columns.
  const std::vector<Index>& members() const { return members_; }
  // One for each member.
  const double* coefficients() const { return small_[0]; }
  // Each candidate's inner product with the residual.
  const double* correlations() const { return wide_[0]; }
  // How far rounding may have moved a member's coefficient: its square is this times inflations().
  double squared_rounding() const;
  // For each member, the largest variance inflation factor that it has had.
  const double* inflations() const { return small_[3]; }
  // The residual variance above the floor.
  double excess() const { return excess_; }

  // The unit vector that the span last gained or lost, as a combination of the members before any
  // removal, and as its inner product with each candidate.
  const double* direction() const { return small_[1]; }
  const double* overlaps() const { return wide_[1]; }

  // After add(): updates each candidate's variance that the members leave unexplained. Entries
  // of 0 stay 0.
  void reduce_unexplained(double* variances);

 private:
  void reserve(Index n_members);
  void clear();
  void add_from_gram(Index position);
  void reserve_gathered();
  void gather_last_member();
  void add_from_factor(Index candidate);
  void overlaps_from_gram(Index n_members, double step);
  void overlaps_from_factor(const double* unit);
  void project_out(double* vector, double* combination, double sign);

  Geometry geometry_{};
  Index n_candidates_ = 0, width_ = 0;
  double excess_ = 0, largest_excess_ = 0;
  std::vector<Index> members_;
  std::vector<double> last_computed_;
  // The list, and those of its positions that watch() changed.
  std::vector<Index> watched_, changed_;
  // For each member, the row of `gathered_` that holds its products with the list. Then free rows.
  std::vector<Index> gathered_rows_;
  bool is_narrow_ = false, is_gathered_ = false;
  Dense gathered_;
  Triangle combinations_;  // Row i makes the span's i-th orthonormal vector from members 0 to i.
  Dense basis_;            // The same vectors in the coordinates of the factor, if it is used.
  Dense small_;            // Rows: coefficients, direction, shares, inflations, products.
  Dense wide_;             // Rows: correlations, overlaps, residual in the factor's coordinates.
};

}  // namespace varsort::internal
