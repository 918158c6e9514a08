#include "learn/regression/lasso_path.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/errors.hpp"

namespace varsort::internal {
namespace {

// Knots, or a coefficient's two parts, that agree this closely are taken as equal.
constexpr double kTie = 1e-11;

}  // namespace

void LassoPath::start(Geometry geometry, Index target, Index n_candidates, double floor,
                      const double* weights) {
  fit_.start(geometry, target, n_candidates, floor);
  weights_ = weights;
  if (wide_.cols() < padded(n_candidates)) wide_ = Dense(2, padded(geometry.gram->cols()));
  for (Index j = 0; j < n_candidates; j += kLanes) {
    const auto exists = lane_numbers() < static_cast<double>(n_candidates - j);
    store(wide_[0] + j, Doubles{});
    store(wide_[1] + j, exists ? load(weights + j) : Doubles{});
  }
  now_.slopes.clear();
  now_.penalties.clear();
  now_.lambda = std::numeric_limits<double>::infinity();
  now_.curvature = 0;
  now_.event = {now_.lambda, -1, -1};
}

void LassoPath::advance() {
  for (Index n_idle_steps = 0;; ++n_idle_steps) {
    double step = 0;
    if (now_.event.position >= 0) {
      step = enter(now_.event.position);
    } else if (now_.event.slot >= 0) {
      step = leave(now_.event.slot);
    }
    now_.event = find_event(step);
    if (now_.event.lambda < now_.lambda * (1 - kTie)) break;
    if (n_idle_steps > 100 * (fit_.n_candidates() + fit_.size() + 8))
      fail("the lasso path is stuck on a tie at lambda ", now_.lambda);
  }
  now_.lambda = now_.event.lambda;
  squared_rounding_ = fit_.squared_rounding();
  Doubles counts{};
  for (Index slot = 0; slot < fit_.size(); slot += kLanes)
    counts += coefficients_from(slot) != 0 ? broadcast(1.0) : Doubles{};
  n_nonzero_ = static_cast<Index>(sum(counts));
}

// One vector of them. Those that are zero but for rounding are made so.
Doubles LassoPath::coefficients_from(Index slot) const {
  const Doubles fitted = load(fit_.coefficients() + slot);
  const Doubles value = fitted - now_.lambda * load(&now_.slopes[slot]);
  const auto is_zero = (abs(value) <= kTie * abs(fitted)) |
                       (value * value <= squared_rounding_ * load(fit_.inflations() + slot));
  return is_zero ? Doubles{} : value;
}

double LassoPath::enter(Index position) {
  const Index slot = fit_.size(), length = padded(slot + 1);
  const double penalty = std::copysign(1 / wide_[1][position], fit_.correlations()[position]);
  if (slot == static_cast<Index>(now_.slopes.size())) {
    now_.slopes.resize(length);
    now_.penalties.resize(length);
  }
  now_.penalties[slot] = penalty;
  fit_.add(position);
  const double step = (penalty - wide_[0][position]) * fit_.direction()[slot];
  now_.curvature += step * step;
  add_scaled(now_.slopes.data(), step, fit_.direction(), length);
  // A whole vector is stored, as a load could not be served from a narrower store just before.
  double* open = wide_[1] + (position & -kLanes);
  store(open, lane_numbers() == static_cast<double>(position % kLanes) ? Doubles{} : load(open));
  return step;
}

double LassoPath::leave(Index slot) {
  const Index position = fit_.position_of_member(slot), length = padded(fit_.size());
  wide_[0][position] = now_.penalties[slot];
  wide_[1][position] = weights_[fit_.members()[slot]];
  fit_.remove(slot);
  const double step = -now_.slopes[slot] / fit_.direction()[slot];
  now_.curvature -= step * step;
  add_scaled(now_.slopes.data(), step, fit_.direction(), length);
  for (std::vector<double>* values : {&now_.slopes, &now_.penalties}) {
    values->erase(values->begin() + slot);
    values->push_back(0);
  }
  return step;
}

void LassoPath::watch(const std::vector<Index>& columns, const double* correlations,
                      const double* growths) {
  if (now_.event.position >= 0)
    now_.event.position = std::find(columns.begin(), columns.end(), entering()) - columns.begin();
  fit_.watch(columns, correlations);
  std::fill_n(wide_[1], wide_.cols(), 0.0);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    wide_[0][j] = growths[columns[j]];
    wide_[1][j] = weights_[columns[j]];
  }
  fit_when_watched_.copy_fit(fit_);
  when_watched_ = now_;
}

void LassoPath::rewind() {
  fit_.copy_fit(fit_when_watched_);
  now_ = when_watched_;
}

// A candidate's correlation is c + lambda a, and it enters where that reaches lambda / weight, on
// the side of c. A member leaves where its coefficient reaches zero.
LassoPath::Event LassoPath::find_event(double slope_step) {
  const double* correlations = fit_.correlations();
  const double* overlaps = fit_.overlaps();
  double* growths = wide_[0];
  const double* open_weights = wide_[1];
  const double inverse_lambda = 1 / now_.lambda;
  ArgMax entry;
  for (Index j = 0; j < fit_.n_candidates(); j += kLanes) {
    Doubles growth = load(growths + j);
    if (slope_step != 0) growth += slope_step * load(overlaps + j);
    store(growths + j, growth);
    const Doubles pull = load(open_weights + j) * load(correlations + j);
    const Doubles room = 1 - times_sign(load(open_weights + j) * growth, pull);
    // The bound keeps rounding from placing a knot above the present one.
    entry.offer(abs(pull) / max(room, abs(pull) * inverse_lambda), j);
  }
  ArgMax exit;
  for (Index slot = 0; slot < fit_.size(); slot += kLanes) {
    const Doubles fitted = load(fit_.coefficients() + slot), lambda = broadcast(now_.lambda);
    const Doubles crossing = fitted / load(&now_.slopes[slot]);
    const Doubles knot = crossing > 0 ? min(crossing, lambda) : lambda;
    exit.offer(fitted * load(&now_.penalties[slot]) < 0 ? knot : Doubles{}, slot);
  }
  if (exit.value() > entry.value()) return {exit.value(), -1, exit.position()};
  return {entry.value(), entry.position(), -1};
}

void LassoPath::copy_knot(Knot& knot) const {
  knot.lambda = now_.lambda;
  knot.columns = fit_.members();
  knot.coefficients.resize(padded(fit_.size()));
  for (Index slot = 0; slot < fit_.size(); slot += kLanes)
    store(&knot.coefficients[slot], coefficients_from(slot));
}

}  // namespace varsort::internal
