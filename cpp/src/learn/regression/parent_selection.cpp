#include "learn/regression/parent_selection.hpp"

#include <algorithm>
#include <cmath>

namespace varsort::internal {

ParentSelector::ParentSelector(const Statistics& statistics, const SortnregressOptions& options,
                               const Tasks& tasks)
    : statistics_(statistics),
      options_(options),
      tasks_(tasks),
      n_samples_(static_cast<double>(statistics.n_samples.value_or(1))),
      edge_cost_(std::log(n_samples_)) {}

double ParentSelector::select(const Factorization& factorization, const std::vector<Node>& columns,
                              Index k, std::vector<Edge>& edges) {
  const bool needs_factor = k >= factorization.n_well_conditioned;
  const Geometry geometry{&factorization.gram, needs_factor ? &factorization.factor : nullptr};
  terms_.clear();
  double nanoseconds = 0;
  if (options_.selection == Selection::ols) {
    for (Index j = 0; j < k; ++j) terms_.push_back({j, factorization.coefficient(k, j)});
  } else {
    nanoseconds = select_by_bic(factorization, geometry, k);
  }

  const auto weight = [&](const Term& term) {
    return term.coefficient *
           (statistics_.deviations[columns[k]] / statistics_.deviations[columns[term.candidate]]);
  };
  if (options_.threshold > 0) {
    const auto is_weak = [&](const Term& term) {
      return std::abs(weight(term)) < options_.threshold;
    };
    terms_.erase(std::remove_if(terms_.begin(), terms_.end(), is_weak), terms_.end());
  }
  const bool is_fitted =
      options_.selection == Selection::ols && static_cast<Index>(terms_.size()) == k;
  if (options_.refit && !is_fitted) {
    refit_.start(geometry, k, k, 0);
    for (const Term& term : terms_) refit_.add(term.candidate);
    for (std::size_t i = 0; i < terms_.size(); ++i)
      terms_[i].coefficient = refit_.coefficients()[i];
  }
  for (const Term& term : terms_)
    edges.push_back({columns[term.candidate], columns[k], weight(term)});
  return nanoseconds;
}

double ParentSelector::select_by_bic(const Factorization& factorization, Geometry geometry,
                                     Index k) {
  const bool is_adaptive = options_.selection == Selection::adaptive_bic;
  const double floor = factorization.residual_variance(k);
  weights_.resize(padded(factorization.gram.cols()), 1.0);
  if (is_adaptive) {
    for (Index j = 0; j < k; j += kLanes) {
      store(&weights_[j], abs(load(factorization.inverse[k] + j)) * factorization.factor[k][k]);
    }
  }
  // Turns a share of the target's variance into units of the criterion.
  const double unit = is_adaptive ? (n_samples_ - static_cast<double>(k) - 1) / floor : n_samples_;

  path_.start(geometry, k, k, floor, weights_.data());
  double best = HUGE_VAL, n_products = 0;
  for (Index n_knots = 1; path_.advance(); ++n_knots) {
    const double criterion =
        unit * path_.excess() + edge_cost_ * static_cast<double>(path_.n_nonzero());
    const Index size = path_.n_nonzero();
    n_products += geometry.factor ? product(k, k + 10 * size) : product(k + 3 * size, size + 10);
    if (criterion < best) {
      best = criterion;
      path_.copy_terms(terms_);
    }
    if (!options_.full_path && is_hopeless(k, unit, criterion, best)) break;
    if (n_knots % 16 == 0) tasks_.checkpoint();
  }
  return 0.07 * n_products;
}

// Whether no later knot can be expected to beat `best`. docs/learners.md argues for the rule.
bool ParentSelector::is_hopeless(Index k, double unit, double criterion, double best) const {
  // A knot with more edges than this loses even if it fits as well as least squares. The path
  // can shed edges later, and the plain lasso sheds many.
  const double affordable = best / edge_cost_;
  const auto n_edges = static_cast<double>(path_.n_nonzero());
  if (options_.selection != Selection::adaptive_bic) return n_edges > 2 * affordable + 12;
  if (n_edges > affordable + 3) return true;

  // Noise alone leaves one unit for each absent candidate. Any more may be signal yet to enter,
  // as when suppressor variables explain nothing singly and much together.
  const double hidden_signal =
      std::max(0.0, unit * path_.excess() - (static_cast<double>(k) - n_edges));
  // A variable that enters from here on gains about 2 lambda at most.
  const double next_gains = 8 * unit * path_.lambda();
  return criterion - hidden_signal - next_gains > best + 4 * edge_cost_;
}

}  // namespace varsort::internal
