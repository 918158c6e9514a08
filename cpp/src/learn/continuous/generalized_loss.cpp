// The logistic and Poisson losses: the mean over rows of sum_j b(m_j) - x_j m_j, with m = x W.
// Each block of rows is worked in single precision, and the blocks are summed in double. That is
// three times as fast, and leaves the loss with about eight digits.
#include <algorithm>
#include <cmath>
#include <vector>

#include "learn/continuous/losses.hpp"
#include "linalg/elementwise.hpp"
#include "linalg/linalg.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

using Floats = Vector<float>;
using Singles = DenseOf<float>;
constexpr Index kFloatLanes = kLanesOf<float>;
constexpr Index kRows = 192;
constexpr double kMostCount = 1e15;

Doubles widen(Floats values) {
  alignas(64) float parts[kFloatLanes];
  store(parts, values);
  return load_as_doubles(parts) + load_as_doubles(parts + kLanes);
}

class GeneralizedLoss final : public Loss {
 public:
  GeneralizedLoss(bool is_logistic, MatrixView data, const Job& job)
      : is_logistic_(is_logistic),
        n_(data.rows()),
        d_(data.cols()),
        rows_(Singles::zeros(n_, d_, "a copy of the data")),
        columns_(Singles::zeros(divide_up(n_, kRows) * d_, kRows, "a copy of the data")),
        weights_(d_, d_) {
    for (Index i = 0; i < n_; ++i) {
      float* column = columns_[i / kRows * d_] + i % kRows;
      for (Index j = 0; j < d_; ++j) {
        const double x = data(i, j);
        if (x < 0 || x > (is_logistic ? 1 : kMostCount) ||
            x != static_cast<double>(static_cast<Index>(x))) {
          fail(is_logistic ? "the logistic loss needs data of 0s and 1s"
                           : "the poisson loss needs counts, up to 1e15",
               ", but X has ", x, " at row ", i, ", column ", job.name(j));
        }
        column[j * kRows] = rows_[i][j] = static_cast<float>(x);
      }
    }
    const Index n_slabs = std::clamp<Index>(n_ / std::max(4 * kRows, 8 * d_), 1, 16);
    for (Index slab = 0; slab < n_slabs; ++slab) {
      slabs_.push_back({Singles(d_, kRows), Singles(d_, kRows), Singles(d_, d_), Singles(kRows, d_),
                        Dense(d_, d_), 0});
    }
  }

  double evaluate(Weights weights, Dense& gradient, const Job& job) override {
    return accumulate(weights.matrix, false, gradient, job);
  }

  void curvature(const Dense& weights, Dense& curvatures, const Job& job) override {
    accumulate(weights, true, curvatures, job);
  }

 private:
  // In all but `squares`, row j belongs to target j.
  struct Slab {
    Singles signals, residuals, products, squares;
    Dense total;
    double loss;
  };

  double accumulate(const Dense& weights, bool is_curvature, Dense& result, const Job& job) {
    for (Index i = 0; i < d_; ++i) {
      for (Index j = 0; j < d_; j += kLanes) store_doubles(weights_[i] + j, load(weights[i] + j));
    }
    const Index n_blocks = divide_up(n_, kRows), n_slabs = static_cast<Index>(slabs_.size());
    run_workers(job, n_slabs, product(n_, d_) * (0.2 + 0.02 * product(d_)), [&](Tasks& tasks) {
      for (Index task = 0; tasks.next(task);) {
        Slab& slab = slabs_[task];
        slab.loss = 0;
        slab.total.set_zero();
        for (Index block = task; block < n_blocks; block += n_slabs) {
          add_block(slab, block, is_curvature);
          if (block % 16 == 15) tasks.checkpoint();
        }
      }
    });
    Slab& all = slabs_[0];
    for (Index slab = 1; slab < n_slabs; ++slab) {
      add_scaled(all.total.data(), 1, slabs_[slab].total.data(), all.total.size());
      all.loss += slabs_[slab].loss;
    }
    std::transform(all.total.data(), all.total.data() + result.size(), result.data(),
                   [share = 1 / product(n_)](double total) { return share * total; });
    return all.loss / product(n_);
  }

