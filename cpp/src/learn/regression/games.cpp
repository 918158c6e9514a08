#include "varsort/games.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "graph/window.hpp"
#include "learn/regression/order_regression.hpp"
#include "metrics/comparison.hpp"
#include "metrics/target_sample.hpp"
#include "moments/series.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort {
namespace {

using internal::Job;

using internal::Statistics;
using Orders = std::vector<std::vector<Node>>;

// Up to this size, threads gain more by taking an order each than by sharing one.
constexpr Index kMostNodesSideBySide = 500;
// An order extends its sample while that takes no longer than this, or than its factorization.
constexpr double kQuickNanoseconds = 1e8;

void require_order(const std::vector<Node>& order, Index d) {
  std::vector<bool> is_placed(d);
  for (const Node node : order) {
    if (node >= 0 && node < d) is_placed[node] = true;
  }
  if (order.size() != is_placed.size() || std::count(is_placed.begin(), is_placed.end(), true) < d)
    internal::fail("an order must hold each of the ", d, " nodes once");
}

class Player {
 public:
  // From an estimate on all the columns, and the number of targets if they are a sample.
  using Score = std::function<ScoredEstimate(Graph, std::optional<Index>, const Context&)>;

  // `columns` are all that the regressions use: for a series, the lagged ones too.
  Player(const Moments& moments, const Statistics& columns, const PlayOptions& options,
         const internal::TargetSample* sample, Score score)
      : moments_(moments),
        columns_(columns),
        options_(options),
        sample_(sample),
        score_(std::move(score)) {}

  std::vector<Play> play(Orders orders, const Context& context) const {
    const Index d = moments_.n_nodes();
    internal::require_at_least("threshold", options_.threshold, 0);
    for (std::vector<Node>& order : orders) {
      require_order(order, d);
      order.insert(order.begin(), columns_.n_nodes() - d, 0);
      std::iota(order.begin(), order.end() - d, static_cast<Node>(d));
    }
    std::vector<Play> plays(orders.size());
    try {
      moments_.statistics().require_variation(context);
      internal::require_regressable(columns_, regression_, context);
      if (orders.empty()) return plays;
      if (internal::is_too_wide_for_correlations(columns_)) return play_in_blocks(orders, context);
    } catch (const std::invalid_argument& error) {
      for (Play& one : plays) one.error = error.what();
      return plays;
    }

    const Job job(context);
    const auto count = static_cast<Index>(orders.size());
    columns_.correlations(job.stage(0, 0));
    if (columns_.n_nodes() <= kMostNodesSideBySide) {
      const Context alone{1, nullptr, context.name};
      internal::parallel_for(job, count,
                             150 * internal::product(count, columns_.n_nodes(), columns_.n_nodes()),
                             [&](Index i) { plays[i] = play_one(orders[i], alone); });
      return plays;
    }
    for (Index i = 0; i < count; ++i) {
      const auto poll = [&](double) { job.poll(internal::fraction(i, count)); };
      plays[i] = play_one(orders[i], {context.n_threads, poll, context.name});
    }
    return plays;
  }

 private:
  std::vector<Node> first_targets(const std::vector<Node>& order) const {
    if (sample_) return sample_->targets(0, options_.n_targets.value_or(0));
    return {order.end() - moments_.n_nodes(), order.end()};
  }

  std::vector<Play> play_in_blocks(const Orders& orders, const Context& context) const {
    const std::vector<Node> targets = first_targets(orders[0]);
    const auto n_targets = static_cast<Index>(targets.size());
    const Context quiet{context.n_threads, [&](double) { Job(context).poll(1); }, context.name};
    std::vector<Play> plays;
    for (internal::Regressions& found :
         regress_in_blocks(columns_, orders, targets, regression_, context))
      plays.push_back(scored(std::exchange(found.edges, {}), n_targets, quiet));
    return plays;
  }

