#include "moments/correlation.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "linalg/multiply.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

// The rows of data that one pass over a tile takes in.
constexpr Index kDepth = 256;
// A band of the result. The matching columns of a chunk stay in the second-level cache.
constexpr Index kBand = 192;
static_assert(kBand % kTileCols == 0);
// Up to this width there are too few bands to share out, so tall data are split by rows.
constexpr Index kNarrow = 4 * kBand;
constexpr Index kMostSlabs = 64;
constexpr double kNanosecondsPerProduct = 0.02;

// Some rows of standardized data, stored as panels of kTileCols columns.
class Chunk {
 public:
  Chunk(Index most_rows, Index d) : d_(d), panels_(divide_up(d, kTileCols), most_rows * kTileCols) {
    if (d % kLanes != 0) std::fill_n(panels_[panels_.rows() - 1], panels_.cols(), 0.0);
  }

  void fill(const StandardizedData& data, Index row, Index n_rows, const Job& job) {
    n_rows_ = n_rows;
    // Reading a few rows across a whole band keeps row-major data streaming.
    const Index step = data.values.col_stride() == 1 && d_ > kBand ? 16 : n_rows;
    parallel_ranges(job, d_, kBand, 0.5 * product(n_rows, d_), [&](Index begin, Index end) {
      for (Index i = 0; i < n_rows; i += step) {
        for (Index col = begin; col < end; col += kTileCols) {
          data.copy_block(row + i, std::min(step, n_rows - i), col, std::min(kTileCols, end - col),
                          panels_[col / kTileCols] + i * kTileCols, kTileCols, 1);
        }
      }
    });
  }

  // Adds the chunk's products to the lower triangle of `gram`.
  void accumulate(Dense& gram, Update update, const Job& job) const {
    const Index n_bands = divide_up(d_, kBand);
    const double cost = kNanosecondsPerProduct * product(n_rows_, d_, d_) / 2;
    parallel_for(job, n_bands, cost, [&](Index task) {
      const Index begin = (n_bands - 1 - task) * kBand, end = std::min(d_, begin + kBand);
      for (Index first = 0; first < n_rows_; first += kDepth) {
        accumulate_band(gram, begin, end, first, first == 0 ? update : Update::add);
      }
    });
  }

 private:
  void accumulate_band(Dense& gram, Index begin, Index end, Index first, Update update) const {
    // On the diagonal, short steps leave out most of the upper triangle.
    constexpr Index kDiagonalStep = kTileCols % kTileRows == 0 ? kTileRows : kTileCols;
    const Index depth = std::min(kDepth, n_rows_ - first), offset = first * kTileCols;
    for (Index col = 0; col < end; col += kTileCols) {
      const double* ahead =
          col + kTileCols < begin ? panels_[col / kTileCols + 1] + offset : nullptr;
      for (Index row = std::max(begin, col); row < end;) {
        // The next panel may lie in another core's cache, so it is fetched a part at a time.
        for (Index i = 0; ahead && i + 8 <= depth * kTileCols * kTileCols / kBand;
             i += 8, ahead += 8)
          __builtin_prefetch(ahead, 0, 2);
        const Index height = std::min(row < col + kTileCols ? kDiagonalStep : kTileCols, end - row);
        multiply<double>({height, std::min(kTileCols, row + height - col), depth},
                         {panels_[row / kTileCols] + offset + row % kTileCols, 1, kTileCols},
                         {panels_[col / kTileCols] + offset, kTileCols},
                         {gram[row] + col, gram.stride()}, update);
        row += height;
      }
    }
  }

  Index d_, n_rows_ = 0;
  Dense panels_;
};

template <class Checkpoint>
Dense lower_gram(const StandardizedData& data, Index begin, Index end, const Job& job,
                 const Checkpoint& checkpoint) {
  const Index d = data.values.cols();
  Dense gram = Dense::shared_out(d, d, job.stage(0, 0), "the correlation matrix");
  // Threads wait for each other after every chunk, so a wide one is also made long.
  const Index chunk_rows = kDepth * std::clamp<Index>(d / 400, 1, 4);
  Chunk chunk(std::min(chunk_rows, end - begin), d);
  for (Index row = begin; row < end; row += chunk_rows) {
    const Index n_rows = std::min(chunk_rows, end - row);
    const Job step = job.stage(fraction(row, end), fraction(row + n_rows, end));
    chunk.fill(data, row, n_rows, step.stage(0, 0));
    chunk.accumulate(gram, row == begin ? Update::assign : Update::add, step);
    checkpoint();
  }
  return gram;
}

void mirror(Dense& gram, const Job& job) {
  const Index d = gram.rows();
  constexpr Index kBlock = 64;
  parallel_ranges(job, d, kBlock, 0.5 * product(d, d), [&](Index begin, Index end) {
    for (Index col = begin; col < d; col += kBlock) {
      for (Index i = begin; i < end; ++i) {
        for (Index j = std::max(col, i + 1); j < std::min(d, col + kBlock); ++j)
          gram[i][j] = gram[j][i];
      }
    }
    for (Index i = begin; i < end; ++i) std::fill(gram[i] + d, gram[i] + gram.stride(), 0.0);
  });
}

}  // namespace

Dense correlate(StandardizedData data, const Job& job) {
  const Index n = data.values.rows(), d = data.values.cols();
  for (double& factor : data.factors) factor /= std::sqrt(static_cast<double>(n));
  const Index least_slab_rows = std::max(8 * kDepth, 16 * d);
  const Index n_slabs = d > kNarrow ? 1 : std::clamp<Index>(n / least_slab_rows, 1, kMostSlabs);
  Dense gram;
  if (n_slabs == 1) {
    gram = lower_gram(data, 0, n, job, [] {});
  } else {
    std::vector<Dense> parts(n_slabs);
    const double cost = product(n, d) * (0.5 + kNanosecondsPerProduct * product(d) / 2);
    run_workers(job, n_slabs, cost, [&](Tasks& tasks) {
      for (Index slab = 0; tasks.next(slab);) {
        parts[slab] = lower_gram(data, n * slab / n_slabs, n * (slab + 1) / n_slabs, job.nested(),
                                 [&] { tasks.checkpoint(); });
      }
    });
    gram = std::move(parts[0]);
    for (Index slab = 1; slab < n_slabs; ++slab) {
      for (Index i = 0; i < d; ++i) add_scaled(gram[i], 1, parts[slab][i], padded(i + 1));
    }
  }
  mirror(gram, job.stage(1, 1));
  return gram;
}

}  // namespace varsort::internal
