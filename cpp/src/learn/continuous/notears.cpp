#include "varsort/notears.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iterator>

#include "graph/window.hpp"
#include "learn/continuous/acyclicity.hpp"
#include "learn/continuous/known_edges.hpp"
#include "learn/continuous/losses.hpp"
#include "learn/continuous/pruning.hpp"
#include "moments/series.hpp"
#include "optimize/augmented_lagrangian.hpp"
#include "runtime/denormals.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "varsort/dynotears.hpp"

namespace varsort {
namespace {

using internal::Dense;
using internal::Job;
using internal::kHeldAtZero;
using internal::require_at_least;

void check(const NotearsOptions& options) {
  require_at_least("lambda1", options.lambda1, 0);
  require_at_least("max_iter", options.max_iter, 1);
  require_at_least("h_tol", options.h_tol, 0);
  require_at_least("rho_max", options.rho_max, 1);
  require_at_least("w_threshold", options.w_threshold, 0);
  if (options.time_limit) require_at_least("time_limit", *options.time_limit, 0);
}

// Any causes after the first d are lagged.
Dense l1_factors(Index n_causes, Index d, const NotearsOptions& options, double lambda_lagged) {
  auto factors = Dense::zeros(d, n_causes);
  for (Index j = 0; j < d; ++j) {
    std::fill_n(factors[j], d, options.lambda1);
    std::fill(factors[j] + d, factors[j] + n_causes, lambda_lagged);
    factors[j][j] = kHeldAtZero;
  }
  internal::mark_edges("forbidden", options.forbidden, kHeldAtZero, factors);
  return factors;
}

std::vector<internal::Entry> entries_of(const Graph& graph) {
  std::vector<internal::Entry> entries;
  for (Node target = 0; target < graph.n_nodes(); ++target) {
    for (const Link& parent : graph.parents(target)) entries.push_back({target, parent.node});
  }
  return entries;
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

// The l2 loss is a difference of terms the size of the largest variance, and has their rounding.
bool is_lost_in_rounding(double loss, const std::vector<double>& deviations) {
  const double largest = *std::max_element(deviations.begin(), deviations.end());
  return 1e-16 * largest * largest > 10 * internal::kRoughTolerance * loss;
}

NotearsResult solve(const internal::Statistics& statistics, Index d, const NotearsOptions& options,
                    double lambda_lagged, const Job& job) {
  const auto started = std::chrono::steady_clock::now();
  check(options);
  const Index n_causes = statistics.n_nodes();
  internal::require_memory(8 * internal::product(n_causes, 38 * d + 2 * n_causes), "NOTEARS");
  Dense factors = l1_factors(n_causes, d, options, lambda_lagged);
  const Graph required = internal::required_dag(options.required, factors, job);
  internal::mark_edges("required", options.required, 0, factors);
  const Dense covariance = internal::covariance_of(statistics, job.stage(0, 0));
  const auto loss = internal::make_loss(options.loss_type, statistics, covariance, job);
  const internal::FlushDenormals flush;
  internal::Acyclicity acyclicity(covariance, d, entries_of(required));
  const std::vector<double> deviations(statistics.deviations.begin(),
                                       statistics.deviations.begin() + d);
  const double typical = typical_loss(deviations, options.loss_type);
  const internal::LagrangianResult solved = internal::solve_constrained(
      {*loss, acyclicity, factors, typical},
      {options.max_iter, options.h_tol, options.rho_max, options.time_limit, started}, job);

  NotearsResult result;
  result.stop_reason = solved.stop_reason;
  if (solved.stop_reason == StopReason::converged && options.loss_type == LossType::l2 &&
      is_lost_in_rounding(std::min(typical, std::abs(solved.loss)), statistics.deviations)) {
    result.stop_reason = StopReason::stalled;
  }
  result.h = solved.h;
  result.rho = solved.rho;
  result.objective = solved.loss + solved.l1_term;
  result.n_rounds = solved.n_rounds;
  result.n_evaluations = solved.n_evaluations;
  internal::prune_to_dag(solved.weights, options.w_threshold,
                         internal::CycleRule::weakest_on_a_cycle, required, result, job);
  return result;
}

}  // namespace

NotearsResult notears(const Moments& moments, const NotearsOptions& options,
                      const Context& context) {
  return solve(moments.statistics(), moments.n_nodes(), options, 0, context);
}

DynotearsResult dynotears(const Moments& moments, const DynotearsOptions& options,
                          const Context& context) {
  const internal::Series& series = internal::require_series(moments.statistics(), "DYNOTEARS");
  require_at_least("lambda_w", options.lambda_w, 0);
  require_at_least("lambda_a", options.lambda_a, 0);
  const Index d = moments.n_nodes();
  std::vector<LaggedEdge> forbidden;
  // A weight of a node on itself at lag 0 is zero anyway.
  std::copy_if(options.forbidden.begin(), options.forbidden.end(), std::back_inserter(forbidden),
               [](const LaggedEdge& edge) { return edge.lag != 0 || edge.source != edge.target; });
  const NotearsOptions plain{options.lambda_w,
                             LossType::l2,
                             options.max_iter,
                             options.h_tol,
                             options.rho_max,
                             options.w_threshold,
                             LaggedGraph(d, series.max_lag(), forbidden, context).window().edges(),
                             options.time_limit};
  NotearsResult solution =
      solve(series.design, d, plain, options.lambda_a, internal::naming_lags(context, d));
  LaggedGraph graph = LaggedGraph::from_window(solution.graph, d);
  return {std::move(graph), std::move(solution)};
}

}  // namespace varsort
