#include "moments/correlation.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/linalg.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

// Up to this width there are too few tiles to share out, so tall data are split by rows.
constexpr Index kNarrow = 768;
constexpr Index kMostSlabs = 64;

// Each slab has a matrix of its own, so it must be long enough to repay that.
Index count_slabs(Index n, Index d) {
  if (d > kNarrow || n < std::max<Index>(2048, 8 * d)) return 1;
  return std::clamp<Index>(n / std::max<Index>(2048, 16 * d), 2, kMostSlabs);
}

template <class Checkpoint>
Dense upper_gram(const StandardizedData& data, Index begin, Index end, const Job& job,
                 const Checkpoint& checkpoint) {
  const Index d = data.cols();
  Dense gram(d, d, "the correlation matrix");
  parallel_ranges(job.stage(0, 0), d, 256, 0.5 * product(d, d), [&](Index from, Index to) {
    std::fill_n(gram[from], (to - from) * gram.stride(), 0.0);
  });
  // Threads meet after each chunk, so wide data come in longer ones.
  const Index pass = gram_chunk_rows(d), chunk_rows = d > kNarrow ? round_up(384, pass) : pass;
  auto chunk = Dense::zeros(std::min(chunk_rows, end - begin), d);
  for (Index row = begin; row < end; row += chunk_rows) {
    const Index n_rows = std::min(chunk_rows, end - row);
    const Job step = job.stage(fraction(row, end), fraction(row + n_rows, end));
    parallel_ranges(step.stage(0, 0), n_rows, pass / 2, product(n_rows, d),
                    [&](Index from, Index to) {
                      data.copy_block(row + from, to - from, 0, d, chunk[from], chunk.stride(), 1);
                    });
    add_gram(chunk, n_rows, gram, step);
    checkpoint();
  }
  return gram;
}

void mirror(Dense& gram, const Job& job) {
  const Index d = gram.rows();
  constexpr Index kBlock = 64;
  parallel_ranges(job, d, kBlock, 0.5 * product(d, d), [&](Index begin, Index end) {
    for (Index col = 0; col < end; col += kBlock) {
      for (Index i = begin; i < end; ++i) {
        for (Index j = col; j < std::min(i, col + kBlock); ++j) gram[i][j] = gram[j][i];
      }
    }
  });
}

}  // namespace

Dense correlate(StandardizedData data, const Job& job) {
  const Index n = data.rows(), d = data.cols();
  for (double& factor : data.factors) factor /= std::sqrt(product(n));
  const Index n_slabs = count_slabs(n, d);
  Dense gram;
  if (n_slabs == 1) {
    gram = upper_gram(data, 0, n, job, [] {});
  } else {
    std::vector<Dense> parts(n_slabs);
    run_workers(job, n_slabs, product(n, d) * (0.5 + 0.01 * product(d)), [&](Tasks& tasks) {
      for (Index slab = 0; tasks.next(slab);) {
        parts[slab] = upper_gram(data, n * slab / n_slabs, n * (slab + 1) / n_slabs, job.nested(),
                                 [&] { tasks.checkpoint(); });
      }
    });
    gram = std::move(parts[0]);
    for (Index slab = 1; slab < n_slabs; ++slab)
      add_scaled(gram.data(), 1, parts[slab].data(), gram.size());
  }
  mirror(gram, job.stage(1, 1));
  return gram;
}

void factor_by_qr(const StandardizedData& data, const std::vector<Node>& columns, Dense& factor,
                  const Job& job) {
  const Index n = data.rows();
  const auto read = [&](Index j, Index first, Index count, double* out) {
    data.copy_block(first, count, columns[j], 1, out, 1, 0);
  };
  qr(read, n, factor, job);
  const double scale = 1 / std::sqrt(product(n));
  for (Index i = 0; i < factor.size(); ++i) factor.data()[i] *= scale;
}

}  // namespace varsort::internal
