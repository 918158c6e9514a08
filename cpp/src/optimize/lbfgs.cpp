#include "optimize/lbfgs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

constexpr Index kMemory = 6;
// A solve ends after this many small steps in a row.
constexpr Index kPatience = 6;
// It is given up after a few steps in a row that gain little beside what reaching its h would take.
constexpr Index kHopelessSteps = 3;
constexpr double kHopelessPace = 1e-2, kNearMiss = 1.05;
constexpr Index kStepsBetweenCounts = 32;
constexpr Index kMostSteps = 10000;
// With fewer rows, dense products are quick enough.
constexpr Index kLeastSparseRows = 40;
constexpr int kMostBacktracks = 60;
constexpr double kSufficientDecrease = 1e-4;

// out += factor from, and then its inner product with `other`. A plain loop waits on its one sum.
double add_scaled_and_dot(double* out, double factor, const double* from, const double* other,
                          Index size) {
  Doubles totals[2] = {};
  const auto step = [&](Index i, Doubles& total) {
    const Doubles value = load(out + i) + factor * load(from + i);
    store(out + i, value);
    total += value * load(other + i);
  };
  Index i = 0;
  for (; i + 2 * kLanes <= size; i += 2 * kLanes) {
    step(i, totals[0]);
    step(i + kLanes, totals[1]);
  }
  if (i < size) step(i, totals[0]);
  return sum(totals[0] + totals[1]);
}

}  // namespace

Lbfgs::Lbfgs(const Problem& problem, const Job& job)
    : problem_(problem),
      job_(job),
      members_(problem.l1_factors),
      all_gradients_(Dense::zeros(problem.l1_factors.rows(), problem.l1_factors.cols())),
      all_curvatures_(Dense::zeros(problem.l1_factors.rows(), problem.l1_factors.cols())),
      all_values_{&weights_,  &trial_,    &l1_factors_, &loss_gradient_, &loss_curvatures_,
                  &h_slopes_, &gradient_, &steepest_,   &h_gradient_,    &inverse_diagonal_,
                  &direction_},
      history_(kMemory) {
  for (Pair& entry : history_) all_values_.insert(all_values_.end(), {&entry.step, &entry.change});
  // Memory that the working set never grows into is never touched.
  for (Values* values : all_values_)
    *values = make_buffer<double>(1, all_gradients_.size(), "a work matrix");
}

Weights Lbfgs::as_weights(const Dense& matrix, const double* values) {
  return {matrix, is_sparse_ ? &members_.compress(values) : nullptr};
}

Terms Lbfgs::evaluate(const double* values, Dense& weights) {
  ++n_evaluations_;
  members_.scatter(values, weights);
  const Weights given = as_weights(weights, values);
  const double* l1_factor = l1_factors_.get();
  double l1_term = 0;
#pragma omp simd reduction(+ : l1_term)
  for (Index i = 0; i < width_; ++i) l1_term += l1_factor[i] * std::abs(values[i]);
  return {problem_.loss.evaluate(given, all_gradients_, job_), l1_term,
          problem_.constraint.evaluate(given, job_)};
}

// Makes room for the members from `first` on, and reads their values.
void Lbfgs::take_in(Index first, const Dense& weights) {
  const Index width = padded(members_.size());
  for (Values* values : all_values_) {
    for (Index i = width_; i < width; i += kLanes) store(values->get() + i, Doubles{});
  }
  width_ = width;
  members_.gather(weights, first, weights_.get());
  members_.gather(problem_.l1_factors, first, l1_factors_.get());
  members_.gather(all_curvatures_, first, loss_curvatures_.get());
  // The last step then counts as having left their gradient unchanged.
  members_.gather(all_gradients_, first, gradient_.get());
}

Terms Lbfgs::start(Dense& weights) {
  problem_.loss.curvature(weights, all_curvatures_, job_);
  members_.restart(weights);
  width_ = n_pairs_ = 0;
  take_in(0, weights);
  // From zero, no one knows yet how many weights will join.
  if (members_.size() == 0) {
    problem_.loss.evaluate(weights, all_gradients_, job_);
    members_.admit(all_gradients_);
    take_in(0, weights);
  }
  is_sparse_ = weights.rows() >= kLeastSparseRows &&
               kSparseCost * product(members_.size()) < product(weights.rows(), weights.cols());
  if (is_sparse_) problem_.constraint.plan(members_.size());
  return evaluate(weights_.get(), weights);
}

