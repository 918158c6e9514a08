#include "varsort/metrics.hpp"

#include "metrics/aid.hpp"
#include "metrics/classes.hpp"
#include "metrics/comparison.hpp"
#include "metrics/differences.hpp"
#include "metrics/negative_control.hpp"
#include "metrics/ranking_areas.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort {
namespace {

using internal::Marked;

std::optional<double> ratio(Index part, Index whole) {
  return whole > 0 ? std::optional(internal::fraction(part, whole)) : std::nullopt;
}

}  // namespace

Index shd(const Graph& truth, const Graph& estimate, const ShdOptions& options,
          const Context& context) {
  if (options.reversal_cost < 0 || options.reversal_cost > 2) {
    internal::fail("reversal_cost must be 0, 1 or 2, got ", options.reversal_cost);
  }
  const auto read = [&](const Graph& graph) { return Marked(graph).equivalence_class(context); };
  const internal::Differences found = options.cpdag
                                          ? internal::find_differences(read(truth), read(estimate))
                                          : internal::find_differences(truth, estimate);
  return found.total() + (options.reversal_cost - 1) * found.n_reversed;
}

Comparison internal::count_edges(const Graph& truth, const Graph& estimate) {
  const internal::Differences found = internal::find_differences(truth, estimate);
  Comparison result;
  result.shd = found.total();
  result.n_shared = found.n_shared;
  result.n_extra = found.n_extra;
  result.n_missing = found.n_missing;
  result.n_misoriented = found.n_misoriented;
  result.n_true_edges = truth.n_edges();
  result.n_estimated_edges = estimate.n_edges();
  result.skeleton_precision = ratio(found.n_shared, found.n_shared + found.n_extra);
  result.skeleton_recall = ratio(found.n_shared, found.n_shared + found.n_missing);
  result.skeleton_f1 =
      ratio(2 * found.n_shared, 2 * found.n_shared + found.n_extra + found.n_missing);
  if (truth.n_undirected() + estimate.n_undirected() == 0) {
    Index n_correct = 0;
    for (const Edge& edge : truth.edges())
      n_correct += estimate.find(edge.source, edge.target) != nullptr;
    result.precision = ratio(n_correct, estimate.n_edges());
    result.recall = ratio(n_correct, truth.n_edges());
    result.f1 = ratio(2 * n_correct, truth.n_edges() + estimate.n_edges());
  }
  return result;
}

void internal::add_class_figures(const Graph& truth, const Graph& estimate, Comparison& result) {
  const Differences found = find_differences(truth, estimate);
  const Index n_right = found.n_shared - found.n_misoriented;
  const Index n_true = found.n_shared + found.n_missing;
  const Index n_estimated = found.n_shared + found.n_extra;
  result.shd_cpdag = found.total();
  result.precision_cpdag = ratio(n_right, n_estimated);
  result.recall_cpdag = ratio(n_right, n_true);
  result.f1_cpdag = ratio(2 * n_right, n_true + n_estimated);
}

Comparison compare_edges(const Graph& truth, const Graph& estimate, const Context& context) {
  Comparison result = internal::count_edges(truth, estimate);
  if (const Marked first(truth), second(estimate); first.has_class() && second.has_class())
    internal::add_class_figures(first.equivalence_class(context), second.equivalence_class(context),
                                result);
  internal::add_ranking_areas(truth, estimate,
                              internal::product(truth.n_nodes(), truth.n_nodes() - 1), result);
  return result;
}

Comparison compare(const Graph& truth, const Graph& estimate, const Context& context) {
  using internal::Adjustment;
  Comparison result = compare_edges(truth, estimate, context);
  internal::add_negative_control(internal::product(truth.n_nodes(), truth.n_nodes() - 1) / 2,
                                 result);
  if (const Marked first(truth), second(estimate); first.is_acyclic() && second.is_acyclic()) {
    const internal::Job job(context);
    result.parent_aid =
        count_mistakes(first.graph(), second.graph(), Adjustment::parents, job.stage(0, 0.5));
    result.ancestor_aid =
        count_mistakes(first.graph(), second.graph(), Adjustment::ancestors, job.stage(0.5, 1));
  }
  if (truth.is_dag() && estimate.is_dag()) result.sid = result.parent_aid;
  return result;
}

}  // namespace varsort
