#include "linalg/elimination.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/linalg.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

constexpr Index kPanel = 64;
// The share of a diagonal entry below which only rounding is left.
constexpr double kLost = 1e-13;

// What is left of the matrix: `rest` less panel' panel. Row i is the original row members[i].
struct Remainder {
  // Takes the panel's rows into `rest`, which keeps only the rows in `kept`.
  void settle(const std::vector<Index>& kept, const Job& job) {
    const auto size = static_cast<Index>(kept.size());
    auto narrow = Dense::zeros(kPanel, size), tall = Dense::zeros(size, kPanel);
    Dense smaller(size, size);
    for (Index i = 0; i < size; ++i) {
      for (Index k = 0; k < kPanel; ++k) tall[i][k] = narrow[k][i] = panel[k][kept[i]];
      members[i] = members[kept[i]];
    }
    members.resize(size);
    parallel_ranges(job, size, 128, 0.5 * product(size, size), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        const double* from = (*rest)[kept[i]];
        for (Index j = 0; j < size; ++j) smaller[i][j] = from[kept[j]];
        std::fill(smaller[i] + size, smaller[i] + smaller.stride(), 0.0);
      }
    });
    multiply(tall, narrow, smaller, Update::subtract, job);
    owned = std::move(smaller);
    rest = &owned;
  }

  const Dense* rest;
  Dense owned, panel;
  std::vector<Index> members;
};

}  // namespace

// As LAPACK's pstrf does, this delays the updates of a panel of pivots, to make them one product.
void eliminate(const Dense& symmetric, const ChoosePivot& choose, const Job& job) {
  const Index d = symmetric.rows();
  require_memory(16 * product(d, d), "a pivoted factorization");
  Remainder left{&symmetric, {}, Dense::zeros(kPanel, d), std::vector<Index>(d)};
  std::iota(left.members.begin(), left.members.end(), 0);
  std::vector<double> diagonal(d), floors(d);
  for (Index j = 0; j < d; ++j) floors[j] = kLost * (diagonal[j] = symmetric[j][j]);
  for (Index size = d; size > 0; size = static_cast<Index>(left.members.size())) {
    std::vector<Index> kept(size);
    std::iota(kept.begin(), kept.end(), 0);
    for (Index k = 0; k < kPanel && !kept.empty();) {
      const Index chosen = choose(diagonal);
      const Index pivot =
          std::lower_bound(left.members.begin(), left.members.end(), chosen) - left.members.begin();
      kept.erase(std::lower_bound(kept.begin(), kept.end(), pivot));
      // On wide data most pivots are lost, and such a step changes nothing.
      if (diagonal[chosen] == 0) continue;
      double* row = left.panel[k];
      std::fill(std::copy_n((*left.rest)[pivot], size, row), row + padded(size), 0.0);
      for (Index i = 0; i < k; ++i)
        add_scaled(row, -left.panel[i][pivot], left.panel[i], padded(size));
      const double scale = 1 / std::sqrt(diagonal[chosen]);
      for (Index j = 0; j < size; ++j) {
        row[j] *= scale;
        const Index member = left.members[j];
        const double remaining = diagonal[member] - row[j] * row[j];
        diagonal[member] = remaining > floors[member] ? remaining : 0;
      }
      ++k;
    }
    if (kept.empty()) return;
    left.settle(kept, job.stage(fraction(d - size, d), fraction(d - size, d)));
    job.poll(fraction(d - size, d));
  }
}

// Modified Gram-Schmidt on the columns of R.
void eliminate_factor(const Dense& factor, const ChoosePivot& choose, const Job& job) {
  const Index d = factor.rows(), width = padded(d);
  auto columns = Dense::zeros(d, d);
  std::vector<double> diagonal(d);
  for (Index j = 0; j < d; ++j) {
    for (Index i = 0; i <= j; ++i) columns[j][i] = factor[i][j];
    diagonal[j] = dot(columns[j], columns[j], width);
  }
  std::vector<Index> left(d);
  std::iota(left.begin(), left.end(), 0);
  while (!left.empty()) {
    const Index pivot = choose(diagonal);
    left.erase(std::lower_bound(left.begin(), left.end(), pivot));
    for (const Index j : left) {
      const double share = dot(columns[j], columns[pivot], width) / diagonal[pivot];
      add_scaled(columns[j], -share, columns[pivot], width);
      diagonal[j] = dot(columns[j], columns[j], width);
    }
    job.poll(1 - fraction(static_cast<Index>(left.size()), d));
  }
}

}  // namespace varsort::internal
