#include "learn/regression/shortlist.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace varsort::internal {
namespace {

enum Row : std::uint8_t { kCorrelation, kGrowth, kFirstNote };
constexpr Index kSums = kFirstNote + Shortlist::kMostNotes;

// sums[s] += multiples[i kSums + s] rows[i], for a few rows, which are read front to back.
template <Index kRows>
void add_multiples(const Dense& gram, const Index* columns, const double* multiples, Index width,
                   Dense& sums) {
  const double* rows[kRows];
  double factors[kRows][kSums];
  double* out[kSums];
  for (Index i = 0; i < kRows; ++i) {
    rows[i] = gram[columns[i]];
    std::copy_n(multiples + i * kSums, kSums, factors[i]);
  }
  for (Index s = 0; s < kSums; ++s) out[s] = sums[s];
  for (Index j = 0; j < width; j += kLanes) {
    Doubles values[kRows];
    for (Index i = 0; i < kRows; ++i) values[i] = load(rows[i] + j);
    for (Index s = 0; s < kSums; ++s) {
      Doubles total = load(out[s] + j);
      for (Index i = 0; i < kRows; ++i) total += factors[i][s] * values[i];
      store(out[s] + j, total);
    }
  }
}

}  // namespace

void Shortlist::start(const LassoPath& path, const Dense& gram, Index target, Index n_candidates,
                      const double* weights) {
  gram_ = &gram;
  weights_ = weights;
  target_ = target;
  n_candidates_ = n_candidates;
  if (latest_.cols() < gram.cols()) {
    latest_ = Dense(kSums, gram.cols());
    accepted_ = Dense(kSums, gram.cols());
  }
  scores_.resize(padded(n_candidates));
  places_.assign(n_candidates, -1);
  used_.clear();
  multiples_.clear();
  correlate(path);
  is_chosen_ = false;
}

void Shortlist::begin_leg(LassoPath& path) {
  if (!is_chosen_) choose(path);
  path.watch(columns_, accepted_[kCorrelation], accepted_[kGrowth]);
  for (const Index column : used_) places_[column] = -1;
  used_.clear();
  multiples_.clear();
  noted_lambdas_.clear();
}

void Shortlist::note(const Knot& knot) {
  const std::size_t row = kFirstNote + noted_lambdas_.size();
  for (std::size_t i = 0; i < knot.columns.size(); ++i)
    multiples_of(knot.columns[i])[row] = -knot.coefficients[i];
  noted_lambdas_.push_back(knot.lambda);
}

bool Shortlist::end_leg(LassoPath& path) {
  correlate(path);
  const bool has_failed = add_missed(path);
  if (has_failed) path.rewind();
  is_chosen_ = has_failed;
  return !has_failed;
}

double* Shortlist::multiples_of(Index column) {
  if (places_[column] < 0) {
    places_[column] = static_cast<Index>(used_.size());
    used_.push_back(column);
    for (Index s = 0; s < kSums; ++s) multiples_.push_back(0);
  }
  return &multiples_[places_[column] * kSums];
}

void Shortlist::correlate(const LassoPath& path) {
  const SubsetRegression& fit = path.fit();
  for (Index slot = 0; slot < fit.size(); ++slot) {
    double* multiples = multiples_of(fit.members()[slot]);
    multiples[kCorrelation] = -fit.coefficients()[slot];
    multiples[kGrowth] = path.slopes()[slot];
  }
  const Index width = padded(n_candidates_), n_used = static_cast<Index>(used_.size());
  for (Index s = 0; s < kSums; ++s) std::copy_n((*gram_)[target_], width, latest_[s]);
  std::fill_n(latest_[kGrowth], width, 0.0);
  constexpr Index kRows = kVectorRegisters / 8 + 1;
  Index i = 0;
  for (; i + kRows <= n_used; i += kRows)
    add_multiples<kRows>(*gram_, &used_[i], &multiples_[i * kSums], width, latest_);
  for (; i < n_used; ++i)
    add_multiples<1>(*gram_, &used_[i], &multiples_[i * kSums], width, latest_);
}

