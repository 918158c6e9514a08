#include "varsort/sortnregress.hpp"

#include <algorithm>
#include <numeric>

#include "graph/window.hpp"
#include "learn/regression/order_regression.hpp"
#include "moments/series.hpp"
#include "sortability/ranking.hpp"

namespace varsort {
namespace {

using internal::Job;
using internal::Statistics;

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

// Regresses each of the `sorted` nodes on those before it. `statistics` has further columns for a
// series, which come before them all.
SortnregressResult regress(const Statistics& sorted, const Statistics& statistics,
                           const SortnregressOptions& options, const Job& sorting, const Job& job) {
  const Index d = statistics.n_nodes();
  internal::require_regressable(statistics, options, job);
  SortnregressResult result;
  result.screened = internal::screened_count(statistics).has_value();
  result.order = choose_order(sorted, options, sorting.stage(0, 0));
  std::vector<Node> order(d - sorted.n_nodes());
  std::iota(order.begin(), order.end(), static_cast<Node>(sorted.n_nodes()));
  order.insert(order.end(), result.order.begin(), result.order.end());

  internal::Regressions found;
  if (internal::is_too_wide_for_correlations(statistics)) {
    found = std::move(regress_in_blocks(statistics, {order}, result.order, options, job)[0]);
  } else {
    internal::OrderRegression regression(statistics, order, options, job.stage(0, 0.5));
    regression.add(result.order, job.stage(0.5, 1));
    found = std::move(regression.found);
  }
  result.graph = Graph(d, found.edges);
  result.used_qr = found.used_qr;
  return result;
}

}  // namespace

bool is_screened(const Moments& moments) {
  return internal::screened_count(moments.statistics()).has_value();
}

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
