#include "varsort/golem.hpp"

#include <cmath>
#include <utility>

#include "learn/continuous/likelihood.hpp"
#include "learn/continuous/losses.hpp"
#include "learn/continuous/pruning.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort {
namespace {

using internal::Dense;
using internal::GolemObjective;
using internal::Job;
using internal::require_at_least;

constexpr double kEqualLambda1 = 0.02, kUnequalLambda1 = 0.002;
constexpr Index kCalibrateEvery = 100;

// Kingma and Ba (2015), with their constants.
class Adam {
 public:
  Adam(Index d, double rate)
      : rate_(rate), mean_(Dense::zeros(d, d)), square_(Dense::zeros(d, d)) {}

  void step(const Dense& from, const Dense& gradient, Dense& to) {
    mean_bias_ *= 0.9;
    square_bias_ *= 0.999;
    const double root = std::sqrt(1 - square_bias_);
    const double rate = rate_ * root / (1 - mean_bias_), epsilon = 1e-8 * root;
    const Index size = from.size();
    double* __restrict mean = mean_.data(), * __restrict square = square_.data(), * __restrict out = to.data();
    for (Index i = 0; i < size; ++i) {
      const double slope = gradient.data()[i];
      mean[i] = 0.9 * mean[i] + 0.1 * slope;
      square[i] = 0.999 * square[i] + 0.001 * slope * slope;
      out[i] = from.data()[i] - rate * mean[i] / (std::sqrt(square[i]) + epsilon);
    }
  }

 private:
  double rate_, mean_bias_ = 1, square_bias_ = 1;
  Dense mean_, square_;
};

// Leaves `weights`, and the objective's own state, at the last point with a finite gradient.
void descend(GolemObjective& objective, const GolemObjective::Terms& terms,
             const GolemOptions& options, Dense& weights, GolemResult& result, const Job& job) {
  const Index d = weights.rows();
  Adam adam(d, options.learning_rate);
  auto gradient = Dense::zeros(d, d), next = Dense::zeros(d, d);
  result.overflowed = !objective.differentiate(weights, terms, gradient, job.stage(0, 0));
  for (Index step = 0; step < options.n_steps && !result.overflowed; ++step) {
    const double done = internal::fraction(step, options.n_steps);
    const Job stage = job.stage(done, done);
    stage.poll(0);
    adam.step(weights, gradient, next);
    result.overflowed = !objective.differentiate(next, terms, gradient, stage);
    if (result.overflowed) {
      objective.differentiate(weights, terms, gradient, stage);
    } else {
      std::swap(weights, next);
      if (++result.n_steps % kCalibrateEvery == 0) objective.calibrated_h(weights, stage);
    }
  }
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

  GolemObjective objective(covariance);
  GolemResult result;
  auto weights = Dense::zeros(d, d);
  const double warm_up = options.equal_variances ? 0 : 0.5;
  if (!options.equal_variances) {
    descend(objective, {true, kEqualLambda1, options.lambda2}, options, weights, result,
            job.stage(0, warm_up));
  }
  const GolemObjective::Terms terms{options.equal_variances, lambda1, options.lambda2};
  descend(objective, terms, options, weights, result, job.stage(warm_up, 1));
  result.h = objective.calibrated_h(weights, job.stage(1, 1));
  result.objective = objective.value(weights, terms, result.h);
  internal::prune_to_dag(weights, options.w_threshold, result, job);
  return result;
}

}  // namespace varsort