  void add_block(Slab& slab, Index block, bool is_curvature) const {
    const Index count = std::min(kRows, n_ - block * kRows), width = padded<float>(count);
    const float* observed = columns_[block * d_];
    multiply<float>({d_, width, d_}, {weights_.data(), weights_.stride(), 1}, {observed, kRows},
                    {slab.signals.data(), kRows}, Update::assign);
    Doubles loss{};
    for (Index j = 0; j < d_; ++j) {
      const float* x = observed + j * kRows;
      loss += is_logistic_ ? logistic_residuals(slab.signals[j], x, width, slab.residuals[j])
                           : poisson_residuals(slab.signals[j], x, width, slab.residuals[j]);
    }
    // A row of padding has m = 0, and has added b(0) for each target.
    slab.loss += sum(loss) - product(width - count, d_) * (is_logistic_ ? std::log(2.0) : 1);

    const float* right = rows_[block * kRows];
    if (is_curvature) {
      for (Index j = 0; j < d_; ++j) {
        for (Index i = 0; i < width; ++i) {
          const float mean = slab.residuals[j][i] + observed[j * kRows + i];
          slab.residuals[j][i] = is_logistic_ ? mean * (1 - mean) : mean;
        }
      }
      std::transform(right, right + count * rows_.stride(), slab.squares.data(),
                     [](float x) { return x * x; });
      right = slab.squares.data();
    }
    multiply<float>({d_, d_, count}, {slab.residuals.data(), kRows, 1}, {right, rows_.stride()},
                    {slab.products.data(), slab.products.stride()}, Update::assign);
    for (Index j = 0; j < d_; ++j) {
      for (Index i = 0; i < d_; i += kLanes)
        store(slab.total[j] + i, load(slab.total[j] + i) + load_as_doubles(slab.products[j] + i));
    }
  }

  // These two write mean - x, and return the loss by lane.
  static Doubles logistic_residuals(const float* signals, const float* x, Index width,
                                    float* residuals) {
    for (Index i = 0; i < width; ++i) residuals[i] = -std::abs(signals[i]);
    exp_in_place(residuals, width);
    // log(1 + e^m) = max(m, 0) + log(1 + e^-|m|), and a product needs only one logarithm.
    Floats linear{}, factors = broadcast(1.0F);
    for (Index i = 0; i < width; i += kFloatLanes) {
      const Floats m = load(signals + i), e = load(residuals + i);
      linear += (m > 0 ? m : Floats{}) - load(x + i) * m;
      factors *= 1 + e;
      store(residuals + i, (m < 0 ? e : broadcast(1.0F)) / (1 + e) - load(x + i));
    }
    alignas(64) float parts[kFloatLanes];
    alignas(64) double logs[kLanes];
    store(parts, factors);
    store(logs, load_as_doubles(parts) * load_as_doubles(parts + kLanes));
    log_in_place(logs, kLanes);
    return widen(linear) + load(logs);
  }

  static Doubles poisson_residuals(const float* signals, const float* x, Index width,
                                   float* residuals) {
    for (Index i = 0; i < width; i += kFloatLanes) store(residuals + i, load(signals + i));
    exp_in_place(residuals, width);
    Floats loss{};
    for (Index i = 0; i < width; i += kFloatLanes) {
      loss += load(residuals + i) - load(x + i) * load(signals + i);
      store(residuals + i, load(residuals + i) - load(x + i));
    }
    return widen(loss);
  }

  bool is_logistic_;
  Index n_, d_;
  // The data by rows, and by columns within each block of rows.
  Singles rows_, columns_;
  Singles weights_;
  std::vector<Slab> slabs_;
};

}  // namespace

std::unique_ptr<Loss> make_generalized_loss(bool is_logistic, MatrixView data, const Job& job) {
  return std::make_unique<GeneralizedLoss>(is_logistic, data, job);
}

}  // namespace varsort::internal