  Play play_one(const std::vector<Node>& order, const Context& context) const {
    const Index d = moments_.n_nodes();
    const std::vector<Node> targets = first_targets(order);
    auto count = static_cast<Index>(targets.size());
    std::vector<Edge> edges;
    try {
      internal::OrderRegression regression(columns_, order, regression_, context);
      regression.add(targets, context);
      const double allowed = std::max(kQuickNanoseconds, regression.factoring_nanoseconds);
      while (options_.extends_sample && count < d) {
        const double affordable = internal::product(count) * allowed / (regression.nanoseconds + 1);
        // Doubling keeps a lucky start from committing it to much. Exact figures are worth extra
        // time.
        const Index next = std::min(2 * count, d);
        if (affordable < std::min(internal::product(next), 0.6 * internal::product(d))) break;
        regression.add(sample_->targets(count, next), context);
        count = next;
      }
      edges = std::move(regression.found.edges);
    } catch (const std::invalid_argument& error) {
      Play failed;
      failed.error = error.what();
      return failed;
    }
    return scored(edges, count, context);
  }

  Play scored(const std::vector<Edge>& edges, Index n_targets, const Context& context) const {
    const Index d = moments_.n_nodes();
    const std::vector<double>& deviations = moments_.standard_deviations();
    Play result;
    if (n_targets < d) result.n_targets = n_targets;
    const auto pruned = [&](bool is_standardized) {
      std::vector<Edge> kept;
      for (Edge edge : edges) {
        if (is_standardized) edge.weight *= deviations[edge.source % d] / deviations[edge.target];
        if (std::abs(edge.weight) >= options_.threshold) kept.push_back(edge);
      }
      return score_(Graph(columns_.n_nodes(), kept), result.n_targets, context);
    };
    result.pruned = pruned(false);
    result.pruned_standardized =
        moments_.statistics().is_standardized ? result.pruned : pruned(true);
    result.whole = score_(Graph(columns_.n_nodes(), edges), result.n_targets, context);
    return result;
  }

  const Moments& moments_;
  const Statistics& columns_;
  const PlayOptions& options_;
  const internal::TargetSample* sample_;
  Score score_;
  SortnregressOptions regression_;
};

}  // namespace

std::vector<Play> play_orders(const Moments& moments, const Graph& truth, const Orders& orders,
                              const PlayOptions& options, const Context& context) {
  moments.statistics().require_nodes(truth.n_nodes());
  std::optional<internal::TargetSample> sample;
  if (options.n_targets && *options.n_targets < truth.n_nodes()) {
    internal::require_at_least("n_targets", *options.n_targets, kReplicates);
    if (truth.n_undirected() == 0) sample.emplace(truth, options.seed);
  }
  const auto score = [&](Graph estimate, std::optional<Index> n_targets, const Context& own) {
    ScoredEstimate scored;
    if (n_targets && sample) {
      scored.replicates = sample->estimate(estimate, *n_targets, kReplicates);
      scored.comparison = scored.replicates.front();
      scored.replicates.erase(scored.replicates.begin());
    } else {
      scored.comparison = compare_edges(truth, estimate, own);
      if (options.sid && truth.is_dag()) scored.comparison.sid = sid(truth, estimate, own);
      scored.graph = std::move(estimate);
    }
    return scored;
  };
  return Player(moments, moments.statistics(), options, sample ? &*sample : nullptr, score)
      .play(orders, context);
}

std::vector<Play> play_orders(const Moments& moments, const LaggedGraph& truth,
                              const Orders& orders, const PlayOptions& options,
                              const Context& context) {
  moments.statistics().require_nodes(truth.n_nodes());
  const internal::Series& series = internal::require_series(moments.statistics(), "a lagged truth");
  const auto score = [&](Graph window, std::optional<Index> /*n_targets*/, const Context& own) {
    const LaggedGraph estimate = LaggedGraph::from_window(std::move(window), truth.n_nodes());
    const LaggedComparison found = internal::compare_whole(truth, estimate, own);
    return ScoredEstimate{
        estimate.summary(), found.edges.value_or(found.summary), found.summary, {}};
  };
  return Player(moments, series.design, options, nullptr, score)
      .play(orders, internal::naming_lags(context, truth.n_nodes()));
}

}  // namespace varsort
