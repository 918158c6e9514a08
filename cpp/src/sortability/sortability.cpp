#include "varsort/sortability.hpp"

#include "sortability/agreement.hpp"
#include "sortability/scores.hpp"

namespace varsort {

double sortability(const std::vector<double>& scores, const Graph& graph,
                   const SortabilityOptions& options, const Context& context) {
  internal::require_items(graph, options.measure, context);
  return internal::agreement(internal::rank_scores(scores, graph.n_nodes(), options.tol, context),
                             graph, options.measure, context);
}

double sortability_by(Score score, const Moments& moments, const Graph& graph,
                      const SortabilityOptions& options, const Context& context) {
  const internal::Job job(context);
  moments.statistics().require_nodes(graph.n_nodes());
  internal::require_items(graph, options.measure, job);
  const double split = score == Score::variance ? 0 : 0.9;
  const internal::Ranking ranking =
      internal::rank_by(score, moments.statistics(), &graph, options.tol, job.stage(0, split));
  return internal::agreement(ranking, graph, options.measure, job.stage(split, 1));
}

double sortability_by(Score score, const Moments& moments, const LaggedGraph& graph, Lags lags,
                      const SortabilityOptions& options, const Context& context) {
  const Graph summary = graph.summary(lags);
  if (score != Score::cev) return sortability_by(score, moments, summary, options, context);
  return sortability(internal::lagged_cev_minus_one(moments.statistics(), graph, context), summary,
                     options, context);
}

double varsortability(const Moments& moments, const Graph& graph, const SortabilityOptions& options,
                      const Context& context) {
  return sortability_by(Score::variance, moments, graph, options, context);
}

double r2_sortability(const Moments& moments, const Graph& graph, const SortabilityOptions& options,
                      const Context& context) {
  return sortability_by(Score::r2, moments, graph, options, context);
}

double cev_sortability(const Moments& moments, const Graph& graph,
                       const SortabilityOptions& options, const Context& context) {
  return sortability_by(Score::cev, moments, graph, options, context);
}

double relatives_sortability(const Moments& moments, const Graph& graph,
                             const SortabilityOptions& options, const Context& context) {
  return sortability_by(Score::relatives, moments, graph, options, context);
}

}  // namespace varsort
