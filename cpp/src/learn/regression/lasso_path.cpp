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
  width_ = padded(n_candidates);
  if (wide_.cols() < width_) wide_ = Dense(2, padded(geometry.gram->cols()));
  for (Index j = 0; j < width_; j += kLanes) {
    const auto exists = lane_numbers() < static_cast<double>(n_candidates - j);
    store(wide_[0] + j, Doubles{});
    store(wide_[1] + j, exists ? load(weights + j) : Doubles{});
  }
  slopes_.clear();
  penalties_.clear();
  lambda_ = std::numeric_limits<double>::infinity();
  curvature_ = 0;
  event_ = {lambda_, -1, -1};
}

bool LassoPath::advance() {
  if (lambda_ == 0) return false;
  for (Index n_idle_steps = 0;; ++n_idle_steps) {
    apply(event_);
    if (event_.lambda < lambda_ * (1 - kTie)) break;
    if (n_idle_steps > 100 * width_) fail("the lasso path is stuck on a tie at lambda ", lambda_);
  }
  lambda_ = event_.lambda;
  squared_rounding_ = fit_.squared_rounding();
  n_nonzero_ = 0;
  for (Index slot = 0; slot < fit_.size(); ++slot) {
    n_nonzero_ += !is_zero(slot);
  }
  return true;
}

bool LassoPath::is_zero(Index slot) const {
  const double fitted = fit_.coefficients()[slot];
  const double value = fitted - lambda_ * slopes_[slot];
  return std::abs(value) <= kTie * std::abs(fitted) ||
         value * value <= squared_rounding_ * fit_.inflations()[slot];
}

void LassoPath::apply(const Event& event) {
  double step = 0;
  if (event.candidate >= 0) {
    const Index j = event.candidate, slot = fit_.size();
    const double penalty = std::copysign(1 / weights_[j], fit_.correlations()[j]);
    fit_.add(j);
    step = (penalty - wide_[0][j]) * fit_.direction()[slot];
    slopes_.push_back(0);
    penalties_.push_back(penalty);
    curvature_ += step * step;
    // A whole vector is stored, as a load could not be served from a narrower store just before.
    double* open = wide_[1] + (j & -kLanes);
    store(open, lane_numbers() == static_cast<double>(j % kLanes) ? Doubles{} : load(open));
  } else if (event.slot >= 0) {
    const Index j = fit_.members()[event.slot];
    fit_.remove(event.slot);
    step = -slopes_[event.slot] / fit_.direction()[event.slot];
    curvature_ -= step * step;
    wide_[1][j] = weights_[j];
  }
  const double* direction = fit_.direction();
  for (std::size_t slot = 0; slot < slopes_.size(); ++slot) slopes_[slot] += step * direction[slot];
  if (event.slot >= 0) {
    slopes_.erase(slopes_.begin() + event.slot);
    penalties_.erase(penalties_.begin() + event.slot);
  }
  event_ = find_event(step);
}

// A candidate's correlation is c + lambda a, and it enters where that reaches lambda / weight, on
// the side of c. A member leaves where its coefficient reaches zero.
LassoPath::Event LassoPath::find_event(double slope_step) {
  const double* correlations = fit_.correlations();
  const double* overlaps = fit_.overlaps();
  double* growths = wide_[0];
  const double* open_weights = wide_[1];
  const double inverse_lambda = 1 / lambda_;
  ArgMax entry;
  for (Index j = 0; j < width_; j += kLanes) {
    Doubles growth = load(growths + j);
    if (slope_step != 0) growth += slope_step * load(overlaps + j);
    store(growths + j, growth);
    const Doubles pull = load(open_weights + j) * load(correlations + j);
    const Doubles room = 1 - times_sign(load(open_weights + j) * growth, pull);
    // The bound keeps rounding from placing a knot above the present one.
    entry.offer(abs(pull) / max(room, abs(pull) * inverse_lambda), j);
  }
  Event event{entry.value(), entry.position(), -1};
  for (Index slot = 0; slot < fit_.size(); ++slot) {
    const double fitted = fit_.coefficients()[slot];
    if (fitted * penalties_[slot] >= 0) continue;
    const double crossing = fitted / slopes_[slot];
    const double knot = crossing > 0 ? std::min(crossing, lambda_) : lambda_;
    if (knot > event.lambda) event = {knot, -1, slot};
  }
  return event;
}

void LassoPath::copy_terms(std::vector<Term>& terms) const {
  terms.clear();
  for (Index slot = 0; slot < fit_.size(); ++slot) {
    if (is_zero(slot)) continue;
    terms.push_back({fit_.members()[slot], fit_.coefficients()[slot] - lambda_ * slopes_[slot]});
  }
}

}  // namespace varsort::internal
