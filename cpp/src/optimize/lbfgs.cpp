#include "optimize/lbfgs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace varsort::internal {
namespace {

constexpr Index kMemory = 6;
// A solve ends after this many small steps in a row.
constexpr Index kPatience = 6;
constexpr Index kMostSteps = 10000;
constexpr int kMostBacktracks = 60;
constexpr double kSufficientDecrease = 1e-4;

// y += factor x, and then the inner product of y with z. As a plain loop, it waits on its one sum.
double add_scaled_and_dot(Dense& y, double factor, const Dense& x, const Dense& z) {
  Doubles totals[2] = {};
  double* out = y.data();
  const double *from = x.data(), *other = z.data();
  const auto step = [&](Index i, Doubles& total) {
    const Doubles value = load(out + i) + factor * load(from + i);
    store(out + i, value);
    total += value * load(other + i);
  };
  const Index size = y.size();
  Index i = 0;
  for (; i + 2 * kLanes <= size; i += 2 * kLanes) {
    step(i, totals[0]);
    step(i + kLanes, totals[1]);
  }
  if (i < size) step(i, totals[0]);
  return sum(totals[0] + totals[1]);
}

Dense zero_weights(const Problem& problem) {
  return Dense::zeros(problem.l1_factors.rows(), problem.l1_factors.cols());
}

}  // namespace

Iterate::Iterate(const Problem& problem)
    : weights(zero_weights(problem)),
      loss_gradient(zero_weights(problem)),
      h_slopes(zero_weights(problem)) {}

void Iterate::copy_from(const Iterate& other) {
  for (Dense Iterate::* part : {&Iterate::weights, &Iterate::loss_gradient, &Iterate::h_slopes}) {
    std::copy_n((other.*part).data(), weights.size(), (this->*part).data());
  }
  loss = other.loss;
  l1_term = other.l1_term;
  h = other.h;
}

Lbfgs::Lbfgs(const Problem& problem, const Job& job)
    : problem_(problem), job_(job), trial_(problem), history_(kMemory) {
  for (Dense* matrix :
       {&gradient_, &steepest_, &h_gradient_, &loss_curvatures_, &inverse_diagonal_, &direction_})
    *matrix = zero_weights(problem);
  for (Pair& entry : history_) entry = {zero_weights(problem), zero_weights(problem), 0, 0};
}

void Lbfgs::evaluate(Iterate& at) {
  ++n_evaluations_;
  at.h = problem_.constraint.evaluate(at.weights, at.h_slopes, job_);
  at.loss = problem_.loss.evaluate(at.weights, at.loss_gradient, job_);
  const double *weight = at.weights.data(), *l1_factor = problem_.l1_factors.data();
  const Index size = at.weights.size();
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (Index i = 0; i < size; ++i) total += l1_factor[i] * std::abs(weight[i]);
  at.l1_term = total;
}

// Computes the gradients and the diagonal at a new point, and completes the step that led to it.
void Lbfgs::prepare(const Iterate& at, const Penalty& penalty, bool has_stepped) {
  const double slope = penalty.slope(at);
  const double *weight = at.weights.data(), *h_slope = at.h_slopes.data();
  const double *loss_gradient = at.loss_gradient.data(), *loss_curvature = loss_curvatures_.data();
  const double *l1_factor = problem_.l1_factors.data(), *step = pair(kMemory - 1).step.data();
  double *gradient = gradient_.data(), *h_gradient = h_gradient_.data();
  double *steepest = steepest_.data(), *inverse_diagonal = inverse_diagonal_.data();
  double* change = pair(kMemory - 1).change.data();
  const Index size = gradient_.size();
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
  const Index size = direction_.size();
  double* direction = direction_.data();
  std::copy_n(steepest_.data(), size, direction);
  double product = n_pairs_ > 0 ? dot(pair(0).step.data(), direction, size) : 0;
  for (Index age = 0; age < n_pairs_; ++age) {
    Pair& entry = pair(age);
    entry.share = product * entry.inverse_curvature;
    product = add_scaled_and_dot(direction_, -entry.share, entry.change,
                                 pair(std::min(age + 1, n_pairs_ - 1)).step);
  }

  // Sherman and Morrison's formula inverts the diagonal plus rho grad h grad h'. Correlated
  // columns make the true curvature larger, so the result is scaled to fit the newest pair.
  const double* change = n_pairs_ > 0 ? pair(0).change.data() : direction;
  const double *h_gradient = h_gradient_.data(), *inverse_diagonal = inverse_diagonal_.data();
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

  product = n_pairs_ > 0 ? dot(pair(n_pairs_ - 1).change.data(), direction, size) : 0;
  for (Index age = n_pairs_ - 1; age >= 0; --age) {
    const Pair& entry = pair(age);
    product = add_scaled_and_dot(direction_, entry.share - product * entry.inverse_curvature,
                                 entry.step, pair(std::max<Index>(age - 1, 0)).change);
  }
}

// Backtracks along the direction, with each weight stopping at zero rather than changing sign.
bool Lbfgs::search_line(const Iterate& at, const Penalty& penalty, double least_gain, Dense& step) {
  const double start = penalty.objective(at);
  const Index size = step.size();
  const double *weight = at.weights.data(), *l1_factor = problem_.l1_factors.data();
  const double *steepest = steepest_.data(), *direction = direction_.data();
  double *moved = trial_.weights.data(), *taken = step.data();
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
      evaluate(trial_);
      const double rise = penalty.objective(trial_) - start;
      if (rise <= kSufficientDecrease * slope) return true;
      // The minimum of the parabola through what is known, within bounds.
      shrink = std::isfinite(rise) ? std::clamp(slope / (2 * (slope - rise)), 0.1, 0.5) : 0.1;
    } else if (attempt > 4) {
      return false;
    }
    length *= shrink;
  }
  return false;
}

bool Lbfgs::minimise(Iterate& at, const Penalty& penalty, double tolerance,
                     const std::function<bool()>& should_stop) {
  problem_.loss.curvature(at.weights, loss_curvatures_, job_);
  n_pairs_ = 0;
  prepare(at, penalty, false);
  for (Index n_steps = 0, n_quiet = 0; n_steps < kMostSteps && !should_stop(); ++n_steps) {
    find_direction(penalty.rho);
    const double small_fall =
        tolerance * std::min(problem_.typical_loss, std::abs(penalty.objective(at)));
    if (!search_line(at, penalty, 1e-3 * small_fall, pair(kMemory - 1).step)) {
      if (n_pairs_ == 0) return true;
      n_pairs_ = 0;
      continue;
    }
    const double fall = penalty.objective(at) - penalty.objective(trial_);
    std::swap(at, trial_);
    n_quiet = fall <= small_fall ? n_quiet + 1 : 0;
    if (n_quiet >= kPatience) return true;
    prepare(at, penalty, true);
  }
  return false;
}

}  // namespace varsort::internal
