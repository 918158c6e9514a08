#include "varsort/notears.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iterator>

#include "optimize/lbfgs.hpp"
#include "learn/continuous/pruning.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort {
namespace {

using internal::Dense;
using internal::Iterate;
using internal::Job;
using internal::require_at_least;

// Early rounds only choose a basin. The solve that reaches h_tol gives the weights.
constexpr double kRoughTolerance = 1e-6, kFinalTolerance = 1e-8;

void check(const NotearsOptions& options) {
  require_at_least("lambda1", options.lambda1, 0);
  require_at_least("max_iter", options.max_iter, 1);
  require_at_least("h_tol", options.h_tol, 0);
  require_at_least("rho_max", options.rho_max, 1);
  require_at_least("w_threshold", options.w_threshold, 0);
  if (options.time_limit) require_at_least("time_limit", *options.time_limit, 0);
}

Dense allowed_weights(Index d, const std::vector<Edge>& forbidden) {
  auto allowed = Dense::zeros(d, d);
  for (Index i = 0; i < d; ++i) {
    std::fill_n(allowed[i], d, 1.0);
    allowed[i][i] = 0;
  }
  for (const Edge& edge : forbidden) {
    if (std::min(edge.source, edge.target) < 0 || std::max(edge.source, edge.target) >= d) {
      internal::fail("forbidden has the edge ", edge.source, " -> ", edge.target, ", but X has ", d,
                     " columns");
    }
    allowed[edge.source][edge.target] = 0;
    if (edge.undirected) allowed[edge.target][edge.source] = 0;
  }
  return allowed;
}

// The loss at W = 0 if every column had the median variance. One column on a huge scale must not
// make the progress of all the others look negligible.
double typical_loss(const std::vector<double>& deviations, LossType type) {
  std::vector<double> varying;
  std::copy_if(deviations.begin(), deviations.end(), std::back_inserter(varying),
               [](double deviation) { return deviation > 0; });
  if (type != LossType::l2 || varying.empty()) return HUGE_VAL;
  std::sort(varying.begin(), varying.end());
  return internal::product(varying.size()) * std::pow(varying[(varying.size() - 1) / 2], 2) / 2;
}

// h falls by a similar factor in each round.
double progress_at(double h, double h_tol) {
  return std::clamp(std::log(h + 1e-300) / std::log(std::clamp(h_tol, 1e-20, 0.5)), 0.0, 1.0);
}

}  // namespace

NotearsResult notears(const Moments& moments, const NotearsOptions& options,
                      const Context& context) {
  const auto started = std::chrono::steady_clock::now();
  check(options);
  const Job job(context);
  const internal::Statistics& statistics = moments.statistics();
  const Index d = statistics.n_nodes();
  internal::require_memory(8 * 40 * internal::product(d, d), "NOTEARS");
  const Dense allowed = allowed_weights(d, options.forbidden);
  const Dense covariance = internal::covariance_of(statistics, job.stage(0, 0));
  const auto loss = internal::make_loss(options.loss_type, statistics, covariance, job);
  const internal::FlushDenormals flush;
  internal::Acyclicity acyclicity(covariance);
  Job stage = job.stage(0, 0);
  const double typical = typical_loss(statistics.deviations, options.loss_type);
  internal::LagrangianSolver solver(*loss, acyclicity, allowed, typical, stage);

  bool is_late = false;
  const std::function<bool()> should_stop = [&] {
    stage.poll(0);
    if (options.time_limit) {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started;
      is_late = elapsed.count() >= *options.time_limit;
    }
    return is_late;
  };

  NotearsResult result;
  internal::Penalty penalty{options.lambda1, 1, 0};
  Iterate accepted(d), trial(d);
  solver.evaluate(accepted);
  double h = HUGE_VAL;
  result.stop_reason = StopReason::max_iter;
  while (result.n_rounds < options.max_iter) {
    bool is_minimum = false;
    while (true) {
      trial.copy_from(accepted);
      is_minimum = solver.minimise(trial, penalty, kRoughTolerance, should_stop);
      if (is_minimum && trial.h <= options.h_tol)
        solver.minimise(trial, penalty, kFinalTolerance, should_stop);
      if (trial.h <= h / 4 || is_late) break;
      penalty.rho *= 10;
      if (penalty.rho >= options.rho_max) break;
    }
    ++result.n_rounds;
    std::swap(accepted, trial);
    const int level = acyclicity.level();
    h = acyclicity.calibrate(accepted.weights, accepted.h, stage);
    if (acyclicity.level() != level) solver.evaluate(accepted);
    penalty.alpha += penalty.rho * h;
    const double done = progress_at(h, options.h_tol);
    solver.set_job(stage = job.stage(done, done));

    if (is_late) {
      result.stop_reason = StopReason::time_limit;
    } else if (h <= options.h_tol) {
      // The loss is a difference of terms the size of the largest variance, and has their rounding.
      const double rounding = 1e-16 * std::pow(*std::max_element(statistics.deviations.begin(),
                                                                 statistics.deviations.end()),
                                               2);
      is_minimum = is_minimum &&
                   (options.loss_type != LossType::l2 ||
                    rounding <= 10 * kRoughTolerance * std::min(typical, std::abs(accepted.loss)));
      result.stop_reason = is_minimum ? StopReason::converged : StopReason::stalled;
    } else if (penalty.rho >= options.rho_max) {
      result.stop_reason = StopReason::rho_max;
    }
    if (result.stop_reason != StopReason::max_iter) break;
  }

  result.h = h;
  result.rho = penalty.rho;
  result.objective = accepted.loss + options.lambda1 * accepted.l1_norm;
  result.n_evaluations = solver.n_evaluations();
  internal::prune_to_dag(accepted.weights, options.w_threshold, result, job);
  return result;
}

}  // namespace varsort
