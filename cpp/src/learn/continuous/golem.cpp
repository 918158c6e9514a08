#include "varsort/golem.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "learn/continuous/acyclicity.hpp"
#include "learn/continuous/likelihood.hpp"
#include "learn/continuous/losses.hpp"
#include "learn/continuous/pruning.hpp"
#include "optimize/adam.hpp"
#include "runtime/denormals.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort {
namespace {

using internal::Dense;
using internal::Job;
using internal::require_at_least;

constexpr double kEqualLambda1 = 0.02, kUnequalLambda1 = 0.002;
constexpr Index kCalibrateEvery = 100;

// One run of Adam. It leaves `weights` at the last point with a finite gradient, and fills in the
// result's figures there.
void descend(internal::GaussianLikelihood likelihood, internal::Acyclicity& acyclicity,
             double lambda1, const GolemOptions& options, Dense& weights, GolemResult& result,
             const Job& job) {
  const Index d = weights.rows();
  internal::Adam adam(d, d, {options.learning_rate});
  auto gradient = Dense::zeros(d, d), h_slopes = Dense::zeros(d, d), next = Dense::zeros(d, d);
  auto l1_factors = Dense::zeros(d, d);
  for (Index i = 0; i < d; ++i) {
    std::fill_n(l1_factors[i], d, lambda1);
    l1_factors[i][i] = internal::kHeldAtZero;
  }
  Job stage = job.stage(0, 0);
  double rough_h = 0;
  const auto differentiate = [&](const Dense& at) {
    rough_h = acyclicity.evaluate(at, stage);
    acyclicity.copy_slopes(h_slopes);
    return likelihood.differentiate(at, gradient, stage) && std::isfinite(rough_h) &&
           internal::add_penalties(at, {1, l1_factors, options.lambda2, h_slopes}, gradient);
  };

  result.overflowed = !differentiate(weights);
  for (Index step = 0; step < options.n_steps && !result.overflowed; ++step) {
    const double done = internal::fraction(step, options.n_steps);
    stage = job.stage(done, done);
    stage.poll(0);
    adam.step(weights, gradient, next);
    result.overflowed = !differentiate(next);
    if (result.overflowed) break;
    std::swap(weights, next);
    if (++result.n_steps % kCalibrateEvery == 0) acyclicity.calibrate(weights, rough_h, stage);
  }

  if (result.overflowed) differentiate(weights);
  result.h = acyclicity.calibrate(weights, rough_h, stage);
  result.objective = likelihood.value() + options.lambda2 * result.h;
  for (Index i = 0; i < weights.size(); ++i)
    result.objective += lambda1 * std::abs(weights.data()[i]);
}

}  // namespace

GolemResult golem(const Moments& moments, const GolemOptions& options, const Context& context) {
  const double lambda1 =
      options.lambda1.value_or(options.equal_variances ? kEqualLambda1 : kUnequalLambda1);
  require_at_least("lambda1", lambda1, 0);
  require_at_least("lambda2", options.lambda2, 0);
  require_at_least("learning_rate", options.learning_rate, 1e-300);
  require_at_least("n_steps", options.n_steps, 1);
  require_at_least("w_threshold", options.w_threshold, 0);
  const Job job(context);
  const internal::Statistics& statistics = moments.statistics();
  statistics.require_variation(job);
  const Index d = statistics.n_nodes();
  internal::require_memory(8 * 20 * internal::product(d, d), "GOLEM");
  const Dense covariance = internal::covariance_of(statistics, job.stage(0, 0));
  const internal::FlushDenormals flush;

  internal::Acyclicity acyclicity(covariance);
  GolemResult result;
  auto weights = Dense::zeros(d, d);
  const double warm_up = options.equal_variances ? 0 : 0.5;
  if (!options.equal_variances) {
    descend({covariance, true}, acyclicity, kEqualLambda1, options, weights, result,
            job.stage(0, warm_up));
  }
  descend({covariance, options.equal_variances}, acyclicity, lambda1, options, weights, result,
          job.stage(warm_up, 1));
  auto by_target = Dense::zeros(d, d);
  internal::transpose(weights, by_target, 1);
  internal::prune_to_dag(by_target, options.w_threshold, internal::CycleRule::weakest_of_all,
                         Graph(d), result, job);
  return result;
}

}  // namespace varsort
