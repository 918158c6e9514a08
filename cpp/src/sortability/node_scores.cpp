#include "varsort/node_scores.hpp"

#include <cmath>

#include "runtime/errors.hpp"
#include "sortability/ranking.hpp"
#include "sortability/scores.hpp"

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
      return key;
  }
  fail_unknown("score", score);
}

}  // namespace

Ranking rank_by(Score score, const Statistics& statistics, const Graph* graph, double tolerance,
                const Job& job) {
  const auto ranked = [&](const std::vector<double>& keys) {
    return rank_scores(keys, statistics.n_nodes(), tolerance, job);
  };
  switch (score) {
    case Score::variance:
      return rank_by_variance(statistics.deviations, tolerance);
    case Score::r2:
      return ranked(r2_minus_one(statistics, job));
    case Score::cev:
      if (!graph) fail("the score 'cev' needs the graph");
      return ranked(cev_minus_one(statistics, *graph, job));
    case Score::relatives:
      return ranked(count_relatives(statistics, job));
    case Score::random:
      return ranked(std::vector<double>(statistics.n_nodes()));
  }
  fail_unknown("score", score);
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

}  // namespace varsort