// Adds the candidates that were left out though their correlation passed its limit.
bool Shortlist::add_missed(const LassoPath& path) {
  for (Index j = 0; j < n_candidates_; j += kLanes) {
    const Doubles weights = load(weights_ + j),
                  correlations =
                      load(latest_[kCorrelation] + j) + path.lambda() * load(latest_[kGrowth] + j);
    Doubles overshoot = weights * abs(correlations) - path.lambda();
    for (std::size_t knot = 0; knot < noted_lambdas_.size(); ++knot)
      overshoot = max(overshoot,
                      weights * abs(load(latest_[kFirstNote + knot] + j)) - noted_lambdas_[knot]);
    store(&scores_[j], overshoot);
  }
  const SubsetRegression& fit = path.fit();
  for (const Index member : fit.members()) scores_[member] = 0;
  for (Index j = 0; j < fit.n_candidates(); ++j) scores_[fit.column_at(j)] = 0;
  const std::size_t length = columns_.size();
  for (Index j = 0; j < n_candidates_; ++j) {
    if (scores_[j] > 0) columns_.push_back(j);
  }
  return columns_.size() > length;
}

// A candidate is near if its correlation is close to the limit, or if it would reach the limit soon
// should the path run straight on. Either measure alone makes for far shorter legs.
void Shortlist::choose(const LassoPath& path) {
  std::swap(latest_, accepted_);
  const double inverse_lambda = 1 / path.lambda();
  for (Index j = 0; j < n_candidates_; j += kLanes) {
    const Doubles pull = load(weights_ + j) * load(accepted_[kCorrelation] + j) * inverse_lambda;
    const Doubles growth = load(weights_ + j) * load(accepted_[kGrowth] + j);
    const Doubles soon = abs(pull) / max(1 - times_sign(growth, pull), abs(pull));
    store(&scores_[j], max(soon, abs(pull + growth)));
  }
  std::fill(scores_.begin() + n_candidates_, scores_.end(), -1.0);
  for (const Index member : path.fit().members()) scores_[member] = -1;
  if (path.entering() >= 0) scores_[path.entering()] = 2;

  // Halving finds the cut far sooner than std::nth_element, whose branches cannot be predicted.
  double low = 0, high = 1;
  for (int halving = 0; halving < 10; ++halving) {
    const double middle = (low + high) / 2;
    Vector<std::int64_t> counts{};
    for (Index j = 0; j < n_candidates_; j += kLanes) counts -= load(&scores_[j]) >= middle;
    const Index count = reduce<std::int64_t>(counts, [](auto a, auto b) { return a + b; });
    (count > kLength ? low : high) = middle;
  }
  // Running straight on, the first of the others would enter at `high` times this lambda.
  reach_ = path.lambda() * std::pow(high, 0.6);
  list_from(path.fit(), high);
}

// Lists the candidates with at least this score. Where it can, one keeps the position that it has.
void Shortlist::list_from(const SubsetRegression& fit, double least) {
  const Index n_before = fit.is_narrow() ? fit.n_candidates() : 0;
  chosen_.resize(n_candidates_ + 1);
  Index length = 0;
  for (Index j = 0; j < n_candidates_; ++j) {
    chosen_[length] = j;
    length += scores_[j] >= least;
  }
  columns_.assign(length, -1);
  for (Index position = 0; position < std::min(length, n_before); ++position) {
    const Index column = fit.column_at(position);
    if (!(scores_[column] >= least)) continue;
    columns_[position] = column;
    scores_[column] = -1;
  }
  Index position = 0;
  for (Index i = 0; i < length; ++i) {
    if (scores_[chosen_[i]] < 0) continue;
    while (columns_[position] >= 0) ++position;
    columns_[position] = chosen_[i];
  }
}

}  // namespace varsort::internal
