#include "linalg/triangle.hpp"

#include <utility>

namespace varsort::internal {

void Triangle::append(const double* row) {
  if (size_ % kGroup == 0) {
    const Index begin = start_of_group(size_ / kGroup), end = start_of_group(size_ / kGroup + 1);
    // One vector more, since remove() reads a number past the end.
    vectors_.resize(end / kLanes + 1);
    std::fill(&vectors_[begin / kLanes], &vectors_[end / kLanes], Doubles{});
  }
  double* last = at(size_++, 0);
  for (Index j = 0; j < size_; j += kLanes) store(last + j * kGroup, load(row + j));
}

void Triangle::remove(Index column, double* removed) {
  const Index last = size_ - 1;
  // Until the end, `removed` lacks the column, whose entry `gathering` holds.
  for (Index j = 0; j <= last; j += kLanes)
    store(removed + j, j <= column ? load(at(column, j)) : Doubles{});
  Gathering gathering(std::exchange(removed[column], 0));
  for (Index i = column + 1; i <= last; ++i) {
    gathering.take(*at(i, column));
    const double* lower = at(i, 0);
    double* upper = at(i - 1, 0);
    // Each row moves up, and its later columns move left.
    Index j = 0;
    for (; j + kLanes <= column; j += kLanes)
      store(upper + j * kGroup, gathering.turn(removed + j, load(lower + j * kGroup)));
    for (; j < i; j += kLanes) {
      const double* values = lower + j * kGroup;
      const double following = j + kLanes <= i ? values[kLanes * kGroup] : 0;
      const Doubles moved = lane_numbers() < kLanes - 1 ? load(values + 1) : broadcast(following);
      const Doubles next = lane_numbers() < static_cast<double>(column - j) ? load(values) : moved;
      store(upper + j * kGroup, gathering.turn(removed + j, next));
    }
  }
  for (Index j = 0; j <= last; j += kLanes) store(at(last, j), Doubles{});
  std::copy_backward(removed + column, removed + last, removed + size_);
  removed[column] = gathering.gathered();
  --size_;
}

// Subtracts the group before row `first`, which is in the nearest cache, while it fetches the
// group from `first` on to find its shares.
template <bool kSubtracts, bool kProjects>
[[gnu::always_inline]] inline void Triangle::pass(Index first, const double* weights,
                                                  const double* x, double* shares,
                                                  double* y) const {
  const double* known = kSubtracts ? at(first - kGroup, 0) : nullptr;
  const double* next = kProjects ? at(first, 0) : nullptr;
  double factors[kGroup] = {};
  Doubles sums[kGroup] = {};
  const auto project = [&](Index j) {
    for (Index i = 0; i < kGroup; ++i)
      sums[i] += load(next + j * kGroup + i * kLanes) * load(x + j);
  };
  Index j = 0;
  if constexpr (kSubtracts) {
    for (Index i = 0; i < kGroup; ++i)
      factors[i] = kProjects || first - kGroup + i < size_ ? weights[first - kGroup + i] : 0;
    for (const Index width = width_of_group(first - kGroup); j < width; j += kLanes) {
      if constexpr (kProjects) project(j);
      Doubles rest = load(y + j);
      for (Index i = 0; i < kGroup; ++i) rest -= factors[i] * load(known + j * kGroup + i * kLanes);
      store(y + j, rest);
    }
  }
  if constexpr (kProjects) {
    for (const Index width = width_of_group(first); j < width; j += kLanes) project(j);
    for (Index i = 0; i < kGroup; ++i) shares[first + i] = sum(sums[i]);
  }
}

void Triangle::subtract_rows(const double* weights, double* y) const {
  for (Index first = 0; first < size_; first += kGroup)
    pass<true, false>(first + kGroup, weights, nullptr, nullptr, y);
}

void Triangle::subtract_projections(const double* x, double* shares, double* y) const {
  if (size_ == 0) return;
  pass<false, true>(0, shares, x, shares, y);
  Index first = kGroup;
  for (; first < size_; first += kGroup) pass<true, true>(first, shares, x, shares, y);
  pass<true, false>(first, shares, x, shares, y);
}

}  // namespace varsort::internal
