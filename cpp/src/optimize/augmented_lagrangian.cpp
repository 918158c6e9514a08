#include "optimize/augmented_lagrangian.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "optimize/lbfgs.hpp"

namespace varsort::internal {
namespace {

// The solve that reaches h_tol gives the weights.
constexpr double kFinalTolerance = 1e-8;
// Once h is this share of the first round's, the large weights have settled. The rounds from there
// to the last only shrink small ones, and on a large graph they are rougher still.
constexpr Index kLarge = 200;
constexpr double kSettledShare = 0.02, kShrinkingTolerance = 3e-5;

// h falls by a similar factor in each round.
double progress_at(double h, double h_tol) {
  return std::clamp(std::log(h + 1e-300) / std::log(std::clamp(h_tol, 1e-20, 0.5)), 0.0, 1.0);
}

}  // namespace

LagrangianResult solve_constrained(const Problem& problem, const LagrangianLimits& limits,
                                   const Job& job) {
  Job stage = job.stage(0, 0);
  Lbfgs solver(problem, stage);
  bool is_late = false;
  const std::function<bool()> should_stop = [&] {
    stage.poll(0);
    if (limits.time_limit) {
      const std::chrono::duration<double> elapsed =
          std::chrono::steady_clock::now() - limits.started;
      is_late = elapsed.count() >= *limits.time_limit;
    }
    return is_late;
  };

  LagrangianResult result;
  Penalty penalty{1, 0};
  const Index rows = problem.l1_factors.rows(), cols = problem.l1_factors.cols();
  auto accepted = Dense::zeros(rows, cols), trial = Dense::zeros(rows, cols);
  Terms terms;
  double h = HUGE_VAL, first_h = 0;
  while (result.n_rounds < limits.max_iter && result.stop_reason == StopReason::max_iter) {
    bool is_minimum = false;
    while (true) {
      std::copy_n(accepted.data(), accepted.size(), trial.data());
      // A solve that misses a quarter of h is thrown away, unless rho can grow no further.
      const bool is_last =
          10 * penalty.rho >= limits.rho_max || result.n_rounds + 1 == limits.max_iter;
      const double most_h = 10 * penalty.rho >= limits.rho_max ? HUGE_VAL : h / 4;
      const bool is_shrinking = rows >= kLarge && h < kSettledShare * first_h && !is_last;
      const Lbfgs::Outcome rough = solver.minimise(
          trial, penalty, {is_shrinking ? kShrinkingTolerance : kRoughTolerance, most_h},
          should_stop);
      terms = rough.terms;
      is_minimum = rough.is_minimum;
      if (is_minimum && terms.h <= limits.h_tol)
        terms = solver.minimise(trial, penalty, {kFinalTolerance, most_h}, should_stop).terms;
      if (terms.h <= h / 4 || is_late) break;
      penalty.rho *= 10;
      if (penalty.rho >= limits.rho_max) break;
    }
    ++result.n_rounds;
    std::swap(accepted, trial);
    h = problem.constraint.calibrate(accepted, terms.h, stage);
    if (result.n_rounds == 1) first_h = h;
    penalty.alpha += penalty.rho * h;
    const double done = progress_at(h, limits.h_tol);
    solver.set_job(stage = job.stage(done, done));

    if (is_late) {
      result.stop_reason = StopReason::time_limit;
    } else if (h <= limits.h_tol) {
      result.stop_reason = is_minimum ? StopReason::converged : StopReason::stalled;
    } else if (penalty.rho >= limits.rho_max) {
      result.stop_reason = StopReason::rho_max;
    }
  }

  result.weights = std::move(accepted);
  result.loss = terms.loss;
  result.l1_term = terms.l1_term;
  result.h = h;
  result.rho = penalty.rho;
  result.n_evaluations = solver.n_evaluations();
  return result;
}

}  // namespace varsort::internal
