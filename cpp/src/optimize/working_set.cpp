#include "optimize/working_set.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/parallel.hpp"

namespace varsort::internal {

WorkingSet::WorkingSet(const Dense& l1_factors)
    : l1_factors_(l1_factors), bars_(l1_factors.rows(), l1_factors.cols()) {}

void WorkingSet::restart(const Dense& weights) {
  entries_.clear();
  offsets_.clear();
  bars_.set_zero();
  add_above_bars(weights);
  std::copy_n(l1_factors_.data(), bars_.size(), bars_.data());
  for (const Index offset : offsets_) bars_.data()[offset] = HUGE_VAL;
}

void WorkingSet::admit(const Dense& gradient) { add_above_bars(gradient); }

void WorkingSet::add_above_bars(const Dense& values) {
  const Index width = padded(bars_.cols());
  for (Index i = 0; i < bars_.rows(); ++i) {
    const double* row = values[i];
    double* bars = bars_[i];
    Doubles excess{};
    for (Index j = 0; j < width; j += kLanes)
      excess = max(excess, abs(load(row + j)) - load(bars + j));
    if (!(largest(excess) > 0)) continue;
    for (Index j = 0; j < bars_.cols(); ++j) {
      if (!(std::abs(row[j]) > bars[j])) continue;
      bars[j] = HUGE_VAL;
      entries_.push_back({static_cast<std::int32_t>(i), static_cast<std::int32_t>(j)});
      offsets_.push_back(i * bars_.stride() + j);
    }
  }
}

void WorkingSet::gather(const Dense& matrix, Index first, double* values) const {
  const double* from = matrix.data();
  for (Index k = first, end = size(); k < end; ++k) values[k] = from[offsets_[k]];
}

void WorkingSet::scatter(const double* values, Dense& matrix) const {
  double* to = matrix.data();
  for (Index k = 0, end = size(); k < end; ++k) to[offsets_[k]] = values[k];
}

const SparseRows<double>& WorkingSet::compress(const double* values) {
  // Which members are zero is too irregular for a branch.
  places_.resize(size());
  Index count = 0;
  for (Index k = 0; k < size(); ++k) {
    places_[count] = k;
    count += values[k] != 0;
  }
  constexpr Index kBand = SparseRows<double>::kBand, kLeastRun = 12;
  const Index rows = compressed_.rows = bars_.rows(), n_bands = divide_up(bars_.cols(), kBand);
  const Index band_step = count >= kLeastRun * rows * n_bands ? rows : 0;
  const auto run_of = [&](Index k) {
    return entries_[k].col / kBand * band_step + entries_[k].row;
  };

  std::vector<Index>& starts = compressed_.starts;
  starts.assign(rows + (n_bands - 1) * band_step + 1, 0);
  for (Index i = 0; i < count; ++i) ++starts[run_of(places_[i]) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  compressed_.columns.resize(count);
  compressed_.values.resize(count);
  ends_ = starts;
  for (Index i = 0; i < count; ++i) {
    const Index k = places_[i], place = ends_[run_of(k)]++;
    compressed_.columns[place] = entries_[k].col;
    compressed_.values[place] = values[k];
  }
  return compressed_;
}

}  // namespace varsort::internal
