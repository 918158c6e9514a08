#include "learn/regression/screening.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/structure.hpp"
#include "linalg/linalg.hpp"

namespace varsort::internal {
namespace {

// With fewer rows per column, the noise variance would rest on too few degrees of freedom.
constexpr double kLeastRowsPerColumn = 1.2;
// Up to these widths, gathering a target's correlations from the matrix beats computing them.
constexpr Index kNarrow = 4096, kMostColumnsPerRow = 4;
constexpr Index kTargetsPerBlock = 96, kCandidatesPerPass = 96;

// Keeps the places with the largest sizes, and the earlier of two equals.
class Strongest {
 public:
  void start(Index count) {
    count_ = count;
    kept_.clear();
    bar_ = 0;
  }

  // A smaller size would not be kept.
  double bar() const { return bar_; }

  void offer(double size, Node place) {
    if (size < bar_) return;
    kept_.emplace_back(-size, place);
    if (static_cast<Index>(kept_.size()) == 2 * count_) trim();
  }

  // The nodes of `order`, from the strongest down, and then order[k].
  std::vector<Node> columns(const std::vector<Node>& order, Index k) {
    if (static_cast<Index>(kept_.size()) > count_) trim();
    std::sort(kept_.begin(), kept_.end());
    std::vector<Node> nodes;
    nodes.reserve(kept_.size() + 1);
    for (const auto& [size, place] : kept_) nodes.push_back(order[place]);
    nodes.push_back(order[k]);
    return nodes;
  }

 private:
  void trim() {
    std::nth_element(kept_.begin(), kept_.begin() + count_ - 1, kept_.end());
    kept_.resize(count_);
    bar_ = -kept_.back().first;
  }

  Index count_ = 0;
  double bar_ = 0;
  std::vector<std::pair<double, Node>> kept_;
};

// Column j of the data, with mean 0 and length 1, in row places[j].
Dense unit_columns(const StandardizedData& data, const std::vector<Node>& places, const Job& job) {
  constexpr Index kColumns = 16;
  const Index n = data.rows(), d = data.cols();
  Dense columns = Dense::shared_out(d, n, job, "a copy of the data");
  const double scale = 1 / std::sqrt(product(n));
  run_workers(job, divide_up(d, kColumns), 2 * product(n, d), [&](Tasks& tasks) {
    Dense block(n, kColumns);
    for (Index task = 0; tasks.next(task);) {
      const Index first = task * kColumns, count = std::min(kColumns, d - first);
      data.copy_block(0, n, first, count, block.data(), block.stride(), 1);
      for (Index j = 0; j < count; ++j) {
        double* row = columns[places[first + j]];
        for (Index i = 0; i < n; ++i) row[i] = scale * block[i][j];
        std::fill(row + n, row + columns.stride(), 0.0);
      }
    }
  });
  return columns;
}

// Screens a block of targets in all the orders. One serves one thread.
class BlockScreen {
 public:
  // The rows of `columns` are in the first order.
  BlockScreen(const Dense& columns, const std::vector<std::vector<Node>>& orders,
              const std::vector<std::vector<Node>>& places, Index count)
      : columns_(columns),
        orders_(orders),
        places_(places),
        count_(count),
        block_(Dense::zeros(columns.cols(), kTargetsPerBlock)),
        products_(kCandidatesPerPass, kTargetsPerBlock),
        strongest_(kTargetsPerBlock * orders.size()) {}

  void scan(const Node* targets, Index n_targets, const Tasks& tasks) {
    const Index n = columns_.cols();
    targets_.assign(targets, targets + n_targets);
    Index n_candidates = 0;
    for (Index t = 0; t < n_targets; ++t) {
      const Index own = places_[0][targets[t]];
      for (Index i = 0; i < n; ++i) block_[i][t] = columns_[own][i];
      for (std::size_t order = 0; order < orders_.size(); ++order) kept(t, order).start(count_);
      n_candidates = std::max(n_candidates, orders_.size() == 1 ? own : columns_.rows());
    }
    for (Index first = 0; first < n_candidates; first += kCandidatesPerPass) {
      const Index n_rows = std::min(kCandidatesPerPass, n_candidates - first);
      multiply<double>({n_rows, n_targets, n}, {columns_[first], columns_.stride(), 1},
                       {block_.data(), block_.stride()}, {products_.data(), products_.stride()},
                       Update::assign);
      offer_products(first, n_rows);
      if (first % (64 * kCandidatesPerPass) == 0) tasks.checkpoint();
    }
  }

  // The kept predecessors of target t, and then that node.
  std::vector<Node> columns(Index t, std::size_t order) {
    const std::vector<Node>& nodes = orders_[order];
    const Index k = places_[order][targets_[t]];
    if (k <= count_) return {nodes.begin(), nodes.begin() + k + 1};
    return kept(t, order).columns(nodes, k);
  }

 private:
  Strongest& kept(Index t, std::size_t order) { return strongest_[t * orders_.size() + order]; }

