#include "learn/regression/order_regression.hpp"

#include <algorithm>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"

namespace varsort::internal {

void require_regressable(const Statistics& statistics, const SortnregressOptions& options,
                         const Job& job) {
  const Index d = statistics.n_nodes();
  require_at_least("threshold", options.threshold, 0);
  if (options.selection != Selection::ols) statistics.require_n_samples("selection by BIC");
  statistics.require_variation(job);
  if (d > 1 && statistics.n_samples == 2) fail("regression needs at least 3 rows, got 2");
  if (options.selection == Selection::ols && options.threshold == 0)
    require_graph_fits(d, product(d, screened_count(statistics).value_or(d / 2)));
}

OrderRegression::OrderRegression(const Statistics& statistics, const std::vector<Node>& order,
                                 const SortnregressOptions& options, const Job& job)
    : statistics_(statistics),
      order_(order),
      options_(options),
      places_(positions_in(order)),
      most_predecessors_(screened_count(statistics).value_or(statistics.n_nodes() - 1)),
      shared_(statistics, {order.begin(), order.begin() + most_predecessors_ + 1}, job) {
  found.used_qr = shared_.used_qr;
  const Index size = most_predecessors_ + 1;
  factoring_nanoseconds = 0.015 * product(size, size, size);
}

void OrderRegression::add(const std::vector<Node>& targets, const Job& job) {
  const auto count = static_cast<Index>(targets.size());
  // A few targets may each be costly, and should then be shared out evenly.
  const Index step = count < statistics_.n_nodes() / 2 ? 1 : 8, n_tasks = divide_up(count, step);
  const bool is_screened = most_predecessors_ + 1 < statistics_.n_nodes();
  std::vector<Regressions> parts(n_tasks);
  std::vector<double> costs(n_tasks);
  const double cost =
      product(count) * (500 + product(most_predecessors_) * (is_screened ? 1000 : 30));
  run_workers(job, n_tasks, cost, [&](Tasks& tasks) {
    ParentSelector selector(statistics_, options_, tasks);
    for (Index task = 0; tasks.next(task);) {
      Regressions& part = parts[task];
      part.edges.reserve(4 * step);
      for (Index i = task * step; i < std::min(count, (task + 1) * step); ++i) {
        const Index k = places_[targets[i]];
        if (k == 0) continue;
        if (k <= most_predecessors_) {
          costs[task] += selector.select(shared_, order_, k, part.edges);
          continue;
        }
        const std::vector<Node> columns =
            screen(statistics_.correlations(job.nested()), order_, k, most_predecessors_);
        const Factorization own(statistics_, columns, job.nested());
        part.used_qr |= own.used_qr;
        costs[task] +=
            factoring_nanoseconds + selector.select(own, columns, most_predecessors_, part.edges);
        tasks.checkpoint();
      }
    }
  });
  for (Index task = 0; task < n_tasks; ++task) {
    found.edges.insert(found.edges.end(), parts[task].edges.begin(), parts[task].edges.end());
    found.used_qr |= parts[task].used_qr;
    nanoseconds += costs[task];
  }
}

}  // namespace varsort::internal
