#include <algorithm>
#include <numeric>

#include "graph/structure.hpp"
#include "graph/window.hpp"
#include "moments/factorization.hpp"
#include "moments/series.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "sortability/scores.hpp"

namespace varsort::internal {

std::vector<double> r2_minus_one(const Statistics& statistics, const Job& job) {
  statistics.require_variation(job);
  const Index d = statistics.n_nodes();
  if (statistics.n_samples && *statistics.n_samples <= d) {
    fail("R² on all other variables needs more rows than columns, or every fit is exact; X has ",
         *statistics.n_samples, " rows and ", d, " columns");
  }
  std::vector<Node> columns(d);
  std::iota(columns.begin(), columns.end(), 0);
  const Factorization factorization(statistics, columns, job);
  // 1 - R^2 is the reciprocal of the precision matrix's diagonal.
  std::vector<double> precisions(d);
  for (Index k = 0; k < d; ++k) {
    const double* row = factorization.inverse[k];
    for (Index j = 0; j <= k; ++j) precisions[j] += row[j] * row[j];
  }
  for (double& value : precisions) value = -std::min(1.0, 1 / value);
  return precisions;
}

std::vector<double> cev_minus_one(const Statistics& statistics, const Graph& graph,
                                  const Job& job) {
  statistics.require_variation(job);
  const Index d = statistics.n_nodes();
  statistics.require_nodes(graph.n_nodes());
  require_directed(graph, "CEV", job);
  double n_products = 0;
  for (Index node = 0; node < d; ++node) {
    const Index k = graph.parents(node).size();
    if (statistics.n_samples && k + 1 >= *statistics.n_samples) {
      fail("CEV is undefined: node ", job.name(node), " has ", k, " parents, and X has only ",
           *statistics.n_samples, " rows");
    }
    n_products += product(k + 3, k + 3);
  }
  // On a large sparse graph, each family's own small QR costs less than all the correlations.
  const bool is_local = !statistics.has_correlations() && 10 * n_products < product(d, d) / 2;
  if (!is_local) statistics.correlations(job.stage(0, 0.5));
  const auto route = is_local ? Factorization::Route::qr : Factorization::Route::correlations;
  std::vector<double> keys(d, -1);
  const double cost =
      n_products * (is_local ? 0.2 * product(statistics.n_samples.value_or(0)) + 50 : 20);
  parallel_ranges(job.stage(0.5, 1), d, d > 1000 ? 16 : 1, cost, [&](Index begin, Index end) {
    for (Index node = begin; node < end; ++node) {
      std::vector<Node> family;
      for (const Link& parent : graph.parents(node)) family.push_back(parent.node);
      if (family.empty()) continue;
      family.push_back(static_cast<Node>(node));
      const Factorization factorization(statistics, family, job.nested(), route);
      keys[node] = -std::min(1.0, factorization.residual_variance(graph.parents(node).size()));
    }
  });
  return keys;
}

std::vector<double> lagged_cev_minus_one(const Statistics& statistics, const LaggedGraph& graph,
                                         const Context& context) {
  if (!graph.has_lags())
    fail("CEV needs the lags of the true parents, which a summary graph lacks");
  const Index d = graph.n_nodes();
  statistics.require_nodes(d);
  const Series& series = require_series(statistics, "the CEV of a lagged graph");
  const LaggedGraph widened(d, series.max_lag(), graph.edges());
  std::vector<double> keys =
      cev_minus_one(series.design, widened.window(), naming_lags(context, d));
  keys.resize(d);
  return keys;
}

}  // namespace varsort::internal
