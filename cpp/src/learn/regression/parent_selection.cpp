#include "learn/regression/parent_selection.hpp"

#include <algorithm>
#include <cmath>

namespace varsort::internal {
namespace {

// Below these sizes, a shortlist costs more than it saves.
constexpr Index kManyCandidates = 200, kManyMembers = 28;
constexpr Index kKnotsInLeg = 24;

}  // namespace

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
  unit_ = is_adaptive ? (n_samples_ - static_cast<double>(k) - 1) / floor : n_samples_;
  n_candidates_ = k;
  n_products_ = 0;
  best_.criterion = HUGE_VAL;

  path_.start(geometry, k, k, floor, weights_.data());
  const bool may_shortlist = k >= kManyCandidates && !geometry.factor && !options_.full_path;
  bool goes_on = true;
  while (goes_on && !(may_shortlist && path_.fit().size() >= kManyMembers)) {
    const Index size = path_.fit().size();
    goes_on = try_next_knot(geometry.factor ? k * (k + 10 * size) : (k + 2 * size) * (size + 10));
  }
  if (goes_on) search_in_legs(*geometry.gram);
  const Knot& knot = best_.knot;
  for (std::size_t i = 0; i < knot.columns.size(); ++i) {
    if (knot.coefficients[i] != 0) terms_.push_back({knot.columns[i], knot.coefficients[i]});
  }
  return 0.07 * product(n_products_);
}

// A knot counts as the best only once it has been tested against every candidate.
void ParentSelector::search_in_legs(const Dense& gram) {
  shortlist_.start(path_, gram, n_candidates_, n_candidates_, weights_.data());
  for (bool goes_on = true; goes_on;) {
    shortlist_.begin_leg(path_);
    best_before_leg_ = best_;
    const Index size = path_.fit().size();
    const Index n_products = (Shortlist::kLength + n_candidates_ / 8 + size) * (size + 10);
    for (Index knot = 1; knot <= kKnotsInLeg; ++knot) {
      goes_on = try_next_knot(n_products);
      if (!goes_on || shortlist_.is_stale(path_)) break;
      if (knot == kKnotsInLeg / 2) {
        path_.copy_knot(halfway_);
        shortlist_.note(halfway_);
      }
    }
    if (best_.criterion < best_before_leg_.criterion) shortlist_.note(best_.knot);
    if (!shortlist_.end_leg(path_)) {
      best_ = best_before_leg_;
      goes_on = true;
    }
  }
}

// Returns whether the path is worth following further. `n_products` is about what a knot costs.
bool ParentSelector::try_next_knot(Index n_products) {
  if (++n_knots_ % 16 == 0) tasks_.checkpoint();
  n_products_ += n_products;
  path_.advance();
  const double criterion = unit_ * path_.excess() + edge_cost_ * product(path_.n_nonzero());
  if (criterion < best_.criterion) {
    best_.criterion = criterion;
    path_.copy_knot(best_.knot);
  }
  return path_.lambda() > 0 && (options_.full_path || !is_hopeless(criterion));
}

// Whether no later knot can be expected to beat the best. docs/reference/learners.md argues for the
// rule.
bool ParentSelector::is_hopeless(double criterion) const {
  const double best = best_.criterion;
  // A knot with more edges than this loses even if it fits as well as least squares. The path
  // can shed edges later, and the plain lasso sheds many.
  const double affordable = best / edge_cost_;
  const auto n_edges = static_cast<double>(path_.n_nonzero());
  if (options_.selection != Selection::adaptive_bic) return n_edges > 2 * affordable + 12;
  if (n_edges > affordable + 3) return true;

  // Noise alone leaves one unit for each absent candidate. Any more may be signal yet to enter,
  // as when suppressor variables explain nothing singly and much together.
  const double hidden_signal =
      std::max(0.0, unit_ * path_.excess() - (product(n_candidates_) - n_edges));
  // A variable that enters from here on gains about 2 lambda at most.
  const double next_gains = 8 * unit_ * path_.lambda();
  return criterion - hidden_signal - next_gains > best + 4 * edge_cost_;
}

}  // namespace varsort::internal
