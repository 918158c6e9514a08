// Every gradient against central differences.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "learn/continuous/acyclicity.hpp"
#include "learn/continuous/likelihood.hpp"
#include "learn/continuous/log_determinant.hpp"
#include "learn/continuous/losses.hpp"
#include "optimize/adam.hpp"
#include "runtime/random.hpp"
#include "varsort/model.hpp"

using namespace varsort;
using namespace varsort::internal;

namespace {

constexpr Index kNodes = 11;

Dense random_weights(Index d = kNodes) {
  Random random(1, Purpose::weights);
  auto weights = Dense::zeros(d, d);
  for (Index i = 0; i < d * d; ++i) {
    // They stay clear of the l1 term's kink at zero.
    if (i / d != i % d)
      weights[i / d][i % d] = random.uniform(0.05, 0.4) * (random.coin() ? 1 : -1);
  }
  return weights;
}

// `value(weights, gradient)` returns the function. The step balances rounding against truncation.
template <class Value>
void check_gradient(const Value& value, double step, double tolerance) {
  Dense weights = random_weights();
  auto gradient = Dense::zeros(kNodes, kNodes), unused = Dense::zeros(kNodes, kNodes);
  value(weights, gradient);
  for (Index i = 0; i < kNodes; ++i) {
    for (Index j = 0; j < kNodes; ++j) {
      if (i == j) continue;
      const double weight = weights[i][j];
      weights[i][j] = weight + step;
      const double above = value(weights, unused);
      weights[i][j] = weight - step;
      const double slope = (above - value(weights, unused)) / (2 * step);
      weights[i][j] = weight;
      CHECK(std::abs(slope - gradient[i][j]) < tolerance * (1 + std::abs(slope)));
    }
  }
}

Matrix data_for(Mechanism mechanism) {
  ModelOptions options;
  options.mechanism = mechanism;
  return simulate(kNodes, 1700, {1}, options).data;
}

}  // namespace

TEST_CASE("each loss has its gradient and curvature") {
  const Context context;
  for (const auto& [mechanism, type] : {std::pair(Mechanism::linear, LossType::l2),
                                        std::pair(Mechanism::logistic, LossType::logistic),
                                        std::pair(Mechanism::poisson, LossType::poisson)}) {
    const Matrix data = data_for(mechanism);
    const Moments moments(data);
    const Dense covariance = covariance_of(moments.statistics(), context);
    const auto loss = make_loss(type, moments.statistics(), covariance, context);
    check_gradient([&](const Dense& weights,
                       Dense& gradient) { return loss->evaluate(weights, gradient, context); },
                   3e-3, type == LossType::l2 ? 1e-9 : 2e-4);

    Dense weights = random_weights();
    auto curvatures = Dense::zeros(kNodes, kNodes), before = Dense::zeros(kNodes, kNodes),
         after = Dense::zeros(kNodes, kNodes);
    loss->curvature(weights, curvatures, context);
    loss->evaluate(weights, before, context);
    weights[2][5] += 1e-3;
    loss->evaluate(weights, after, context);
    CHECK(std::abs((after[2][5] - before[2][5]) / 1e-3 / curvatures[2][5] - 1) < 1e-2);
  }
}

TEST_CASE("h has its gradient in both precisions") {
  const Context context;
  for (const double first_variance : {1.0, 1e20}) {
    auto covariance = Dense::zeros(kNodes, kNodes);
    for (Index j = 0; j < kNodes; ++j) covariance[j][j] = j == 0 ? first_variance : 1;
    Acyclicity acyclicity(covariance);
    const auto h = [&](const Dense& weights, Dense& gradient) {
      const double rough = acyclicity.evaluate(weights, context);
      acyclicity.copy_slopes(gradient);
      for (Index i = 0; i < gradient.size(); ++i) gradient.data()[i] *= 2 * weights.data()[i];
      return acyclicity.calibrate(weights, rough, context);
    };
    check_gradient(h, 1e-5, first_variance == 1 ? 1e-6 : 1e-8);
  }
}

TEST_CASE("calibration finds a cycle longer than the polynomial") {
  constexpr Index d = 40;
  const Context context;
  auto ring = Dense::zeros(d, d), identity = Dense::zeros(d, d);
  for (Index j = 0; j < d; ++j) {
    ring[j][(j + 1) % d] = 4;
    identity[j][j] = 1;
  }
  // One lap from each node; two laps add less than 1e-22 of that.
  const double expected = d * std::pow(16, d) / std::tgamma(d + 1);
  Acyclicity acyclicity(identity);
  const double rough = acyclicity.evaluate(ring, context);
  CHECK(rough == 0);
  CHECK(std::abs(acyclicity.calibrate(ring, rough, context) / expected - 1) < 1e-10);
  CHECK(std::abs(acyclicity.evaluate(ring, context) / expected - 1) < Acyclicity::kTolerance);
}

