// Our small kernels and the tiled versions, each against one plain call of Eigen.
#include <doctest/doctest.h>

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <cmath>
#include <numeric>

#include "linalg/elementwise.hpp"
#include "linalg/small.hpp"
#include "linalg/tiled.hpp"
#include "linalg/triangle.hpp"
#include "moments/correlation.hpp"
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

Dense to_dense(const MatrixXd& values) {
  auto matrix = Dense::zeros(values.rows(), values.cols());
  for (Index i = 0; i < values.size(); ++i)
    matrix[i % values.rows()][i / values.rows()] = values(i);
  return matrix;
}

bool close(const Dense& a, const MatrixXd& b) {
  return ((to_eigen(a) - b).array().abs() < kRounding).all();
}

MatrixXd positive_definite(Index d) {
  const MatrixXd noise = MatrixXd::Random(d, d) / (4 * std::sqrt(static_cast<double>(d)));
  return MatrixXd::Identity(d, d) + noise + noise.transpose();
}

Context with_threads(int n_threads) {
  Context context;
  context.n_threads = n_threads;
  return context;
}

}  // namespace

TEST_CASE("both products equal Eigen's for every remainder") {
  const Context context = with_threads(3);
  for (const Index rows : {1, 7, 31, 140}) {
    for (const Index cols : {1, 9, 32, 41, 150}) {
      for (const Index depth : {1, 5, 300}) {
        const MatrixXd left = MatrixXd::Random(rows, depth), right = MatrixXd::Random(depth, cols);
        const MatrixXd start = MatrixXd::Random(rows, cols), expected = left * right;
        const Dense a = to_dense(left), turned = to_dense(left.transpose()), b = to_dense(right);
        for (const LeftFactor<double> factor :
             {LeftFactor<double>{a.data(), a.stride(), 1}, {turned.data(), 1, turned.stride()}}) {
          for (const auto& [update, result] :
               {std::pair<Update, MatrixXd>{Update::assign, expected},
                {Update::add, start + expected},
                {Update::subtract, start - expected}}) {
            Dense c = to_dense(start), other = to_dense(start);
            small_kernels::multiply<double>({rows, cols, depth}, factor, {b.data(), b.stride()},
                                            {c.data(), c.stride()}, update);
            tiled::multiply<double>({rows, cols, depth}, factor, {b.data(), b.stride()},
                                    {other.data(), other.stride()}, update, context);
            CHECK(close(c, result));
            CHECK(close(other, result));
          }
        }
      }
    }
  }
}

TEST_CASE("both Cholesky factors and their inverses equal Eigen's") {
  const Context context = with_threads(3);
  for (const Index d : {1, 13, 96, 97, 205, 410}) {
    const MatrixXd gram = positive_definite(d), upper = gram.triangularView<Eigen::Upper>();
    const MatrixXd factor = gram.llt().matrixU(), inverse = factor.transpose().inverse();
    Dense ours = to_dense(upper), tiles = to_dense(upper), result(d, d);
    small_kernels::cholesky(d, {ours.data(), ours.stride()});
    tiled::cholesky(tiles, context);
    CHECK(close(ours, factor));
    CHECK(close(tiles, factor));
    small_kernels::invert_transposed(ours, result);
    CHECK(close(result, inverse));
    result = to_dense(gram);
    tiled::invert_transposed(ours, result, context);
    CHECK(close(result, inverse));
  }
}

TEST_CASE("a Cholesky factor shows the first row that is not positive definite") {
  const Context context;
  for (const auto& [d, bad] : {std::pair<Index, Index>{20, 11}, {800, 100}, {800, 799}}) {
    MatrixXd gram = positive_definite(d);
    gram(bad, bad) = 0;
    Dense factor(d, d);
    cholesky(to_dense(gram), factor, nullptr, context);
    for (Index i = 0; i < d; ++i) CHECK((factor[i][i] > 0) == (i < bad));
  }
}

TEST_CASE("both inverses pivot past a zero diagonal") {
  const Context context = with_threads(3);
  for (const Index d : {2, 11, 140}) {
    MatrixXd matrix = positive_definite(d).rowwise().reverse();
    matrix.diagonal().setZero();
    Dense ours = to_dense(matrix), tiles = to_dense(matrix);
    std::vector<double> pivots, others;
    small_kernels::invert_in_place(ours, pivots);
    tiled::invert_in_place(tiles, others, context);
    CHECK(close(ours, matrix.inverse()));
    CHECK(close(tiles, matrix.inverse()));
    for (const std::vector<double>& values : {pivots, others}) {
      const double determinant =
          std::accumulate(values.begin(), values.end(), 1.0, std::multiplies());
      CHECK(std::abs(determinant / matrix.determinant()) == doctest::Approx(1));
    }
  }
}

