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

constexpr Index kPanel = 24;
constexpr Index kTile = 96;

// The reflectors of one panel. Together they are I - V T V', where V is the identity on top of the
// tails.
class Reflectors {
 public:
  Reflectors(Index n_rows, const Eigen::Ref<const MatrixXd>& tails, const Eigen::VectorXd& taus)
      : n_rows_(n_rows),
        tails_(n_rows, kPanel),
        tails_transposed_(Dense::zeros(kPanel, n_rows)),
        coupling_(kPanel, kPanel) {
    as_eigen(tails_) = tails;
    as_eigen(tails_transposed_) = tails.transpose();
    // The inverse of T is the upper triangle of V'V, with 1 / tau on its diagonal.
    Dense inverse(kPanel, kPanel);
    multiply<double>({kPanel, kPanel, n_rows}, {tails_.data(), 1, tails_.stride()},
                     {tails_.data(), tails_.stride()}, {inverse.data(), inverse.stride()},
                     Update::assign);
    as_eigen(inverse).diagonal() = taus.cwiseInverse();
    as_eigen(coupling_) =
        as_eigen(inverse).triangularView<Eigen::Upper>().solve(MatrixXd::Identity(kPanel, kPanel));
  }

  // Reflects columns [from, to). Their entries in R begin at row `top`.
  void apply(Index top, Index from, Index to, Dense& columns, Dense& factor) const {
    const Index count = to - from;
    Dense overlaps(count, kPanel), shares(count, kPanel);
    as_eigen(overlaps) = as_eigen(factor).block(top, from, kPanel, count).transpose();
    multiply<double>({count, kPanel, n_rows_}, {columns[from], columns.stride(), 1},
                     {tails_.data(), tails_.stride()}, {overlaps.data(), overlaps.stride()},
                     Update::add);
    multiply<double>({count, kPanel, kPanel}, {overlaps.data(), overlaps.stride(), 1},
                     {coupling_.data(), coupling_.stride()}, {shares.data(), shares.stride()},
                     Update::assign);
    as_eigen(factor).block(top, from, kPanel, count) -= as_eigen(shares).transpose();
    multiply<double>({count, n_rows_, kPanel}, {shares.data(), shares.stride(), 1},
                     {tails_transposed_.data(), tails_transposed_.stride()},
                     {columns[from], columns.stride()}, Update::subtract);
  }

 private:
  Index n_rows_;
  Dense tails_, tails_transposed_, coupling_;
};

// Folds new rows into `factor`. Row j of `columns` has their column j, and is overwritten.
void fold(Dense& columns, Index n_rows, Dense& factor, const Job& job) {
  const Index d = factor.rows();
  MatrixXd stacked;
  for (Index begin = 0; begin < d; begin += kPanel) {
    const Index end = std::min(d, begin + kPanel), width = end - begin;
    stacked.resize(width + n_rows, width);
    stacked << as_eigen(factor).block(begin, begin, width, width),
        as_eigen(columns).block(begin, 0, width, n_rows).transpose();
    const Eigen::HouseholderQR<Eigen::Ref<MatrixXd>> panel(stacked);
    as_eigen(factor).block(begin, begin, width, width).triangularView<Eigen::Upper>() =
        stacked.topRows(width);
    if (end == d) break;
    const Reflectors reflectors(n_rows, stacked.bottomRows(n_rows), panel.hCoeffs());
    parallel_ranges(job, d - end, kTile, 0.05 * product(width, n_rows, d - end),
                    [&](Index from, Index to) {
                      reflectors.apply(begin, end + from, end + to, columns, factor);
                    });
  }
}

}  // namespace

void qr(const ReadColumn& read, Index n_rows, Dense& factor, const Job& job) {
  const Index d = factor.rows();
  factor.set_zero();
  // A long chunk repays the cost of starting on it, and a short one stays in the cache.
  const Index chunk_rows = d <= kPanel ? round_up(std::min<Index>(1024, 5000 / d), 8)
                                       : std::clamp<Index>(round_up(5 * d / 2, 8), 480, 744);
  auto columns = Dense::zeros(d, std::min(chunk_rows, n_rows));
  for (Index first = 0; first < n_rows; first += chunk_rows) {
    const Index count = std::min(chunk_rows, n_rows - first);
    const Job stage = job.stage(fraction(first, n_rows), fraction(first, n_rows));
    stage.poll(0);
    for (Index j = 0; j < d; ++j) read(j, first, count, columns[j]);
    fold(columns, count, factor, stage);
  }
  for (Index i = 0; i < d; ++i) {
    if (factor[i][i] < 0) as_eigen(factor).row(i).tail(d - i) *= -1;
  }
}

}  // namespace varsort::internal
