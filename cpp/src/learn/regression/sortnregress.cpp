#include "varsort/sortnregress.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "graph/structure.hpp"
#include "graph/window.hpp"
#include "learn/regression/parent_selection.hpp"
#include "moments/series.hpp"
#include "runtime/errors.hpp"
#include "sortability/ranking.hpp"

namespace varsort {
namespace {

using internal::Factorization;
using internal::Job;
using internal::product;
using internal::Statistics;

constexpr Index kTargetsPerTask = 8;
// With fewer rows per column, the noise variance would rest on too few degrees of freedom.
constexpr double kLeastRowsPerColumn = 1.2;

std::vector<Node> choose_order(const Statistics& statistics, const SortnregressOptions& options,
                               const Job& job) {
  const internal::Ranking ranking =
      options.scores.empty()
          ? internal::rank_by(options.order, statistics, nullptr, internal::kDefaultTolerance, job)
          : internal::rank_scores(options.scores, statistics.n_nodes(), internal::kDefaultTolerance,
                                  job);
  std::vector<Node> order = ranking.order(options.seed);
  if (options.reverse) std::reverse(order.begin(), order.end());
  return order;
}

// Sure independence screening: the `count` predecessors most correlated with order[k], then it.
std::vector<Node> screen(const internal::Dense& correlations, const std::vector<Node>& order,
                         Index k, Index count) {
  const double* row = correlations[order[k]];
  std::vector<std::pair<double, Node>> ranked(k);
  for (Node i = 0; i < k; ++i) ranked[i] = {-std::abs(row[order[i]]), i};
  std::partial_sort(ranked.begin(), ranked.begin() + count, ranked.end());
  std::vector<Node> columns;
  columns.reserve(count + 1);
  for (Index i = 0; i < count; ++i) columns.push_back(order[ranked[i].second]);
  columns.push_back(order[k]);
  return columns;
}

// Regresses each of the `sorted` nodes on those before it. `statistics` has further columns for a
// series, which come before them all.
SortnregressResult regress(const Statistics& sorted, const Statistics& statistics,
                           const SortnregressOptions& options, const Job& sorting, const Job& job) {
  const Index d = statistics.n_nodes();
  internal::require_at_least("threshold", options.threshold, 0);
  if (options.selection != Selection::ols) statistics.require_n_samples("selection by BIC");
  statistics.require_variation(job);

  SortnregressResult result;
  Index most_predecessors = d - 1;
  if (const auto n = statistics.n_samples; n && product(*n) < kLeastRowsPerColumn * product(d)) {
    const auto kept = static_cast<Index>(product(*n) / std::log(product(*n)));
    most_predecessors = std::min({d - 1, kept, *n - 2});
    result.screened = true;
  }
  if (d > 1 && statistics.n_samples == 2) internal::fail("regression needs at least 3 rows, got 2");
  if (options.selection == Selection::ols && options.threshold == 0) {
    internal::require_graph_fits(d, product(d, most_predecessors) / 2);
  }
  result.order = choose_order(sorted, options, sorting.stage(0, 0));
  std::vector<Node> order(d - sorted.n_nodes());
  std::iota(order.begin(), order.end(), static_cast<Node>(sorted.n_nodes()));
  const Index first = std::max<Index>(d - sorted.n_nodes(), 1);
  order.insert(order.end(), result.order.begin(), result.order.end());

  // One factorization serves all the targets that keep every predecessor.
  const std::vector<Node> leading(order.begin(), order.begin() + most_predecessors + 1);
  const Factorization shared(statistics, leading, job.stage(0, 0.5));
  std::atomic<bool> used_qr{shared.used_qr};
  const Index n_tasks = internal::divide_up(d - first, kTargetsPerTask);
  std::vector<std::vector<Edge>> found(n_tasks);
  const double cost =
      product(d - first) * (500 + product(most_predecessors) * (result.screened ? 1000 : 30));
  internal::run_workers(job.stage(0.5, 1), n_tasks, cost, [&](internal::Tasks& tasks) {
    internal::ParentSelector selector(statistics, options, tasks);
    for (Index task = 0; tasks.next(task);) {
      found[task].reserve(4 * kTargetsPerTask);
      const Index begin = first + task * kTargetsPerTask;
      for (Index k = begin; k < std::min(d, begin + kTargetsPerTask); ++k) {
        if (k <= most_predecessors) {
          selector.select(shared, order, k, found[task]);
          continue;
        }
        const std::vector<Node> columns =
            screen(statistics.correlations(job.nested()), order, k, most_predecessors);
        const Factorization own(statistics, columns, job.nested());
        if (own.used_qr) used_qr = true;
        selector.select(own, columns, most_predecessors, found[task]);
        tasks.checkpoint();
      }
    }
  });

  std::vector<Edge> edges;
  for (const std::vector<Edge>& part : found) edges.insert(edges.end(), part.begin(), part.end());
  result.graph = Graph(d, edges);
  result.used_qr = used_qr;
  return result;
}

}  // namespace

SortnregressResult sortnregress(const Moments& moments, const SortnregressOptions& options,
                                const Context& context) {
  return regress(moments.statistics(), moments.statistics(), options, context, context);
}

LaggedSortnregressResult lagged_sortnregress(const Moments& moments,
                                             const SortnregressOptions& options,
                                             const Context& context) {
  const Statistics& rows = moments.statistics();
  const Statistics& design = internal::require_series(rows, "lagged sortnregress").design;
  rows.require_variation(context);
  SortnregressResult found =
      regress(rows, design, options, context, internal::naming_lags(context, rows.n_nodes()));
  return {LaggedGraph::from_window(std::move(found.graph), rows.n_nodes()), std::move(found.order),
          found.screened, found.used_qr};
}

}  // namespace varsort