  void offer_products(Index first, Index n_rows) {
    const auto n_targets = static_cast<Index>(targets_.size());
    // Most products fall short in every order, which one comparison shows.
    double bars[kTargetsPerBlock];
    std::fill_n(bars, kTargetsPerBlock, HUGE_VAL);
    for (Index t = 0; t < n_targets; ++t) {
      for (std::size_t order = 0; order < orders_.size(); ++order) {
        if (places_[order][targets_[t]] > count_) bars[t] = std::min(bars[t], kept(t, order).bar());
      }
    }
    for (Index i = 0; i < n_rows; ++i) {
      const double* row = products_[i];
      for (Index begin = 0; begin < n_targets; begin += kLanes) {
        if (largest(abs(load(row + begin)) - load(bars + begin)) < 0) continue;
        for (Index t = begin; t < begin + kLanes; ++t) {
          if (std::abs(row[t]) >= bars[t]) offer(t, orders_[0][first + i], std::abs(row[t]));
        }
      }
    }
  }

  void offer(Index t, Node candidate, double size) {
    for (std::size_t order = 0; order < orders_.size(); ++order) {
      if (size < kept(t, order).bar()) continue;
      const Node place = places_[order][candidate];
      if (place < places_[order][targets_[t]]) kept(t, order).offer(size, place);
    }
  }

  const Dense& columns_;
  const std::vector<std::vector<Node>>&orders_, &places_;
  Index count_;
  Dense block_, products_;
  std::vector<Node> targets_;
  std::vector<Strongest> strongest_;
};

}  // namespace

std::optional<Index> screened_count(const Statistics& statistics) {
  const Index d = statistics.n_nodes();
  const std::optional<Index> n = statistics.n_samples;
  if (!n || product(*n) >= kLeastRowsPerColumn * product(d)) return std::nullopt;
  return std::min({d - 1, static_cast<Index>(product(*n) / std::log(product(*n))), *n - 2});
}

bool is_too_wide_for_correlations(const Statistics& statistics) {
  return statistics.data &&
         statistics.n_nodes() > std::max(kNarrow, kMostColumnsPerRow * statistics.data->rows());
}

std::vector<Node> screen(const Dense& correlations, const std::vector<Node>& order, Index k,
                         Index count) {
  const double* row = correlations[order[k]];
  Strongest strongest;
  strongest.start(count);
  for (Node i = 0; i < k; ++i) strongest.offer(std::abs(row[order[i]]), i);
  return strongest.columns(order, k);
}

std::vector<Regressions> regress_in_blocks(const Statistics& statistics,
                                           const std::vector<std::vector<Node>>& orders,
                                           std::vector<Node> targets,
                                           const SortnregressOptions& options, const Job& job) {
  const StandardizedData& data = statistics.require_data("regression in blocks");
  const Index count = screened_count(statistics).value_or(data.cols() - 1);
  std::vector<std::vector<Node>> places(orders.size());
  std::transform(orders.begin(), orders.end(), places.begin(), positions_in);
  const Dense columns = unit_columns(data, places[0], job.stage(0, 0));
  // In one order, a block then needs only the columns before its first target.
  std::sort(targets.begin(), targets.end(),
            [&](Node a, Node b) { return places[0][a] > places[0][b]; });

  const auto n_targets = static_cast<Index>(targets.size());
  const Index n_blocks = divide_up(n_targets, kTargetsPerBlock);
  std::vector<std::vector<Regressions>> found(n_blocks, std::vector<Regressions>(orders.size()));
  run_workers(job, n_blocks, 0.02 * product(n_targets, data.cols(), data.rows()),
              [&](Tasks& tasks) {
                BlockScreen block(columns, orders, places, count);
                ParentSelector selector(statistics, options, tasks);
                std::vector<const double*> rows;
                for (Index task = 0; tasks.next(task);) {
                  const Index first = task * kTargetsPerBlock,
                              size = std::min(kTargetsPerBlock, n_targets - first);
                  block.scan(&targets[first], size, tasks);
                  for (Index t = 0; t < size; ++t) {
                    for (std::size_t order = 0; order < orders.size(); ++order) {
                      const std::vector<Node> family = block.columns(t, order);
                      if (family.size() == 1) continue;
                      rows.clear();
                      for (const Node node : family) rows.push_back(columns[places[0][node]]);
                      const Factorization own(statistics, family, inner_products(rows, data.rows()),
                                              job.nested());
                      found[task][order].used_qr |= own.used_qr;
                      selector.select(own, family, own.gram.rows() - 1, found[task][order].edges);
                    }
                    tasks.checkpoint();
                  }
                }
              });

  std::vector<Regressions> all(orders.size());
  for (std::vector<Regressions>& parts : found) {
    for (std::size_t order = 0; order < orders.size(); ++order) {
      const Regressions part = std::move(parts[order]);
      all[order].edges.insert(all[order].edges.end(), part.edges.begin(), part.edges.end());
      all[order].used_qr |= part.used_qr;
    }
  }
  return all;
}

}  // namespace varsort::internal