// Whether the working set holds so many weights that went back to zero that a restart pays.
bool Lbfgs::is_mostly_zero() const {
  const auto n_zeros = std::count(weights_.get(), weights_.get() + width_, 0.0);
  return all_gradients_.rows() >= kLeastSparseRows && 2 * n_zeros > width_;
}

// Computes the gradients and the diagonal at a new point, and completes the step that led to it.
void Lbfgs::prepare(const Dense& weights, const Penalty& penalty, bool has_stepped) {
  const Index n_known = members_.size();
  members_.admit(all_gradients_);
  if (members_.size() > n_known) take_in(n_known, weights);
  members_.gather(all_gradients_, 0, loss_gradient_.get());
  problem_.constraint.copy_slopes(members_.entries(), h_slopes_.get());

  const double slope = penalty.slope(terms_);
  const double *weight = weights_.get(), *h_slope = h_slopes_.get();
  const double *loss_gradient = loss_gradient_.get(), *loss_curvature = loss_curvatures_.get();
  const double *l1_factor = l1_factors_.get(), *step = pair(kMemory - 1).step.get();
  double *gradient = gradient_.get(), *h_gradient = h_gradient_.get();
  double *steepest = steepest_.get(), *inverse_diagonal = inverse_diagonal_.get();
  double* change = pair(kMemory - 1).change.get();
  const Index size = width_;
  double curvature = 0;
#pragma omp simd reduction(+ : curvature)
  for (Index i = 0; i < size; ++i) {
    const double w = weight[i], l1 = l1_factor[i], h_curvature = 2 * h_slope[i];
    const double smooth = loss_gradient[i] + slope * h_curvature * w;
    const double off_zero = std::abs(smooth) > l1 ? smooth - std::copysign(l1, smooth) : 0;
    const double whole = w == 0 ? off_zero : smooth + std::copysign(l1, w);
    const double diagonal = loss_curvature[i] + slope * h_curvature;
    change[i] = smooth - gradient[i];
    curvature += change[i] * step[i];
    gradient[i] = smooth;
    steepest[i] = whole;
    h_gradient[i] = h_curvature * w;
    // A weight that the l1 term holds at zero takes no part in the step.
    inverse_diagonal[i] = whole != 0 && diagonal > 0 ? 1 / diagonal : 0;
  }
  if (!has_stepped) return;
  if (curvature > 0) {
    pair(kMemory - 1).inverse_curvature = 1 / curvature;
    newest_ = (newest_ + 1) % kMemory;
    n_pairs_ = std::min<Index>(n_pairs_ + 1, kMemory);
  } else {
    n_pairs_ = std::min<Index>(n_pairs_, kMemory - 1);
  }
}

// The two-loop recursion. It leaves the negative of the direction.
void Lbfgs::find_direction(double rho) {
  const Index size = width_;
  double* direction = direction_.get();
  std::copy_n(steepest_.get(), size, direction);
  double product = n_pairs_ > 0 ? dot(pair(0).step.get(), direction, size) : 0;
  for (Index age = 0; age < n_pairs_; ++age) {
    Pair& entry = pair(age);
    entry.share = product * entry.inverse_curvature;
    product = add_scaled_and_dot(direction, -entry.share, entry.change.get(),
                                 pair(std::min(age + 1, n_pairs_ - 1)).step.get(), size);
  }

  // Sherman and Morrison's formula inverts the diagonal plus rho grad h grad h'. Correlated
  // columns make the true curvature larger, so the result is scaled to fit the newest pair.
  const double* change = n_pairs_ > 0 ? pair(0).change.get() : direction;
  const double *h_gradient = h_gradient_.get(), *inverse_diagonal = inverse_diagonal_.get();
  double along = 0, stiffness = 0, change_along = 0, change_size = 0;
#pragma omp simd reduction(+ : along, stiffness, change_along, change_size)
  for (Index i = 0; i < size; ++i) {
    const double scaled = h_gradient[i] * inverse_diagonal[i];
    along += scaled * direction[i];
    stiffness += scaled * h_gradient[i];
    change_along += scaled * change[i];
    change_size += change[i] * change[i] * inverse_diagonal[i];
  }
  const double softening = rho / (1 + rho * stiffness), share = softening * along;
  const double misfit = n_pairs_ > 0 ? (change_size - softening * change_along * change_along) *
                                           pair(0).inverse_curvature
                                     : 1;
  const double scale = 1 / std::max(1.0, misfit);
#pragma omp simd
  for (Index i = 0; i < size; ++i)
    direction[i] = (direction[i] - share * h_gradient[i]) * (scale * inverse_diagonal[i]);

  product = n_pairs_ > 0 ? dot(pair(n_pairs_ - 1).change.get(), direction, size) : 0;
  for (Index age = n_pairs_ - 1; age >= 0; --age) {
    const Pair& entry = pair(age);
    product =
        add_scaled_and_dot(direction, entry.share - product * entry.inverse_curvature,
                           entry.step.get(), pair(std::max<Index>(age - 1, 0)).change.get(), size);
  }
}

