#include "learn/regression/subset_regression.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/combine_rows.hpp"

namespace varsort::internal {
namespace {

void grow(Dense& matrix, Index rows, Index cols) {
  if (rows <= matrix.rows() && cols <= matrix.cols()) return;
  auto larger = Dense::zeros(std::max(rows, matrix.rows()), std::max(cols, matrix.cols()));
  for (Index i = 0; i < matrix.rows(); ++i) std::copy_n(matrix[i], matrix.cols(), larger[i]);
  matrix = std::move(larger);
}

void scale(double* values, double factor, Index count) {
  for (Index i = 0; i < count; i += kLanes) store(values + i, factor * load(values + i));
}

// Takes from x its share of each of the first rows, and writes those shares. Each row is fetched
// once for both.
void subtract_projections(const Dense& matrix, Index n_rows, Index width, double* x,
                          double* shares) {
  Index first = 0;
  const auto run = [&](auto count) {
    for (; first + count <= n_rows; first += count) {
      const double* rows[count];
      Doubles sums[count] = {};
      for (Index i = 0; i < count; ++i) rows[i] = matrix[first + i];
      for (Index j = 0; j < width; j += kLanes) {
        for (Index i = 0; i < count; ++i) sums[i] += load(rows[i] + j) * load(x + j);
      }
      double factors[count];
      for (Index i = 0; i < count; ++i) factors[i] = shares[first + i] = sum(sums[i]);
      for (Index j = 0; j < width; j += kLanes) {
        Doubles rest = load(x + j);
        for (Index i = 0; i < count; ++i) rest -= factors[i] * load(rows[i] + j);
        store(x + j, rest);
      }
    }
  };
  run(std::integral_constant<Index, 4>());
  run(std::integral_constant<Index, 1>());
}

// Rotates the rows of `basis` as combinations.remove(slot) will its own. The removed row comes
// last.
void turn_basis(Dense& basis, Index width, const Triangle& combinations, Index slot) {
  const Index last = combinations.size() - 1;
  Gathering gathering(combinations(slot, slot));
  for (Index i = slot; i < last; ++i) {
    gathering.take(combinations(i + 1, slot));
    for (Index j = 0; j < width; j += kLanes) {
      const Doubles next = load(basis[i + 1] + j);
      store(basis[i + 1] + j, load(basis[i] + j));
      store(basis[i] + j, gathering.turn(basis[i + 1] + j, next));
    }
  }
}

}  // namespace

void SubsetRegression::reserve(Index n_members) {
  if (n_members > small_.cols()) grow(small_, 5, Triangle::whole_groups(16 + n_members * 3 / 2));
  if (geometry_.factor) grow(basis_, small_.cols(), wide_.cols());
}

// Every entry past the members stays zero, so that loops can run over whole vectors.
void SubsetRegression::clear() {
  for (Index j = 0; j < size(); j += kLanes) {
    store(small_[0] + j, Doubles{});
    store(small_[3] + j, Doubles{});
  }
  members_.clear();
  combinations_.clear();
}

void SubsetRegression::copy_fit(const SubsetRegression& other) {
  clear();
  reserve(other.size());
  for (const Index row : {0, 3}) std::copy_n(other.small_[row], other.size(), small_[row]);
  members_ = other.members_;
  combinations_ = other.combinations_;
  excess_ = other.excess_;
  is_gathered_ = false;
}

void SubsetRegression::start(Geometry geometry, Index target, Index n_candidates, double floor) {
  geometry_ = geometry;
  n_candidates_ = n_candidates;
  width_ = padded(n_candidates);
  grow(wide_, 3, padded(geometry.gram->cols()));
  reserve(1);
  clear();
  is_narrow_ = is_gathered_ = false;
  largest_excess_ = 0;
  if (geometry.factor) {
    double* residual = wide_[2];
    for (Index i = 0; i < width_; ++i)
      residual[i] = i < n_candidates ? (*geometry.factor)[i][target] : 0;
    overlaps_from_factor(residual);
  } else {
    const double* row = (*geometry.gram)[target];
    for (Index j = 0; j < width_; j += kLanes) store(wide_[0] + j, load(row + j));
    excess_ = row[target] - floor;
  }
}

void SubsetRegression::watch(const std::vector<Index>& columns, const double* correlations) {
  is_narrow_ = true;
  n_candidates_ = static_cast<Index>(columns.size());
  width_ = padded(n_candidates_);
  // Rows that lie back to back are read faster.
  if (gathered_.cols() > width_ + 16) {
    gathered_ = Dense::zeros(gathered_.rows(), width_);
    is_gathered_ = false;
  }
  if (!is_gathered_) watched_.clear();
  is_gathered_ = true;
  reserve_gathered();
  watched_.resize(n_candidates_, -1);
  changed_.resize(n_candidates_ + 1);
  Index n_changed = 0;
  for (Index j = 0; j < n_candidates_; ++j) {
    wide_[0][j] = correlations[columns[j]];
    changed_[n_changed] = j;
    n_changed += watched_[j] != columns[j];
  }
  watched_ = columns;
  for (Index slot = 0; slot < size(); ++slot) {
    const double* row = (*geometry_.gram)[members_[slot]];
    double* products = gathered_[gathered_rows_[slot]];
#pragma GCC unroll 4
    for (Index i = 0; i < n_changed; ++i) products[changed_[i]] = row[columns[changed_[i]]];
  }
}

void SubsetRegression::reserve_gathered() {
  grow(gathered_, small_.cols(), width_);
  for (auto row = static_cast<Index>(gathered_rows_.size()); row < size(); ++row)
    gathered_rows_.push_back(row);
}

void SubsetRegression::gather_last_member() {
  reserve_gathered();
  const double* row = (*geometry_.gram)[members_.back()];
  double* products = gathered_[gathered_rows_[size() - 1]];
#pragma GCC unroll 8
  for (Index j = 0; j < n_candidates_; ++j) products[j] = row[watched_[j]];
}

Index SubsetRegression::position_of_member(Index slot) {
  const Index column = members_[slot];
  if (!is_narrow_) return column;
  const Index position = std::find(watched_.begin(), watched_.end(), column) - watched_.begin();
  if (position < n_candidates_) return position;
  watched_.push_back(column);
  width_ = padded(++n_candidates_);
  reserve_gathered();
  const double* row = (*geometry_.gram)[column];
  for (Index i = 0; i < size(); ++i) gathered_[gathered_rows_[i]][position] = row[members_[i]];
  wide_[0][position] = 0;
  return position;
}

void SubsetRegression::add(Index position) {
  reserve(size() + 1);
  members_.push_back(column_at(position));
  if (is_narrow_) gather_last_member();
  if (geometry_.factor) {
    add_from_factor(position);
  } else {
    add_from_gram(position);
  }
  for (Index j = 0; j < size(); j += kLanes) {
    store(small_[3] + j, load(small_[3] + j) + load(direction() + j) * load(direction() + j));
  }
}

double SubsetRegression::squared_rounding() const {
  constexpr double kRounding = 4e-15;
  Doubles squares{}, inflation{};
  for (Index j = 0; j < size(); j += kLanes) {
    squares += load(coefficients() + j) * load(coefficients() + j);
    inflation += load(inflations() + j);
  }
  return kRounding * kRounding * (1 + sum(squares)) * (geometry_.factor ? 0.01 : sum(inflation));
}

void SubsetRegression::add_from_gram(Index position) {
  const Index last = size() - 1, length = padded(size()), candidate = members_.back();
  const double* row = (*geometry_.gram)[candidate];
  double* shares = small_[2];
  double unexplained = row[candidate];
  double* products = small_[4];
#pragma GCC unroll 4
  for (Index i = 0; i < last; ++i) products[i] = row[members_[i]];
  double* combination = small_[1];
  for (Index j = 0; j < length; j += kLanes) store(combination + j, Doubles{});
  combinations_.subtract_projections(products, shares, combination);
#pragma omp simd reduction(- : unexplained)
  for (Index i = 0; i < last; ++i) unexplained -= shares[i] * shares[i];
  const double inverse_norm = 1 / std::sqrt(unexplained);
  const double step = wide_[0][position] * inverse_norm;
  for (Index j = 0; j < length; j += kLanes) {
    const Doubles own =
        lane_numbers() == static_cast<double>(last - j) ? broadcast(1.0) : Doubles{};
    const Doubles part = (own + load(combination + j)) * inverse_norm;
    store(combination + j, part);
    store(small_[0] + j, load(small_[0] + j) + step * part);
  }
  combinations_.append(combination);
  overlaps_from_gram(size(), step);
  excess_ -= step * step;
}

// Also takes `step` times the direction out of the residual.
void SubsetRegression::overlaps_from_gram(Index n_members, double step) {
  double* correlations = wide_[0];
  double* overlaps = wide_[1];
  const Dense& products = is_narrow_ ? gathered_ : *geometry_.gram;
  const Index* rows = (is_narrow_ ? gathered_rows_ : members_).data();
  const auto row_of = [&](Index i) { return products[rows[i]]; };
  combine_rows(n_members, row_of, direction(), width_, [&](Index j, Doubles overlap) {
    store(overlaps + j, overlap);
    store(correlations + j, load(correlations + j) - step * overlap);
  });
}

// Makes `vector` orthogonal to the basis, and adds `sign` times what was removed, written in the
// members, to `combination`.
void SubsetRegression::project_out(double* vector, double* combination, double sign) {
  double* shares = small_[2];
  subtract_projections(basis_, combinations_.size(), width_, vector, shares);
  if (!combination) return;
  scale(shares, -sign, combinations_.size());
  combinations_.subtract_rows(shares, combination);
}

void SubsetRegression::add_from_factor(Index candidate) {
  const Index last = size() - 1, length = padded(size());
  double* unit = basis_[last];
  double* combination = small_[1];
  for (Index i = 0; i < width_; ++i)
    unit[i] = i <= candidate ? (*geometry_.factor)[i][candidate] : 0;
  std::fill_n(combination, length, 0.0);
  combination[last] = 1;
  // After heavy cancellation, one pass of Gram-Schmidt leaves a vector far from orthogonal.
  for (int pass = 0; pass < 2; ++pass) project_out(unit, combination, -1);
  const double inverse_norm = 1 / std::sqrt(dot(unit, unit, width_));
  scale(unit, inverse_norm, width_);
  scale(combination, inverse_norm, length);
  combinations_.append(combination);
  const double step = dot(unit, wide_[2], width_);
  add_scaled(wide_[2], -step, unit, width_);
  add_scaled(small_[0], step, combination, length);
  // The residual has the rounding of its largest size since it was last cleaned.
  largest_excess_ = std::max(largest_excess_, excess_);
  if (excess_ - step * step < largest_excess_ / 4) {
    project_out(wide_[2], small_[0], 1);
    largest_excess_ = 0;
  }
  overlaps_from_factor(unit);
}

// Also recomputes the correlations and the excess from the residual, since updates would cancel.
void SubsetRegression::overlaps_from_factor(const double* unit) {
  const double* residual = wide_[2];
  double* correlations = wide_[0];
  double* overlaps = wide_[1];
  std::fill_n(correlations, width_, 0.0);
  std::fill_n(overlaps, width_, 0.0);
  constexpr Index kGroup = 4;
  for (Index first = 0; first < n_candidates_; first += kGroup) {
    const double* rows[kGroup];
    double along_residual[kGroup], along_unit[kGroup];
    for (Index i = 0; i < kGroup; ++i) {
      const bool exists = first + i < n_candidates_;
      rows[i] = (*geometry_.factor)[exists ? first + i : first];
      along_residual[i] = exists ? residual[first + i] : 0;
      along_unit[i] = exists ? unit[first + i] : 0;
    }
    for (Index j = first & -kLanes; j < width_; j += kLanes) {
      Doubles correlation = load(correlations + j), overlap = load(overlaps + j);
      for (Index i = 0; i < kGroup; ++i) {
        correlation += along_residual[i] * load(rows[i] + j);
        overlap += along_unit[i] * load(rows[i] + j);
      }
      store(correlations + j, correlation);
      store(overlaps + j, overlap);
    }
  }
  excess_ = dot(residual, residual, width_);
}

void SubsetRegression::reduce_unexplained(double* variances) {
  for (Index j = 0; j < width_; j += kLanes) {
    const Doubles before = load(variances + j), overlap = load(overlaps() + j);
    // The floor tells a variance lost in rounding from one that was 0 already.
    store(variances + j, before == 0 ? before : max(before - overlap * overlap, broadcast(1e-300)));
  }
  if (!geometry_.factor) return;
  // Where a variance has shrunk far since it was last computed, the subtractions have cancelled.
  if (size() == 1) last_computed_.assign(n_candidates_, 1);
  std::vector<double> column(width_);
  for (Index j = 0; j < n_candidates_; ++j) {
    if (variances[j] == 0 || variances[j] > 1e-5 * last_computed_[j]) continue;
    for (Index i = 0; i < n_candidates_; ++i) column[i] = (*geometry_.factor)[i][j];
    project_out(column.data(), nullptr, 1);
    last_computed_[j] = variances[j] = dot(column.data(), column.data(), width_);
  }
}

void SubsetRegression::remove(Index slot) {
  const Index count = size(), last = count - 1, length = padded(count);
  // Turn the basis until only its last vector draws on the leaving member.
  if (geometry_.factor) turn_basis(basis_, width_, combinations_, slot);
  combinations_.remove(slot, small_[1]);

  const double step = -coefficients()[slot] / direction()[slot];
  add_scaled(small_[0], step, direction(), length);
  if (geometry_.factor) {
    add_scaled(wide_[2], -step, basis_[last], width_);
    overlaps_from_factor(basis_[last]);
  } else {
    overlaps_from_gram(count, step);
    excess_ += step * step;
  }

  for (double* values : {small_[0], small_[3]})
    *std::copy(values + slot + 1, values + count, values + slot) = 0;
  members_.erase(members_.begin() + slot);
  if (is_narrow_) {
    Index* rows = gathered_rows_.data();
    const Index freed = rows[slot];
    *std::copy(rows + slot + 1, rows + count, rows + slot) = freed;
  }
}

}  // namespace varsort::internal
