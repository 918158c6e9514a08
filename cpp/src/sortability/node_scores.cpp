#include "varsort/node_scores.hpp"

#include <cmath>

#include "moments/columns.hpp"
#include "moments/series.hpp"
#include "runtime/errors.hpp"
#include "sortability/ranking.hpp"
#include "sortability/scores.hpp"
#include "varsort/learned.hpp"

namespace varsort {
namespace internal {
namespace {

double score_of_key(Score score, double key) {
  switch (score) {
    case Score::variance:
      return key * key;
    case Score::r2:
    case Score::cev:
      return key + 1;
    case Score::relatives:
    case Score::random:
    case Score::conditional_variance:
    case Score::precision:
    case Score::kurtosis:
    case Score::skewness:
    case Score::entropy:
    case Score::blanket:
    case Score::neighbours:
    case Score::learned:
    case Score::curvature:
      return key;
  }
  fail_unknown("score", score);
}

std::vector<double> entropies(const Statistics& statistics, const Job& job) {
  std::vector<double> keys;
  for (const ColumnProfile& column :
       profile_columns(statistics.require_data("entropy").values, job))
    keys.push_back(column.entropy);
  return keys;
}

std::vector<double> keys_of(Score score, const Statistics& statistics, const Graph* graph,
                            const Job& job) {
  switch (score) {
    case Score::variance:
      return statistics.deviations;
    case Score::r2:
      return r2_minus_one(statistics, job);
    case Score::cev:
      if (!graph) fail("the score 'cev' needs the graph");
      return cev_minus_one(statistics, *graph, job);
    case Score::relatives:
      return count_relatives(statistics, job);
    case Score::random:
      return std::vector<double>(statistics.n_nodes());
    case Score::conditional_variance:
      return places_by_conditional_variance(statistics, job);
    case Score::precision:
      return places_by_precision(statistics, job);
    case Score::kurtosis:
      return minus_kurtosis(statistics, job);
    case Score::skewness:
      return minus_skewness(statistics, job);
    case Score::entropy:
      return entropies(statistics, job);
    case Score::blanket:
    case Score::neighbours:
      return minus_blanket(statistics, score == Score::neighbours, job);
    case Score::learned:
      return learned_scores(feature_ranks(statistics, job), shipped_weights());
    case Score::curvature:
      return curvatures(statistics, job);
  }
  fail_unknown("score", score);
}

// The published scores describe a series as it is. Ours are stronger on its innovations.
bool is_of_innovations(Score score) {
  switch (score) {
    case Score::variance:
    case Score::r2:
    case Score::cev:
    case Score::relatives:
    case Score::random:
    case Score::entropy:
      return false;
    case Score::conditional_variance:
    case Score::precision:
    case Score::kurtosis:
    case Score::skewness:
    case Score::blanket:
    case Score::neighbours:
    case Score::learned:
    case Score::curvature:
      return true;
  }
  fail_unknown("score", score);
}

}  // namespace

Ranking rank_by(Score score, const Statistics& statistics, const Graph* graph, double tolerance,
                const Job& job) {
  if (score == Score::variance) return rank_by_variance(statistics, tolerance);
  if (statistics.series && is_of_innovations(score))
    return rank_by(score, independent_part(statistics, job.stage(0, 0)), graph, tolerance, job);
  const auto compute = [&] { return keys_of(score, statistics, graph, job); };
  const bool has_units = score == Score::conditional_variance || score == Score::precision;
  const int key = 2 * static_cast<int>(score) + int{has_units && statistics.is_standardized};
  return rank_scores(score == Score::cev ? compute() : statistics.remembered(key, compute),
                     statistics.n_nodes(), tolerance, job);
}

}  // namespace internal

std::vector<double> node_scores(const Moments& moments, Score score, const Graph* graph,
                                const Context& context) {
  if (graph && score != Score::cev)
    internal::fail("only the score 'cev' uses the graph; leave it out");
  std::vector<double> scores =
      internal::rank_by(score, moments.statistics(), graph, 0, context).keys;
  for (std::size_t node = 0; node < scores.size(); ++node) {
    scores[node] = internal::score_of_key(score, scores[node]);
    if (std::isinf(scores[node])) {
      internal::fail("the variance of column ",
                     internal::Job(context).name(static_cast<Index>(node)), " overflows");
    }
  }
  return scores;
}

std::vector<Node> sort_nodes(const Moments& moments, Score score, Seed seed,
                             const Context& context) {
  return internal::rank_by(score, moments.statistics(), nullptr, internal::kDefaultTolerance,
                           context)
      .order(seed);
}

std::vector<Node> sort_nodes(const std::vector<double>& scores, Seed seed) {
  const auto d = static_cast<Index>(scores.size());
  return internal::rank_scores(scores, d, internal::kDefaultTolerance, Context{}).order(seed);
}

}  // namespace varsort
