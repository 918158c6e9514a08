// The optimisers on a problem that no learner has, whose answer is known.
#include <doctest/doctest.h>

#include <algorithm>

#include "learn/continuous/acyclicity.hpp"
#include "optimize/adam.hpp"
#include "optimize/augmented_lagrangian.hpp"

using namespace varsort;
using namespace varsort::internal;

namespace {

// Two variables, and one further cause.
constexpr double kTarget[2][3] = {{1, 0.7, -3}, {2, 1, 0.4}};

// Half the squared distance from the target.
class Distance final : public Loss {
 public:
  double evaluate(Weights weights, Dense& gradient, const Job& /*job*/) override {
    for (Index i = 0; i < 2; ++i) {
      for (Index j = 0; j < 3; ++j) gradient[i][j] = weights.matrix[i][j] - kTarget[i][j];
    }
    return dot(gradient.data(), gradient.data(), gradient.size()) / 2;
  }

  void curvature(const Dense& /*weights*/, Dense& curvatures, const Job& /*job*/) override {
    for (Index i = 0; i < 2; ++i) std::fill_n(curvatures[i], 3, 1.0);
  }
};

}  // namespace

TEST_CASE("the constraint breaks a cycle, and leaves further causes to their own l1 factor") {
  auto identity = Dense::zeros(2, 2), factors = Dense::zeros(2, 3);
  identity[0][0] = identity[1][1] = 1;
  factors[0][0] = factors[1][1] = kHeldAtZero;
  factors[0][1] = factors[1][0] = 0.1;
  factors[0][2] = factors[1][2] = 0.5;
  Distance loss;
  Acyclicity acyclicity(identity);
  const LagrangianResult result =
      solve_constrained({loss, acyclicity, factors, 1}, {100, 1e-10, 1e16, {}, {}}, Context{});
  CHECK(result.stop_reason == StopReason::converged);
  // Each weight is its target less its factor, and the weaker edge of the cycle goes.
  constexpr double kExpected[2][3] = {{0, 0, -2.5}, {1.9, 0, 0}};
  for (Index i = 0; i < 2; ++i) {
    for (Index j = 0; j < 3; ++j)
      CHECK(result.weights[i][j] == doctest::Approx(kExpected[i][j]).epsilon(1e-4));
  }
}

TEST_CASE("Adam's first step has the length of its rate, and its last reach the minimum") {
  Distance loss;
  Adam adam(2, 3, {0.01, 0.99});
  auto weights = Dense::zeros(2, 3), gradient = Dense::zeros(2, 3);
  for (int step = 0; step < 5000; ++step) {
    loss.evaluate(weights, gradient, Context{});
    adam.step(weights, gradient, weights);
    if (step == 0) CHECK(weights[0][2] == doctest::Approx(-0.01));
  }
  CHECK(loss.evaluate(weights, gradient, Context{}) < 1e-8);
}