// Backtracks along the direction, with each weight stopping at zero rather than changing sign.
bool Lbfgs::search_line(const Penalty& penalty, double least_gain, Dense& weights) {
  const double start = penalty.objective(terms_);
  const Index size = width_;
  const double *weight = weights_.get(), *l1_factor = l1_factors_.get();
  const double *steepest = steepest_.get(), *direction = direction_.get();
  double *moved = trial_.get(), *taken = pair(kMemory - 1).step.get();
  double length = 1;
  for (int attempt = 0; attempt < kMostBacktracks; ++attempt) {
    double slope = 0;
#pragma omp simd reduction(+ : slope)
    for (Index i = 0; i < size; ++i) {
      const double w = weight[i], steep = steepest[i], wanted = w - length * direction[i];
      const double orthant = std::copysign(1.0, w == 0 ? -steep : w);
      const double stopped = l1_factor[i] > 0 && !(wanted * orthant > 0) ? 0 : wanted;
      moved[i] = steep == 0 ? w : stopped;
      taken[i] = moved[i] - w;
      slope += steep * taken[i];
    }
    if (std::abs(slope) <= least_gain) return false;
    double shrink = 0.25;
    if (slope < 0) {
      const Terms terms = evaluate(moved, weights);
      const double rise = penalty.objective(terms) - start;
      if (rise <= kSufficientDecrease * slope) {
        terms_ = terms;
        std::swap(weights_, trial_);
        return true;
      }
      // The minimum of the parabola through what is known, within bounds.
      shrink = std::isfinite(rise) ? std::clamp(slope / (2 * (slope - rise)), 0.1, 0.5) : 0.1;
    } else if (attempt > 4) {
      return false;
    }
    length *= shrink;
  }
  return false;
}

Lbfgs::Outcome Lbfgs::minimise(Dense& weights, const Penalty& penalty, const Goal& goal,
                               const std::function<bool()>& should_stop) {
  terms_ = start(weights);
  prepare(weights, penalty, false);
  bool is_minimum = false;
  Index n_quiet = 0, n_hopeless = 0;
  for (Index n_steps = 1; n_steps <= kMostSteps && !should_stop(); ++n_steps) {
    find_direction(penalty.rho);
    const double before = penalty.objective(terms_);
    const double small_fall = goal.tolerance * std::min(problem_.typical_loss, std::abs(before));
    if (!search_line(penalty, 1e-3 * small_fall, weights)) {
      is_minimum = n_pairs_ == 0;
      if (is_minimum) break;
      n_pairs_ = 0;
      continue;
    }
    const double fall = before - penalty.objective(terms_);
    n_quiet = fall <= small_fall ? n_quiet + 1 : 0;
    const double penalty_to_shed = penalty.slope(terms_) * (terms_.h - goal.most_h);
    const bool is_hopeless =
        terms_.h > kNearMiss * goal.most_h && fall < kHopelessPace * penalty_to_shed;
    n_hopeless = is_hopeless ? n_hopeless + 1 : 0;
    is_minimum = n_quiet >= kPatience;
    if (is_minimum || n_hopeless >= kHopelessSteps) break;

    const bool is_bloated = n_steps % kStepsBetweenCounts == 0 && is_mostly_zero();
    if (is_bloated) terms_ = start(weights);
    prepare(weights, penalty, !is_bloated);
  }
  members_.scatter(weights_.get(), weights);
  return {terms_, is_minimum};
}

}  // namespace varsort::internal
