#include "varsort/games.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

#include "metrics/comparison.hpp"
#include "moments/series.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "varsort/sortnregress.hpp"

namespace varsort {
namespace {

using internal::Job;

// Up to this size, threads gain more by taking an order each than by sharing one.
constexpr Index kMostNodesSideBySide = 500;

std::vector<double> places_in(const std::vector<Node>& order, Index d) {
  std::vector<double> places(d, -1);
  for (std::size_t place = 0; place < order.size(); ++place) {
    if (order[place] >= 0 && order[place] < d) places[order[place]] = static_cast<double>(place);
  }
  if (order.size() != places.size() || std::count(places.begin(), places.end(), -1) > 0)
    internal::fail("an order must hold each of the ", d, " nodes once");
  return places;
}

// How estimates are made and scored, for an ordinary truth or that of a series.
struct Rules {
  std::function<Graph(const SortnregressOptions&, const Context&)> regress;
  std::function<ScoredEstimate(Graph, const Context&)> score;
  double threshold;
};

Play play(const Moments& moments, const std::vector<Node>& order, const Rules& rules,
          const Context& context) {
  const Index d = moments.n_nodes();
  SortnregressOptions options;
  options.scores = places_in(order, d);
  Play result;
  Graph whole;
  try {
    whole = rules.regress(options, context);
  } catch (const std::invalid_argument& error) {
    result.error = error.what();
    return result;
  }
  const std::vector<double>& deviations = moments.standard_deviations();
  const auto pruned = [&](bool is_standardized) {
    std::vector<Edge> kept;
    for (Edge edge : whole.edges()) {
      if (is_standardized) edge.weight *= deviations[edge.source % d] / deviations[edge.target];
      if (std::abs(edge.weight) >= rules.threshold) kept.push_back(edge);
    }
    return rules.score(Graph(whole.n_nodes(), kept), context);
  };
  result.pruned = pruned(false);
  result.pruned_standardized = moments.statistics().is_standardized ? result.pruned : pruned(true);
  result.whole = rules.score(std::move(whole), context);
  return result;
}

// `columns` are all that the regressions use.
std::vector<Play> play_each(const Moments& moments, const internal::Statistics& columns,
                            const std::vector<std::vector<Node>>& orders, const Rules& rules,
                            const Context& context) {
  const Job job(context);
  const Index d = columns.n_nodes(), count = static_cast<Index>(orders.size());
  internal::require_at_least("threshold", rules.threshold, 0);
  columns.correlations(job.stage(0, 0));
  std::vector<Play> plays(count);
  if (d <= kMostNodesSideBySide) {
    const Context alone{1, nullptr, context.name};
    internal::parallel_for(job, count, 150 * internal::product(count, d, d),
                           [&](Index i) { plays[i] = play(moments, orders[i], rules, alone); });
    return plays;
  }
  for (Index i = 0; i < count; ++i) {
    const auto poll = [&](double) { job.poll(internal::fraction(i, count)); };
    plays[i] = play(moments, orders[i], rules, {context.n_threads, poll, context.name});
  }
  return plays;
}

}  // namespace

std::vector<Play> play_orders(const Moments& moments, const Graph& truth,
                              const std::vector<std::vector<Node>>& orders,
                              const PlayOptions& options, const Context& context) {
  moments.statistics().require_nodes(truth.n_nodes());
  const auto regress = [&](const SortnregressOptions& sorted, const Context& own) {
    return sortnregress(moments, sorted, own).graph;
  };
  const auto score = [&](Graph estimate, const Context& own) {
    Comparison comparison = internal::compare_edges(truth, estimate, own);
    if (options.sid && truth.is_dag()) comparison.sid = sid(truth, estimate, own);
    return ScoredEstimate{std::move(estimate), comparison, std::nullopt};
  };
  return play_each(moments, moments.statistics(), orders, {regress, score, options.threshold},
                   context);
}

std::vector<Play> play_orders(const Moments& moments, const LaggedGraph& truth,
                              const std::vector<std::vector<Node>>& orders,
                              const PlayOptions& options, const Context& context) {
  moments.statistics().require_nodes(truth.n_nodes());
  const internal::Series& series = internal::require_series(moments.statistics(), "a lagged truth");
  const auto regress = [&](const SortnregressOptions& sorted, const Context& own) {
    return lagged_sortnregress(moments, sorted, own).graph.window();
  };
  const auto score = [&](Graph window, const Context& own) {
    const LaggedGraph estimate = LaggedGraph::from_window(std::move(window), truth.n_nodes());
    const LaggedComparison found = internal::compare_whole(truth, estimate, own);
    return ScoredEstimate{estimate.summary(), found.edges.value_or(found.summary), found.summary};
  };
  return play_each(moments, series.design, orders, {regress, score, options.threshold}, context);
}

}  // namespace varsort
