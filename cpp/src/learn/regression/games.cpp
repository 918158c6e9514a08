#include "varsort/games.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "metrics/comparison.hpp"
#include "moments/statistics.hpp"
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

Play play(const Moments& moments, const Graph& truth, const std::vector<Node>& order,
          const PlayOptions& rules, const Context& context) {
  SortnregressOptions options;
  options.scores = places_in(order, truth.n_nodes());
  Play result;
  try {
    result.whole.graph = sortnregress(moments, options, context).graph;
  } catch (const std::invalid_argument& error) {
    result.error = error.what();
    return result;
  }
  const auto score = [&](const Graph& estimate) {
    Comparison comparison = internal::compare_edges(truth, estimate, context);
    if (rules.sid && truth.is_dag()) comparison.sid = sid(truth, estimate, context);
    return comparison;
  };
  result.whole.comparison = score(result.whole.graph);
  const std::vector<double>& deviations = moments.standard_deviations();
  const auto pruned = [&](bool is_standardized) -> ScoredEstimate {
    std::vector<Edge> kept;
    for (Edge edge : result.whole.graph.edges()) {
      if (is_standardized) edge.weight *= deviations[edge.source] / deviations[edge.target];
      if (std::abs(edge.weight) >= rules.threshold) kept.push_back(edge);
    }
    Graph graph(truth.n_nodes(), kept);
    const Comparison comparison = score(graph);
    return {std::move(graph), comparison};
  };
  result.pruned = pruned(false);
  result.pruned_standardized = moments.statistics().is_standardized ? result.pruned : pruned(true);
  return result;
}

}  // namespace

std::vector<Play> play_orders(const Moments& moments, const Graph& truth,
                              const std::vector<std::vector<Node>>& orders,
                              const PlayOptions& options, const Context& context) {
  const Job job(context);
  const Index d = truth.n_nodes(), count = static_cast<Index>(orders.size());
  moments.statistics().require_nodes(d);
  internal::require_at_least("threshold", options.threshold, 0);
  moments.statistics().correlations(job.stage(0, 0));
  std::vector<Play> plays(count);
  if (d <= kMostNodesSideBySide) {
    const Context alone{1, nullptr, context.name};
    internal::parallel_for(job, count, 150 * internal::product(count, d, d), [&](Index i) {
      plays[i] = play(moments, truth, orders[i], options, alone);
    });
    return plays;
  }
  for (Index i = 0; i < count; ++i) {
    const auto poll = [&](double) { job.poll(internal::fraction(i, count)); };
    plays[i] = play(moments, truth, orders[i], options, {context.n_threads, poll, context.name});
  }
  return plays;
}

}  // namespace varsort
