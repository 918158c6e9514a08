// Householder QR of [R; next rows], repeated down the matrix. R is triangular already, so the
// reflectors of a panel of columns touch only the panel's own rows of R, and the new rows.
#include <Eigen/QR>
#include <algorithm>

#include "linalg/as_eigen.hpp"
#include "linalg/linalg.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

using Eigen::MatrixXd;

constexpr Index kTile = 96;

// Some new rows of the matrix, by columns. Each column has room for a panel of R on top.
class Chunk {
 public:
  Chunk(Index most_rows, Index d)
      : panel_(d <= 64 ? 8 : 24), columns_(Dense::zeros(d, panel_ + most_rows)) {}

  void fill(const ReadColumn& read, Index first, Index n_rows) {
    n_rows_ = n_rows;
    for (Index j = 0; j < columns_.rows(); ++j) read(j, first, n_rows, column(j));
  }

  void fold_into(Dense& factor, const Job& job) {
    const Index d = factor.rows();
    for (Index begin = 0; begin < d; begin += panel_) {
      const Index end = std::min(d, begin + panel_), width = end - begin;
      View<double, Eigen::ColMajor> stacked(column(begin) - width, width + n_rows_, width,
                                            Eigen::OuterStride<>(columns_.stride()));
      stacked.topRows(width) = as_eigen(factor).block(begin, begin, width, width);
      const Eigen::HouseholderQR<Eigen::Ref<MatrixXd>> panel(stacked);
      as_eigen(factor).block(begin, begin, width, width).triangularView<Eigen::Upper>() =
          stacked.topRows(width);
      if (end == d) break;

      // Together the reflectors are I - V T V', where V is the identity on top of `tails`. The
      // inverse of T is the upper triangle of V'V, with 1 / tau on its diagonal.
      Dense tails(n_rows_, panel_), inverse(panel_, panel_), coupling(panel_, panel_);
      as_eigen(tails) = stacked.bottomRows(n_rows_);
      times_tails(begin, tails, inverse, Update::assign);
      as_eigen(inverse).diagonal() = panel.hCoeffs().cwiseInverse();
      as_eigen(coupling) = as_eigen(inverse).triangularView<Eigen::Upper>().solve(
          MatrixXd::Identity(panel_, panel_));
      parallel_ranges(
          job, d - end, kTile, 0.05 * product(width, n_rows_, d - end), [&](Index from, Index to) {
            reflect(begin, tails, coupling, end + from, to - from, factor, job.nested());
          });
    }
  }

 private:
  double* column(Index j) { return columns_[j] + panel_; }

  // The inner products of the columns from `first` on with the tails.
  void times_tails(Index first, const Dense& tails, Dense& result, Update update) {
    multiply<double>({result.rows(), panel_, n_rows_}, {column(first), columns_.stride(), 1},
                     {tails.data(), tails.stride()}, {result.data(), result.stride()}, update);
  }

  // Applies the reflectors of the panel at `begin` to `count` columns from `first` on.
  void reflect(Index begin, const Dense& tails, const Dense& coupling, Index first, Index count,
               Dense& factor, const Job& job) {
    Dense overlaps(count, panel_), shares(count, panel_);
    as_eigen(overlaps) = as_eigen(factor).block(begin, first, panel_, count).transpose();
    times_tails(first, tails, overlaps, Update::add);
    multiply(overlaps, coupling, shares, Update::assign, job);
    as_eigen(factor).block(begin, first, panel_, count) -= as_eigen(shares).transpose();
    multiply<double>({count, n_rows_, panel_}, {shares.data(), shares.stride(), 1},
                     {column(begin), columns_.stride()}, {column(first), columns_.stride()},
                     Update::subtract);
  }

  // Eigen reflects within a panel one column at a time, so a narrow matrix has narrow panels.
  Index panel_;
  Dense columns_;
  Index n_rows_ = 0;
};

}  // namespace

void qr(const ReadColumn& read, Index n_rows, Dense& factor, const Job& job) {
  const Index d = factor.rows();
  factor.set_zero();
  // A long chunk repays the cost of starting on it, and a short one stays in the cache.
  const Index chunk_rows = d <= 24 ? round_up(std::min<Index>(1024, 5000 / d), 8)
                                   : std::clamp<Index>(round_up(5 * d / 2, 8), 480, 744);
  Chunk chunk(std::min(chunk_rows, n_rows), d);
  for (Index first = 0; first < n_rows; first += chunk_rows) {
    const Job stage = job.stage(fraction(first, n_rows), fraction(first, n_rows));
    stage.poll(0);
    chunk.fill(read, first, std::min(chunk_rows, n_rows - first));
    chunk.fold_into(factor, stage);
  }
  for (Index i = 0; i < d; ++i) {
    if (factor[i][i] < 0) as_eigen(factor).row(i).tail(d - i) *= -1;
  }
}

}  // namespace varsort::internal
