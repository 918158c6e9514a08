#include <doctest/doctest.h>

#include <Eigen/Core>
#include <cmath>
#include <numeric>

#include "linalg/cholesky.hpp"
#include "linalg/elementwise.hpp"
#include "linalg/multiply.hpp"
#include "linalg/qr.hpp"
#include "moments/statistics.hpp"

using namespace varsort;
using namespace varsort::internal;
using Eigen::MatrixXd;

namespace {

// Sums of a few thousand terms of size 1 round to well within this.
constexpr double kRounding = 1e-11;

MatrixXd to_eigen(const Dense& matrix) {
  return MatrixXd::NullaryExpr(matrix.rows(), matrix.cols(),
                               [&](Index i, Index j) { return matrix[i][j]; });
}

Dense random_dense(Index rows, Index cols) {
  const MatrixXd values = MatrixXd::Random(rows, cols);
  auto matrix = Dense::zeros(rows, cols);
  for (Index i = 0; i < rows * cols; ++i) matrix[i % rows][i / rows] = values(i);
  return matrix;
}

bool close(const MatrixXd& a, const MatrixXd& b) {
  return ((a - b).array().abs() < kRounding).all();
}

}  // namespace

TEST_CASE("multiply equals eigen for every remainder") {
  for (const Index rows : {1, 7, 31}) {
    for (const Index cols : {1, 9, 32, 41, 150}) {
      for (const Index depth : {1, 5, 300}) {
        const Dense a = random_dense(rows, depth), b = random_dense(depth, cols);
        Dense c = random_dense(rows, cols);
        const MatrixXd expected = to_eigen(c) - to_eigen(a).lazyProduct(to_eigen(b));
        multiply<double>({rows, cols, depth}, {a.data(), a.stride(), 1}, {b.data(), b.stride()},
                         {c.data(), c.stride()}, Update::subtract);
        CHECK(close(to_eigen(c), expected));
      }
    }
  }
}

TEST_CASE("correlations cholesky and qr agree with their definitions") {
  const Context context;
  for (const auto& [n, d] : {std::pair<Index, Index>{5, 1}, {5000, 13}, {300, 97}, {600, 205}}) {
    const MatrixXd data = MatrixXd::Random(n, d);
    MatrixXd unit = data.rowwise() - data.colwise().mean();
    unit.colwise().normalize();
    const Moments moments(data);
    const Dense& gram = moments.statistics().correlations(context);
    CHECK(close(to_eigen(gram), unit.transpose().lazyProduct(unit)));

    Dense factor(d, d), inverse(d, d), other(d, d);
    cholesky(gram, factor, &inverse, context);
    const MatrixXd lower = to_eigen(factor).transpose();
    CHECK(close(lower.lazyProduct(lower.transpose()), to_eigen(gram)));
    CHECK(close(to_eigen(inverse).lazyProduct(lower), MatrixXd::Identity(d, d)));
    invert_transposed(factor, other, context);
    CHECK(close(to_eigen(other), to_eigen(inverse)));

    std::vector<Node> columns(d);
    std::iota(columns.begin(), columns.end(), 0);
    const std::optional<StandardizedData>& standardized = moments.statistics().data;
    if (standardized) factor_by_qr(*standardized, columns, other, context);
    CHECK(close(to_eigen(other), to_eigen(factor)));
  }
}

TEST_CASE("the vector sine equals the library sine") {
  for (int step = -3000; step < 3000; ++step) {
    const double turns = step * 0.00101;
    const long double exact = std::sin(2 * std::acos(-1.0L) * turns);
    CHECK(std::abs(sin_turns(broadcast(turns))[0] - exact) < 4e-15);
  }
}
