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

// y += factor x, and then the inner product of y with z.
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

}  // namespace

Iterate::Iterate(Index d)
    : weights(Dense::zeros(d, d)),
      loss_gradient(Dense::zeros(d, d)),
      back_walks(Dense::zeros(d, d)) {}

void Iterate::copy_from(const Iterate& other) {
  for (Dense Iterate::* part : {&Iterate::weights, &Iterate::loss_gradient, &Iterate::back_walks}) {
    std::copy_n((other.*part).data(), weights.size(), (this->*part).data());
  }
  loss = other.loss;
  l1_norm = other.l1_norm;
  h = other.h;
}

LagrangianSolver::LagrangianSolver(Loss& loss, Acyclicity& acyclicity, const Dense& allowed,
                                   double typical_loss, const Job& job)
    : loss_(loss),
      acyclicity_(acyclicity),
      allowed_(allowed),
      typical_loss_(typical_loss),
      job_(job),
      trial_(allowed.rows()),
      history_(kMemory) {
  const auto zeros = [&] { return Dense::zeros(allowed.rows(), allowed.rows()); };
  for (Dense* matrix :
       {&gradient_, &steepest_, &h_gradient_, &loss_curvatures_, &inverse_diagonal_, &direction_})
    *matrix = zeros();
  for (Pair& entry : history_) entry = {zeros(), zeros(), 0, 0};
}

void LagrangianSolver::evaluate(Iterate& at) {
  ++n_evaluations_;
  at.h = acyclicity_.evaluate(at.weights, at.back_walks, job_);
  at.loss = loss_.evaluate(at.weights, at.loss_gradient, job_);
  Doubles norm{};
  for (Index i = 0; i < at.weights.size(); i += kLanes) norm += abs(load(at.weights.data() + i));
  at.l1_norm = sum(norm);
}

// Computes the gradients and the diagonal at a new point, and completes the step that led to it.
void LagrangianSolver::prepare(const Iterate& at, const Penalty& penalty, Pair* newest) {
  const double slope = penalty.slope(at), lambda1 = penalty.lambda1;
  const Index size = gradient_.size();
  Doubles curvature{};
  for (Index i = 0; i < size; i += kLanes) {
    const Doubles weight = load(at.weights.data() + i), walks = 2 * load(at.back_walks.data() + i);
    const Doubles gradient = load(at.loss_gradient.data() + i) + slope * walks * weight;
    if (newest) {
      const Doubles change = gradient - load(gradient_.data() + i);
      store(newest->change.data() + i, change);
      curvature += change * load(newest->step.data() + i);
    }
    const Doubles off_zero = times_sign(max(abs(gradient) - lambda1, Doubles{}), gradient);
    const Doubles steepest =
        load(allowed_.data() + i) *
        (weight == 0 ? off_zero : gradient + times_sign(broadcast(lambda1), weight));
    const Doubles diagonal = load(loss_curvatures_.data() + i) + slope * walks;
    store(gradient_.data() + i, gradient);
    store(steepest_.data() + i, steepest);
    store(h_gradient_.data() + i, walks * weight);
    // A weight that the l1 term holds at zero takes no part in the step.
    store(inverse_diagonal_.data() + i,
          ((steepest != 0) & (diagonal > 0)) ? 1 / diagonal : Doubles{});
  }
  if (!newest) return;
  if (sum(curvature) > 0) {
    newest->inverse_curvature = 1 / sum(curvature);
    newest_ = (newest_ + 1) % kMemory;
    n_pairs_ = std::min<Index>(n_pairs_ + 1, kMemory);
  } else {
    n_pairs_ = std::min<Index>(n_pairs_, kMemory - 1);
  }
}

// The two-loop recursion. It leaves the negative of the direction.
void LagrangianSolver::find_direction(double rho) {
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
  Doubles along{}, stiffness{}, change_along{}, change_size{};
  for (Index i = 0; i < size; i += kLanes) {
    const Doubles inverse = load(inverse_diagonal_.data() + i), y = load(change + i);
    const Doubles scaled = load(h_gradient_.data() + i) * inverse;
    along += scaled * load(direction + i);
    stiffness += scaled * load(h_gradient_.data() + i);
    change_along += scaled * y;
    change_size += y * y * inverse;
  }
  const double softening = rho / (1 + rho * sum(stiffness)), share = softening * sum(along);
  const double misfit = n_pairs_ > 0
                            ? (sum(change_size) - softening * std::pow(sum(change_along), 2)) *
                                  pair(0).inverse_curvature
                            : 1;
  const double scale = 1 / std::max(1.0, misfit);
  for (Index i = 0; i < size; i += kLanes) {
    store(direction + i, (load(direction + i) - share * load(h_gradient_.data() + i)) *
                             (scale * load(inverse_diagonal_.data() + i)));
  }

  product = n_pairs_ > 0 ? dot(pair(n_pairs_ - 1).change.data(), direction, size) : 0;
  for (Index age = n_pairs_ - 1; age >= 0; --age) {
    const Pair& entry = pair(age);
    product = add_scaled_and_dot(direction_, entry.share - product * entry.inverse_curvature,
                                 entry.step, pair(std::max<Index>(age - 1, 0)).change);
  }
}

// Backtracks along the direction, with each weight stopping at zero rather than changing sign.
bool LagrangianSolver::search_line(const Iterate& at, const Penalty& penalty, double least_gain,
                                   Dense& step) {
  const double start = penalty.objective(at);
  const Index size = step.size();
  double length = 1;
  for (int attempt = 0; attempt < kMostBacktracks; ++attempt) {
    Doubles promised{};
    for (Index i = 0; i < size; i += kLanes) {
      const Doubles weight = load(at.weights.data() + i), steepest = load(steepest_.data() + i);
      Doubles moved = steepest == 0 ? weight : weight - length * load(direction_.data() + i);
      if (penalty.lambda1 > 0)
        moved = times_sign(moved, weight == 0 ? -steepest : weight) > 0 ? moved : Doubles{};
      store(trial_.weights.data() + i, moved);
      store(step.data() + i, moved - weight);
      promised += steepest * (moved - weight);
    }
    const double slope = sum(promised);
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

bool LagrangianSolver::minimise(Iterate& at, const Penalty& penalty, double tolerance,
                                const std::function<bool()>& should_stop) {
  loss_.curvature(at.weights, loss_curvatures_, job_);
  n_pairs_ = 0;
  prepare(at, penalty, nullptr);
  for (Index n_steps = 0, n_quiet = 0; n_steps < kMostSteps && !should_stop(); ++n_steps) {
    find_direction(penalty.rho);
    Pair& next = pair(kMemory - 1);
    const double small_fall = tolerance * std::min(typical_loss_, std::abs(penalty.objective(at)));
    if (!search_line(at, penalty, 1e-3 * small_fall, next.step)) {
      if (n_pairs_ == 0) return true;
      n_pairs_ = 0;
      continue;
    }
    const double fall = penalty.objective(at) - penalty.objective(trial_);
    std::swap(at, trial_);
    n_quiet = fall <= small_fall ? n_quiet + 1 : 0;
    if (n_quiet >= kPatience) return true;
    prepare(at, penalty, &next);
  }
  return false;
}

}  // namespace varsort::internal
