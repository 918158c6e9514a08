// Gaussian elimination turns [gram | I] into [R | inverse of R']. It goes by panels of rows, and
// within a panel all columns off the diagonal block are independent.
#include "linalg/cholesky.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/multiply.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

constexpr Index kPanel = 96;
constexpr Index kStep = 8;

class Elimination {
 public:
  explicit Elimination(const Dense& factor)
      : factor_(factor), above_(factor.rows() > kPanel ? factor.rows() : 0, kPanel) {}

  void move_to(Index begin) {
    begin_ = begin;
    end_ = std::min(factor_.rows(), begin + kPanel);
    for (Index k = 0; k < begin; ++k) {
      if (k + 8 < begin) __builtin_prefetch(factor_[k + 8] + begin);
      std::copy(factor_[k] + begin, factor_[k] + end_, above_[k]);
    }
  }

  // Subtracts what rows [first, begin) of `matrix` contribute to the panel's columns [from, to).
  void subtract_above(Dense& matrix, Index first, Index from, Index to) const {
    if (first >= begin_) return;
    multiply<double>({end_ - begin_, to - from, begin_ - first},
                     {above_[first], 1, above_.stride()}, {matrix[first] + from, matrix.stride()},
                     {matrix[begin_] + from, matrix.stride()}, Update::subtract);
  }

  // Factors the diagonal block. `factor` is the matrix given to the constructor.
  void factor_diagonal(Dense& factor) const {
    for (Index step = begin_; step < end_; step += kStep) {
      subtract_within(factor, step, step, end_);
      for (Index i = step; i < std::min(end_, step + kStep); ++i) {
        double pivot = factor[i][i];
        for (Index k = step; k < i; ++k) pivot -= factor[k][i] * factor[k][i];
        pivot = std::sqrt(pivot);
        finish_row(factor, step, i, 1 / pivot, step, end_);
        std::fill(factor[i] + begin_, factor[i] + i, 0.0);
        factor[i][i] = pivot;
      }
    }
  }

  // Forward substitution with the diagonal block, on the panel's columns [from, to).
  void substitute(Dense& matrix, Index from, Index to, bool is_lower) const {
    for (Index step = begin_; step < end_; step += kStep) {
      const Index reach = is_lower ? std::min(to, step + kStep) : to;
      subtract_within(matrix, step, from, reach);
      for (Index i = step; i < std::min(end_, step + kStep); ++i) {
        finish_row(matrix, step, i, 1 / factor_[i][i], from, reach);
      }
    }
  }

 private:
  void subtract_within(Dense& matrix, Index step, Index from, Index to) const {
    if (step == begin_) return;
    multiply<double>({std::min(kStep, end_ - step), to - from, step - begin_},
                     {factor_[begin_] + step, 1, factor_.stride()},
                     {matrix[begin_] + from, matrix.stride()},
                     {matrix[step] + from, matrix.stride()}, Update::subtract);
  }

  void finish_row(Dense& matrix, Index step, Index i, double scale, Index from, Index to) const {
    for (Index j = from; j < to; j += kLanes) {
      Doubles row = load(matrix[i] + j);
      for (Index k = step; k < i; ++k) row -= factor_[k][i] * load(matrix[k] + j);
      store(matrix[i] + j, row * scale);
    }
  }

  const Dense& factor_;
  Index begin_ = 0, end_ = 0;
  Dense above_;
};

// With `gram`, computes the factor into `unfinished`, which is `factor` itself.
void eliminate(const Dense* gram, Dense* unfinished, const Dense& factor, Dense* inverse,
               const Job& job) {
  const Index d = factor.rows(), n_panels = divide_up(d, kPanel);
  Elimination elimination(factor);
  for (Index panel = 0; panel < n_panels; ++panel) {
    const Index begin = panel * kPanel, end = std::min(d, begin + kPanel);
    const auto start_block = [&](Index from, Index to) {
      for (Index i = begin; i < end; ++i) {
        const Index stop = to == d ? factor.stride() : to;
        if (inverse) std::fill((*inverse)[i] + from, (*inverse)[i] + stop, 0.0);
        if (!gram) continue;
        if (from < begin) {
          std::fill((*unfinished)[i] + from, (*unfinished)[i] + stop, 0.0);
        } else if (gram != unfinished) {
          std::copy((*gram)[i] + from, (*gram)[i] + stop, (*unfinished)[i] + from);
        }
      }
    };
    // Calls body(matrix, from, to) for each block of the panel, costliest first.
    const auto for_each_block = [&](double cost, const auto& body) {
      parallel_for(job.stage(fraction(begin, d), fraction(begin, d)), n_panels, cost,
                   [&](Index task) {
                     const Index from = (panel + task) % n_panels * kPanel;
                     body(from < begin ? inverse : unfinished, from, std::min(d, from + kPanel));
                   });
    };
    elimination.move_to(begin);
    for_each_block(0.02 * product(kPanel, d, end), [&](Dense* matrix, Index from, Index to) {
      start_block(from, to);
      if (matrix) elimination.subtract_above(*matrix, from < begin ? from : 0, from, to);
      if (from == begin && gram) elimination.factor_diagonal(*unfinished);
      if (from == begin && inverse) {
        for (Index i = begin; i < end; ++i) (*inverse)[i][i] = 1;
        elimination.substitute(*inverse, begin, end, true);
      }
    });
    for_each_block(0.03 * product(kPanel, kPanel, d), [&](Dense* matrix, Index from, Index to) {
      if (matrix && from != begin) elimination.substitute(*matrix, from, to, false);
    });
  }
}

}  // namespace

void cholesky(const Dense& gram, Dense& factor, Dense* inverse, const Job& job) {
  eliminate(&gram, &factor, factor, inverse, job);
}

void invert_transposed(const Dense& factor, Dense& inverse, const Job& job) {
  eliminate(nullptr, nullptr, factor, &inverse, job);
}

}  // namespace varsort::internal