TEST_CASE("sparse weights give the same loss, h and slopes, and lengthen the series as needed") {
  constexpr Index d = 150;
  const Context context;
  const Matrix data = simulate(d, 300, {1}).data;
  const Moments moments(data);
  const Dense covariance = covariance_of(moments.statistics(), context);
  const auto loss = make_loss(LossType::l2, moments.statistics(), covariance, context);
  auto weights = Dense::zeros(d, d), expected = Dense::zeros(d, d), found = Dense::zeros(d, d);
  // Rings of 10, each closed by an edge that is required.
  std::vector<Entry> required;
  for (std::int32_t j = 0; j < d; ++j) {
    if (j % 10 < 9) weights[j][j + 1] = 1.5;
    if (j % 10 == 9) required.push_back({j, j - 9});
  }
  const SparseRows<double> sparse = sparse_rows(weights);
  CHECK(loss->evaluate({weights, &sparse}, found, context) ==
        doctest::Approx(loss->evaluate(weights, expected, context)).epsilon(1e-12));
  CHECK(found[3][77] == doctest::Approx(expected[3][77]).epsilon(1e-12));

  Acyclicity acyclicity(covariance, d, required);
  acyclicity.plan(sparse.size());
  const double rough = acyclicity.evaluate({weights, &sparse}, context);
  const double h = d * std::pow(2.25, 9) / std::tgamma(11);
  CHECK(rough == 0);
  CHECK(acyclicity.calibrate(weights, rough, context) / h == doctest::Approx(1).epsilon(1e-6));
  CHECK(acyclicity.evaluate({weights, &sparse}, context) / h == doctest::Approx(1).epsilon(1e-3));
  double slope = 0;
  acyclicity.copy_slopes({{0, 1}}, &slope);
  CHECK(slope / (std::pow(2.25, 8) / std::tgamma(10)) == doctest::Approx(1).epsilon(1e-3));
}

TEST_CASE("the log-determinant has its gradient, and knows its domain") {
  const Context context;
  LogDeterminant small(kNodes);
  const auto h = [&](const Dense& weights, Dense& gradient) {
    CHECK(small.differentiate(weights, 0.9, gradient, context));
    for (Index i = 0; i < gradient.size(); ++i) gradient.data()[i] *= 2 * weights.data()[i];
    return small.value(weights, 0.9, context).value_or(HUGE_VAL);
  };
  check_gradient(h, 1e-5, 1e-6);

  // On a ring of squared weights a, the determinant is s^d - a^d.
  for (const Index d : {2, 32, 33, 77, 300}) {
    auto ring = Dense::zeros(d, d), slopes = Dense::zeros(d, d);
    for (Index j = 0; j < d; ++j) ring[j][(j + 1) % d] = std::sqrt(0.99);
    LogDeterminant acyclicity(d);
    CHECK_FALSE(acyclicity.differentiate(ring, 0.98, slopes, context));
    const double determinant = 1 - std::pow(0.99, d);
    CHECK(acyclicity.value(ring, 1, context) == doctest::Approx(-std::log(determinant)));
    CHECK(acyclicity.differentiate(ring, 1, slopes, context));
    CHECK(slopes[0][1] == doctest::Approx(std::pow(0.99, d - 1) / determinant).epsilon(1e-3));
  }
  // The walks along this chain overflow single precision.
  auto chain = Dense::zeros(40, 40), slopes = Dense::zeros(40, 40);
  for (Index j = 0; j < 39; ++j) chain[j][j + 1] = 10;
  CHECK(LogDeterminant(40).differentiate(chain, 1, slopes, context));
  CHECK(slopes[39][0] == doctest::Approx(1e78));
}

TEST_CASE("golem has its gradient") {
  const Context context;
  const Matrix data = data_for(Mechanism::linear);
  const Dense covariance = covariance_of(Moments(data).statistics(), context);
  Acyclicity acyclicity(covariance);
  auto slopes = Dense::zeros(kNodes, kNodes), l1_factors = Dense::zeros(kNodes, kNodes);
  for (Index i = 0; i < kNodes; ++i) std::fill_n(l1_factors[i], kNodes, 0.02);
  for (const bool equal_variances : {true, false}) {
    GaussianLikelihood likelihood(covariance, equal_variances);
    const auto value = [&](const Dense& weights, Dense& gradient) {
      const double rough = acyclicity.evaluate(weights, context);
      acyclicity.copy_slopes(slopes);
      CHECK(likelihood.differentiate(weights, gradient, context));
      CHECK(add_penalties(weights, {1, l1_factors, 5, slopes}, gradient));
      double total = likelihood.value() + 5 * acyclicity.calibrate(weights, rough, context);
      for (Index i = 0; i < weights.size(); ++i) total += 0.02 * std::abs(weights.data()[i]);
      return total;
    };
    check_gradient(value, 1e-5, 1e-5);
  }
}
