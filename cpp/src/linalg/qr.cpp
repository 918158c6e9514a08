// Householder QR of [R; next rows], repeated down the data. Each reflector touches one row of R
// and the new rows, and a panel's reflectors are applied together as I - V T V'.
#include "linalg/qr.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/multiply.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

constexpr Index kChunkRows = 256;
constexpr Index kPanel = 24;
constexpr Index kStrip = 96;

class Panel {
 public:
  Panel() : reflectors_(kPanel, kChunkRows), coupling_(kPanel, kPanel) {}

  // Folds the chunk's columns [begin, end) into the diagonal block of R.
  void reduce(const Dense& chunk, Index n_rows, Index begin, Index end, Dense& factor) {
    n_rows_ = n_rows;
    begin_ = begin;
    width_ = end - begin;
    const Index length = padded(n_rows);
    coupling_.set_zero();
    for (Index j = 0; j < width_; ++j) {
      for (Index i = 0; i < length; ++i) reflectors_[j][i] = i < n_rows ? chunk[i][begin + j] : 0;
    }
    for (Index j = 0; j < width_; ++j) {
      double* v = reflectors_[j];
      double* top = factor[begin + j] + begin;
      const double below = dot(v, v, length);
      if (below < 1e-200) continue;  // Nothing to fold in, and its square root would lose digits.
      const double pivot = -std::copysign(std::sqrt(top[j] * top[j] + below), top[j]);
      const double tau = (pivot - top[j]) / pivot, scale = 1 / (top[j] - pivot);
      for (Index i = 0; i < length; ++i) v[i] *= scale;
      top[j] = pivot;
      for (Index k = j + 1; k < width_; ++k) {
        const double share = tau * (top[k] + dot(v, reflectors_[k], length));
        top[k] -= share;
        add_scaled(reflectors_[k], -share, v, length);
      }
      coupling_[j][j] = tau;
      for (Index k = 0; k < j; ++k) {
        add_scaled(coupling_[j], -tau * dot(v, reflectors_[k], length), coupling_[k], kPanel);
      }
    }
  }

  // Applies the panel's reflectors to columns [from, to) of R and of the chunk.
  void apply(Dense& chunk, Index from, Index to, Dense& factor) const {
    alignas(64) double overlap[kPanel * kStrip], share[kPanel * kStrip];
    const Index cols = padded(to - from);
    for (Index j = 0; j < width_; ++j)
      std::copy_n(factor[begin_ + j] + from, cols, overlap + j * kStrip);
    multiply<double>({width_, cols, n_rows_}, {reflectors_.data(), reflectors_.stride(), 1},
                     {chunk[0] + from, chunk.stride()}, {overlap, kStrip}, Update::add);
    multiply<double>({width_, cols, width_}, {coupling_.data(), coupling_.stride(), 1},
                     {overlap, kStrip}, {share, kStrip}, Update::assign);
    for (Index j = 0; j < width_; ++j)
      add_scaled(factor[begin_ + j] + from, -1, share + j * kStrip, cols);
    multiply<double>({n_rows_, cols, width_}, {reflectors_.data(), 1, reflectors_.stride()},
                     {share, kStrip}, {chunk[0] + from, chunk.stride()}, Update::subtract);
  }

 private:
  Dense reflectors_;  // V', without the unit entries that meet R
  Dense coupling_;    // T'
  Index n_rows_ = 0, begin_ = 0, width_ = 0;
};

}  // namespace

void factor_by_qr(const StandardizedData& data, const std::vector<Node>& columns, Dense& factor,
                  const Job& job) {
  const Index n = data.values.rows(), d = factor.rows();
  factor.set_zero();
  auto chunk = Dense::zeros(std::min(kChunkRows, n), d);
  Panel panel;
  for (Index row = 0; row < n; row += kChunkRows) {
    const Index n_rows = std::min(kChunkRows, n - row);
    const Job stage = job.stage(fraction(row, n), fraction(row, n));
    stage.poll(0);
    for (Index j = 0; j < d; ++j) {
      data.copy_block(row, n_rows, columns[j], 1, chunk[0] + j, chunk.stride(), 0);
    }
    for (Index begin = 0; begin < d; begin += kPanel) {
      const Index end = std::min(d, begin + kPanel);
      panel.reduce(chunk, n_rows, begin, end, factor);
      parallel_ranges(
          stage, d - end, kStrip, 0.05 * product(kPanel, n_rows, d - end),
          [&](Index from, Index to) { panel.apply(chunk, end + from, end + to, factor); });
    }
  }
  for (Index i = 0; i < d; ++i) {
    const double scale = std::copysign(1 / std::sqrt(static_cast<double>(n)), factor[i][i]);
    for (Index j = i; j < d; ++j) factor[i][j] *= scale;
  }
}

}  // namespace varsort::internal