TEST_CASE("correlations and QR equal Eigen's, and threads change no bit of them") {
  for (const auto& [n, d] :
       {std::pair<Index, Index>{5, 1}, {5000, 13}, {300, 97}, {2100, 205}, {900, 410}}) {
    const MatrixXd data = MatrixXd::Random(n, d);
    MatrixXd unit = data.rowwise() - data.colwise().mean();
    unit.colwise().normalize();
    const MatrixXd gram = unit.transpose() * unit;
    const StandardizedData standardized(data, summarize_columns(data, Context{}));
    const Dense correlations = correlate(standardized, with_threads(1));
    CHECK(close(correlations, gram));
    CHECK((to_eigen(correlate(standardized, with_threads(3))) == to_eigen(correlations)));

    std::vector<Node> columns(d);
    std::iota(columns.begin(), columns.end(), 0);
    Dense factor(d, d), other(d, d);
    factor_by_qr(standardized, columns, factor, with_threads(1));
    factor_by_qr(standardized, columns, other, with_threads(3));
    CHECK(close(factor, gram.llt().matrixU()));
    CHECK((to_eigen(factor) == to_eigen(other)));
  }
}

TEST_CASE("threads change no bit of what Eigen does in tiles") {
  constexpr Index d = 1600;
  const Dense gram = to_dense(positive_definite(d));
  const auto run = [&](int n_threads) {
    const Context context = with_threads(n_threads);
    Dense factor(d, d), inverse(d, d);
    auto product = Dense::zeros(d, d);
    cholesky(gram, factor, &inverse, context);
    multiply(inverse, gram, product, Update::assign, context);
    CHECK(close(product, to_eigen(factor)));
    std::vector<double> pivots;
    invert_in_place(product, pivots, context);
    return to_eigen(product);
  };
  CHECK((run(1) == run(3)));
}

TEST_CASE("QR passes over columns of zeros") {
  constexpr Index n = 700, d = 60;
  MatrixXd matrix = MatrixXd::Random(n, d) / 10;
  matrix.col(3).setZero();
  matrix.col(30).head(500).setZero();
  Dense factor(d, d);
  qr([&](Index j, Index first, Index count,
         double* out) { std::copy_n(&matrix(first, j), count, out); },
     n, factor, Context{});
  CHECK(close(to_dense(to_eigen(factor).transpose() * to_eigen(factor)),
              matrix.transpose() * matrix));
}

TEST_CASE("the vector sine equals the library sine") {
  for (int step = -3000; step < 3000; ++step) {
    const double turns = step * 0.00101;
    const long double exact = std::sin(2 * std::acos(-1.0L) * turns);
    CHECK(std::abs(sin_turns(broadcast(turns))[0] - exact) < 4e-15);
  }
}

TEST_CASE("a triangle that gains and loses rows keeps its products") {
  constexpr Index kMost = 40;
  Triangle triangle;
  // T'T, which a removal changes only by the row that it takes out.
  MatrixXd squares(0, 0);
  for (Index step = 0; step < 400; ++step) {
    const Index size = triangle.size();
    const bool grows = size == 0 || (size < kMost && step % 4 < (step % 200 < 100 ? 3 : 1));
    Eigen::VectorXd row = Eigen::VectorXd::Zero(kMost);
    if (grows) {
      row.head(size + 1).setRandom();
      triangle.append(row.data());
      squares.conservativeResizeLike(MatrixXd::Zero(size + 1, size + 1));
      squares += row.head(size + 1) * row.head(size + 1).transpose();
    } else {
      const Index column = step * 7 % size;
      triangle.remove(column, row.data());
      squares -= row.head(size) * row.head(size).transpose();
      REQUIRE(squares.col(column).norm() < kRounding);
      std::vector<Index> kept(size);
      std::iota(kept.begin(), kept.end(), 0);
      kept.erase(kept.begin() + column);
      squares = squares(kept, kept).eval();
    }
    // What lies past the size must not count.
    const Eigen::VectorXd x = Eigen::VectorXd::Random(kMost);
    Eigen::VectorXd shares = x, y = Eigen::VectorXd::Zero(kMost), again = y, expected = y;
    expected.head(squares.rows()) = -squares * x.head(squares.rows());
    triangle.subtract_projections(x.data(), shares.data(), y.data());
    triangle.subtract_rows(shares.data(), again.data());
    REQUIRE((y - expected).norm() < kRounding);
    REQUIRE((again - expected).norm() < kRounding);
  }
}
