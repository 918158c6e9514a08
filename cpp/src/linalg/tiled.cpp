#include "linalg/tiled.hpp"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <algorithm>

#include "linalg/as_eigen.hpp"
#include "linalg/small.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal::tiled {
namespace {

constexpr Index kTile = 192;
constexpr Index kMostProductDepth = 176;
constexpr double kNanosecondsPerProduct = 0.02;

// Tiles of about equal width, and an even number of them, so that two threads share them evenly.
Index tile_width(Index count) {
  return round_up(divide_up(count, round_up(divide_up(count, 4 * kTile), 2)), 8);
}

// Eigen packs the other operand anew for each tile of a triangle, so a large one has wide tiles.
Index triangle_tile_width(Index d) { return d > 8 * kTile ? 2 * kTile : kTile; }

// Adds `sign` x'x to the upper triangle of `matrix`.
void update_upper(const ConstView<double>& x, double sign, View<double> matrix, const Job& job) {
  const Index pass = depth_of_pass(x.cols());
  const Index d = x.cols(), tile = triangle_tile_width(d), n_tiles = divide_up(d, tile);
  parallel_for(job, n_tiles, kNanosecondsPerProduct * product(x.rows(), d, d) / 2, [&](Index task) {
    // The costliest tile goes first.
    const Index from = (n_tiles - 1 - task) * tile, width = std::min(tile, d - from);
    for (Index first = 0; first < x.rows(); first += pass) {
      const Index depth = std::min(pass, x.rows() - first);
      matrix.block(0, from, from, width).noalias() +=
          sign * x.block(first, 0, depth, from).transpose() * x.block(first, from, depth, width);
      matrix.block(from, from, width, width)
          .selfadjointView<Eigen::Upper>()
          .rankUpdate(x.block(first, from, depth, width).transpose(), sign);
    }
  });
}

}  // namespace

Index depth_of_pass(Index d) { return d > 3000 ? 192 : 96; }

template <class T>
void multiply(Shape shape, LeftFactor<T> a, Rows<const T> b, Rows<T> c, Update update,
              const Job& job) {
  const Index pass = round_up(divide_up(shape.depth, divide_up(shape.depth, kMostProductDepth)), 8);
  using Stride = Eigen::OuterStride<>;
  const Index cols = padded<T>(shape.cols);
  const ConstView<T> right(b.data, shape.depth, cols, Stride(b.stride));
  View<T> out(c.data, shape.rows, cols, Stride(c.stride));
  const T sign = update == Update::subtract ? -1 : 1;
  const double cost =
      kNanosecondsPerProduct / 8 * product(sizeof(T), shape.rows, cols, shape.depth);
  const auto multiply_by = [&](const auto& left) {
    parallel_ranges(job, shape.rows, tile_width(shape.rows), cost, [&](Index from, Index to) {
      if (update == Update::assign) out.middleRows(from, to - from).setZero();
      for (Index first = 0; first < shape.depth; first += pass) {
        const Index depth = std::min(pass, shape.depth - first);
        out.middleRows(from, to - from).noalias() +=
            sign * left.block(from, first, to - from, depth) * right.middleRows(first, depth);
      }
    });
  };
  if (a.depth_stride == 1) {
    multiply_by(ConstView<T>(a.data, shape.rows, shape.depth, Stride(a.row_stride)));
  } else {
    multiply_by(
        ConstView<T, Eigen::ColMajor>(a.data, shape.rows, shape.depth, Stride(a.depth_stride)));
  }
}

template void multiply(Shape, LeftFactor<double>, Rows<const double>, Rows<double>, Update,
                       const Job&);
template void multiply(Shape, LeftFactor<float>, Rows<const float>, Rows<float>, Update,
                       const Job&);

void add_gram(const Dense& data, Index n_rows, Dense& gram, const Job& job) {
  update_upper({data.data(), n_rows, data.cols(), Eigen::OuterStride<>(data.stride())}, 1,
               as_eigen(gram), job);
}

void cholesky(Dense& matrix, const Job& job) {
  const Index d = matrix.rows(), pass = depth_of_pass(d);
  const Eigen::OuterStride<> stride(matrix.stride());
  View<double> all = as_eigen(matrix);
  for (Index begin = 0; begin < d; begin += pass) {
    const Index end = std::min(d, begin + pass), height = end - begin, n_left = d - end;
    const Job stage = job.stage(fraction(begin, d), fraction(begin, d));
    const Eigen::LLT<Eigen::MatrixXd> corner(all.block(begin, begin, height, height).transpose());
    if (corner.info() == Eigen::Success) {
      all.block(begin, begin, height, height) = corner.matrixU();
    } else {
      // Eigen does not say which row failed.
      small_kernels::cholesky(height, {matrix[begin] + begin, matrix.stride()});
    }
    if (n_left == 0) break;
    parallel_ranges(stage, n_left, kTile, kNanosecondsPerProduct * product(height, height, n_left),
                    [&](Index from, Index to) {
                      all.block(begin, begin, height, height)
                          .transpose()
                          .triangularView<Eigen::Lower>()
                          .solveInPlace(all.block(begin, end + from, height, to - from));
                    });
    update_upper({matrix[begin] + end, height, n_left, stride}, -1,
                 {matrix[end] + end, n_left, n_left, stride}, stage);
  }
}

void invert_transposed(const Dense& factor, Dense& inverse, const Job& job) {
  const Index d = factor.rows(), pass = depth_of_pass(d);
  const ConstView<double> upper = as_eigen(factor);
  View<double> lower = as_eigen(inverse);
  const double cost = kNanosecondsPerProduct * product(d, d, d) / 6;
  // Each block of columns is zero above its diagonal, and is solved by itself.
  const Index tile = triangle_tile_width(d);
  run_workers(job, divide_up(d, tile), cost, [&](Tasks& tasks) {
    for (Index task = 0; tasks.next(task);) {
      const Index from = task * tile, to = std::min(d, from + tile);
      for (Index i = 0; i < d; ++i)
        std::fill(inverse[i] + from, inverse[i] + (to == d ? inverse.stride() : to), 0.0);
      for (Index i = from; i < to; ++i) inverse[i][i] = 1;
      for (Index begin = from; begin < d; begin += pass) {
        const Index end = std::min(d, begin + pass), height = end - begin;
        const Index width = std::min(to, end) - from;
        upper.block(begin, begin, height, height)
            .transpose()
            .triangularView<Eigen::Lower>()
            .solveInPlace(lower.block(begin, from, height, width));
        lower.block(end, from, d - end, width).noalias() -=
            upper.block(begin, end, height, d - end).transpose() *
            lower.block(begin, from, height, width);
        tasks.checkpoint();
      }
    }
  });
}

void invert_in_place(Dense& matrix, std::vector<double>& pivots, const Job& job) {
  const Index d = matrix.rows();
  require_memory(8 * product(d, d), "inverting a matrix");
  // Our rows are Eigen's columns, and the inverse of the transpose is the transposed inverse.
  View<double, Eigen::ColMajor> columns(matrix.data(), d, d, Eigen::OuterStride<>(matrix.stride()));
  const Eigen::PartialPivLU<Eigen::MatrixXd> factors(columns);
  pivots.resize(d);
  for (Index i = 0; i < d; ++i) pivots[i] = factors.matrixLU()(i, i);
  parallel_ranges(job, d, tile_width(d), kNanosecondsPerProduct * product(d, d, d),
                  [&](Index from, Index to) {
                    columns.middleCols(from, to - from) =
                        factors.solve(Eigen::MatrixXd::Identity(d, d).middleCols(from, to - from));
                  });
}

}  // namespace varsort::internal::tiled
