#include "optimize/augmented_lagrangian.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "optimize/lbfgs.hpp"

namespace varsort::internal {
namespace {

// The solve that reaches h_tol gives the weights.
constexpr double kFinalTolerance = 1e-8;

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
  Iterate accepted(problem), trial(problem);
  solver.evaluate(accepted);
  double h = HUGE_VAL;
  while (result.n_rounds < limits.max_iter && result.stop_reason == StopReason::max_iter) {
    bool is_minimum = false;
    while (true) {
      trial.copy_from(accepted);
      is_minimum = solver.minimise(trial, penalty, kRoughTolerance, should_stop);
      if (is_minimum && trial.h <= limits.h_tol)
        solver.minimise(trial, penalty, kFinalTolerance, should_stop);
      if (trial.h <= h / 4 || is_late) break;
      penalty.rho *= 10;
      if (penalty.rho >= limits.rho_max) break;
    }
    ++result.n_rounds;
    std::swap(accepted, trial);
    const Constraint::Calibration exact =
        problem.constraint.calibrate(accepted.weights, accepted.h, stage);
    if (exact.has_changed) solver.evaluate(accepted);
    h = exact.h;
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

  result.weights = std::move(accepted.weights);
  result.loss = accepted.loss;
  result.l1_term = accepted.l1_term;
  result.h = h;
  result.rho = penalty.rho;
  result.n_evaluations = solver.n_evaluations();
  return result;
}

}  // namespace varsort::internal
