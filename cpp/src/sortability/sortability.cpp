#include "varsort/sortability.hpp"

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "sortability/items.hpp"
#include "sortability/ranking.hpp"

namespace varsort {
namespace {

using internal::fail;
using internal::Job;
using internal::Ranking;

// Keeping rises minus falls, and not a running mean, makes all ties come to exactly one half.
struct alignas(64) Tally {
  double balance = 0, total = 0;
};

double measure_ranking(const Ranking& ranking, const Graph& graph, Measure measure,
                       const Job& job) {
  if (graph.n_edges() == 0) fail("sortability is undefined for a graph without edges");
  internal::require_directed(graph, "sortability", job);
  if (measure == Measure::path_lengths || measure == Measure::all_paths) {
    internal::require_dag(graph, "counting paths (unlike the measures 'edges' and 'ancestors')",
                          job);
  }
  struct Level {
    double key, ceiling;
  };
  std::vector<Level> levels;
  levels.reserve(ranking.keys.size());
  for (const double key : ranking.keys) levels.push_back({key, ranking.ceiling(key)});

  std::vector<Tally> parts(internal::kMostItemParts);
  internal::for_each_item(graph, measure, 1, job, [&](Index part, const internal::Items& items) {
    const Level cause = levels[items.cause];
    Tally tally;
    for (Index i = 0; i < items.size; ++i) {
      const Level effect = levels[items.effects[i]];
      const double weight = items.weights ? items.weights[i] : 1;
      tally.balance += weight * (int{effect.key > cause.ceiling} - int{cause.key > effect.ceiling});
      tally.total += weight;
    }
    parts[part].balance += tally.balance;
    parts[part].total += tally.total;
  });

  Tally all;
  for (const Tally& part : parts) {
    all.balance += part.balance;
    all.total += part.total;
  }
  if (all.total == 0) {
    fail("sortability by ancestors is undefined here: every edge lies on a cycle; use 'edges'");
  }
  return (all.total + all.balance) / (2 * all.total);
}

}  // namespace

double sortability(const std::vector<double>& scores, const Graph& graph,
                   const SortabilityOptions& options, const Context& context) {
  return measure_ranking(internal::rank_scores(scores, graph.n_nodes(), options.tol, context),
                         graph, options.measure, context);
}

double varsortability(const Moments& moments, const Graph& graph, const SortabilityOptions& options,
                      const Context& context) {
  moments.statistics().require_nodes(graph.n_nodes());
  return measure_ranking(internal::rank_by_variance(moments.standard_deviations(), options.tol),
                         graph, options.measure, context);
}

}  // namespace varsort
