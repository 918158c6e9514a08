#include "varsort/dagma.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "learn/continuous/known_edges.hpp"
#include "learn/continuous/log_determinant.hpp"
#include "learn/continuous/losses.hpp"
#include "learn/continuous/pruning.hpp"
#include "optimize/adam.hpp"
#include "runtime/denormals.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

constexpr double kTolerance = 1e-6, kLeastRate = 1e-16;
// A stage that leaves the domain starts again with a larger s, until s is past this.
constexpr double kMostRestartedS = 0.9, kRiseOfS = 0.1;

void check(const DagmaOptions& options) {
  if (options.loss_type == LossType::poisson) fail("DAGMA's loss_type must be 'l2' or 'logistic'");
  require_at_least("lambda1", options.lambda1, 0);
  require_at_least("w_threshold", options.w_threshold, 0);
  require_at_least("T", options.T, 1);
  require_at_least("mu_init", options.mu_init, 0);
  require_at_least("mu_factor", options.mu_factor, 0);
  if (options.s.empty()) fail("s must have at least one value");
  for (const double s : options.s) require_at_least("s", s, 1e-6);
  require_at_least("warm_iter", options.warm_iter, 0);
  require_at_least("max_iter", options.max_iter, 1);
  require_at_least("checkpoint", options.checkpoint, 1);
  require_at_least("lr", options.lr, kLeastRate);
  for (const auto& [name, decay] :
       {std::pair("beta_1", options.beta_1), {"beta_2", options.beta_2}}) {
    if (!(decay >= 0 && decay < 1)) fail(name, " must be at least 0 and below 1, got ", decay);
  }
}

struct Stage {
  double mu, s, rate;
  Index n_steps;
};

class Descent {
 public:
  enum class Outcome : std::uint8_t { finished, left_the_domain, overflowed };

  Descent(Loss& loss, Index d, const DagmaOptions& options, const Job& job)
      : loss_(loss), options_(options), acyclicity_(d) {
    for (Dense* matrix : {&weights, &l1_factors_, &next_, &gradient_, &slopes_})
      *matrix = Dense::zeros(d, d);
    for (Index i = 0; i < d; ++i) std::fill_n(l1_factors_[i], d, options.lambda1);
    mark_edges("include_edges", options.include_edges, -options.lambda1, l1_factors_);
    mark_edges("exclude_edges", options.exclude_edges, kHeldAtZero, l1_factors_);
    for (const Edge& edge : options.include_edges) {
      if (l1_factors_[edge.target][edge.source] == kHeldAtZero)
        fail("the edge ", job.name(edge.source), " -> ", job.name(edge.target),
             " is both included and excluded");
    }
  }

  // Leaves `weights` at the last point inside the domain.
  Outcome run(Stage stage, const Job& job) {
    Adam adam(weights.rows(), weights.rows(), {stage.rate, options_.beta_1, options_.beta_2});
    if (!acyclicity_.differentiate(weights, stage.s, slopes_, job)) return Outcome::left_the_domain;
    double last_objective = HUGE_VAL;
    for (Index step = 1; step <= stage.n_steps; ++step, ++n_steps) {
      const double done = fraction(step - 1, stage.n_steps);
      const Job now = job.stage(done, done);
      now.poll(0);
      loss_.evaluate(weights, gradient_, now);
      if (!add_penalties(weights, {stage.mu, l1_factors_, 1, slopes_}, gradient_))
        return Outcome::overflowed;
      adam.step(weights, gradient_, next_);
      while (!acyclicity_.differentiate(next_, stage.s, slopes_, now)) {
        if (stage.s <= kMostRestartedS) return Outcome::left_the_domain;
        if (adam.halve_last_step(weights, next_) <= kLeastRate) return Outcome::finished;
      }
      std::swap(weights, next_);
      if (step % options_.checkpoint != 0) continue;
      const double objective = stage.mu * penalised_loss(now) + h(stage.s, now);
      if (std::abs(objective / last_objective - 1) <= kTolerance) {
        ++n_steps;
        break;
      }
      last_objective = objective;
    }
    return Outcome::finished;
  }

  double penalised_loss(const Job& job) {
    double total = 0;
    for (Index i = 0; i < weights.size(); ++i) total += std::abs(weights.data()[i]);
    return loss_.evaluate(weights, gradient_, job) + options_.lambda1 * total;
  }

  double h(double s, const Job& job) {
    return acyclicity_.value(weights, s, job).value_or(HUGE_VAL);
  }

  Dense weights;
  Index n_steps = 0;

 private:
  Loss& loss_;
  const DagmaOptions& options_;
  LogDeterminant acyclicity_;
  Dense l1_factors_, next_, gradient_, slopes_;
};

}  // namespace
}  // namespace varsort::internal

namespace varsort {

DagmaResult dagma(const Moments& moments, const DagmaOptions& options, const Context& context) {
  using internal::Dense;
  using Outcome = internal::Descent::Outcome;
  internal::check(options);
  const internal::Job job(context);
  const Index d = moments.n_nodes();
  internal::require_memory(8 * 13 * internal::product(d, d), "DAGMA");
  const Dense covariance = internal::covariance_of(moments.statistics(), job.stage(0, 0));
  const auto loss = internal::make_loss(options.loss_type, moments.statistics(), covariance, job);
  const internal::FlushDenormals flush;

  internal::Descent descent(*loss, d, options, job);
  DagmaResult result;
  Dense start(d, d);
  double mu = options.mu_init, last_s = options.s[0];
  for (Index t = 0; t < options.T && !result.overflowed; ++t, mu *= options.mu_factor) {
    internal::Stage stage{mu, options.s[std::min<std::size_t>(t, options.s.size() - 1)], options.lr,
                          t + 1 < options.T ? options.warm_iter : options.max_iter};
    const internal::Job part =
        job.stage(internal::fraction(t, options.T), internal::fraction(t + 1, options.T));
    std::copy_n(descent.weights.data(), start.size(), start.data());
    Outcome outcome = descent.run(stage, part);
    while (outcome == Outcome::left_the_domain && stage.rate > internal::kLeastRate) {
      std::copy_n(start.data(), start.size(), descent.weights.data());
      stage.rate /= 2;
      stage.s += internal::kRiseOfS;
      outcome = descent.run(stage, part);
    }
    result.overflowed = outcome != Outcome::finished;
    if (outcome != Outcome::left_the_domain) last_s = stage.s;
  }

  const internal::Job end = job.stage(1, 1);
  result.n_steps = descent.n_steps;
  result.h = descent.h(last_s, end);
  result.objective = descent.penalised_loss(end);
  internal::prune_to_dag(descent.weights, options.w_threshold,
                         internal::CycleRule::weakest_on_a_cycle, Graph(d), result, end);
  return result;
}

}  // namespace varsort
