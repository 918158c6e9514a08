#include "learn/search/families.hpp"

#include <algorithm>
#include <cmath>

#include "moments/factorization.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace varsort::internal {
namespace {

// Correlations cannot show a smaller share of a variance.
constexpr double kLeastResidual = 1e-14;
// A step must gain this share more than it costs, so that rounding cannot lead round in a circle.
constexpr double kMargin = 1e-4;
constexpr std::size_t kMostBytes = std::size_t{1} << 27;

std::uint64_t key_of_parent(Node parent) {
  return mix((2 * std::uint64_t(parent) + 1) * kGoldenGamma);
}
std::uint64_t key_of_child(Node node) { return mix((2 * std::uint64_t(node) + 2) * kGoldenGamma); }

Index row_start(Index row) { return row * (row + 1) / 2; }

}  // namespace

Families::Families(const Statistics& statistics, double penalty, const Job& job)
    : statistics_(statistics),
      correlations_(statistics.correlations(job)),
      job_(job.nested()),
      n_samples_(product(statistics.require_n_samples("a search by BIC"))),
      edge_cost_(penalty * std::log(n_samples_)),
      least_drop_(-std::expm1(-edge_cost_ / n_samples_)),
      most_parents_(
          static_cast<Index>(std::min(n_samples_ / std::log(n_samples_), n_samples_ - 2))),
      gains_(padded(statistics.n_nodes())) {
  clear();
}

void Families::clear() {
  slots_.assign(1024, -1);
  families_.clear();
  parents_.clear();
  helpers_.clear();
  words_.clear();
}

bool Families::is_full() const {
  return sizeof(Family) * families_.size() + 8 * (helpers_.size() + words_.size()) > kMostBytes;
}

bool Families::has_parent(FamilyId id, Node node) const {
  const Node* first = parents(families_[id]);
  return std::find(first, first + families_[id].n_parents, node) != first + families_[id].n_parents;
}

// Keys are sums of random words (Zobrist 1970). Two of a million agree once in 40 million searches.
FamilyId& Families::slot_of(std::uint64_t key) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t place = key & mask;
  while (slots_[place] >= 0 && families_[slots_[place]].key != key) place = (place + 1) & mask;
  return slots_[place];
}

FamilyId Families::find(Node node, const std::vector<Node>& parents) {
  std::uint64_t key = key_of_child(node);
  for (const Node parent : parents) key ^= key_of_parent(parent);
  if (const FamilyId known = slot_of(key); known >= 0) return known;
  members_ = parents;
  return add(key, node);
}

FamilyId Families::toggled(FamilyId id, Node parent) {
  const Family& family = families_[id];
  const std::uint64_t key = family.key ^ key_of_parent(parent);
  if (const FamilyId known = slot_of(key); known >= 0) return known;
  members_.assign(parents(family), parents(family) + family.n_parents);
  const auto place = std::lower_bound(members_.begin(), members_.end(), parent);
  if (place != members_.end() && *place == parent) {
    members_.erase(place);
  } else {
    members_.insert(place, parent);
  }
  return add(key, family.node);
}

// Returns the residual variance.
double Families::regress(Node node) {
  const auto k = static_cast<Index>(members_.size());
  factor_.resize(row_start(k));
  inverse_.assign(row_start(k), 0);
  projection_.resize(k);
  coefficients_.assign(k, 0);
  double residual = 1;
  for (Index i = 0; i < k; ++i) {
    const double* correlations = correlations_[members_[i]];
    double *row = &factor_[row_start(i)], *inverse_row = &inverse_[row_start(i)];
    double left = 1, projected = correlations[node];
    for (Index j = 0; j < i; ++j) {
      const double* earlier = &factor_[row_start(j)];
      double value = correlations[members_[j]];
      for (Index m = 0; m < j; ++m) value -= row[m] * earlier[m];
      row[j] = value *= earlier[j];
      left -= value * value;
      projected -= value * projection_[j];
      for (Index m = 0; m <= j; ++m) inverse_row[m] -= value * inverse_[row_start(j) + m];
    }
    // The diagonal is kept as its reciprocal.
    const double scale = row[i] = 1 / std::sqrt(std::max(left, kLeastResidual));
    inverse_row[i] = 1;
    projection_[i] = projected *= scale;
    residual -= projected * projected;
    for (Index m = 0; m <= i; ++m) coefficients_[m] += projected * (inverse_row[m] *= scale);
  }
  if (!(residual > kLeastResidual))
    fail_dependent(statistics_, node, members_, coefficients_, job_);
  return residual;
}

void Families::list_helpers(Family& family, double residual) {
  const Index d = correlations_.rows(), k = family.n_parents;
  // Each candidate's variance and its covariance with the node, both given the parents.
  constexpr Index kWide = 4;
  const Index width = padded(d);
  const auto scan = [&](auto n_vectors, Index first) {
    Doubles variances[n_vectors], covariances[n_vectors];
    for (Index v = 0; v < n_vectors; ++v) {
      variances[v] = Doubles{} + 1;
      covariances[v] = load(correlations_[family.node] + first + v * kLanes);
    }
    for (Index i = 0; i < k; ++i) {
      const double* inverse_row = &inverse_[row_start(i)];
      Doubles overlaps[n_vectors] = {};
      for (Index m = 0; m <= i; ++m) {
        const double* row = correlations_[members_[m]] + first;
        for (Index v = 0; v < n_vectors; ++v)
          overlaps[v] += inverse_row[m] * load(row + v * kLanes);
      }
      for (Index v = 0; v < n_vectors; ++v) {
        variances[v] -= overlaps[v] * overlaps[v];
        covariances[v] -= projection_[i] * overlaps[v];
      }
    }
    for (Index v = 0; v < n_vectors; ++v) {
      const Doubles gains = covariances[v] * covariances[v] / variances[v];
      store(&gains_[first + v * kLanes], variances[v] > 100 * kLeastResidual ? gains : Doubles{});
    }
  };
  Index first = 0;
  for (; first + kWide * kLanes <= width; first += kWide * kLanes)
    scan(std::integral_constant<Index, kWide>(), first);
  for (; first < width; first += kLanes) scan(std::integral_constant<Index, 1>(), first);

  gains_[family.node] = 0;
  for (const Node member : members_) gains_[member] = 0;
  const double least = residual * least_drop_ * (1 + kMargin);
  for (first = 0; first < d; first += 64) {
    const Index count = std::min<Index>(64, d - first);
    std::uint64_t word = 0;
#pragma omp simd reduction(| : word)
    for (Index j = 0; j < count; ++j) word |= std::uint64_t{gains_[first + j] > least} << j;
    words_[family.first_word + first / 64] |= word;
    for (; word != 0; word &= word - 1) {
      const Index node = first + __builtin_ctzll(word);
      helpers_.push_back({static_cast<Node>(node), static_cast<float>(gains_[node] / residual)});
    }
  }
  family.n_helpers = static_cast<Node>(static_cast<Index>(helpers_.size()) - family.first_helper);
}

FamilyId Families::add(std::uint64_t key, Node node) {
  const double residual = regress(node);
  const auto k = static_cast<Index>(members_.size());
  Family family{key,
                n_samples_ * std::log(residual) + edge_cost_ * product(k),
                node,
                static_cast<Node>(k),
                -1,
                0,
                static_cast<Index>(parents_.size()),
                static_cast<Index>(helpers_.size()),
                static_cast<Index>(words_.size())};
  parents_.insert(parents_.end(), members_.begin(), members_.end());
  double least_rise = residual * least_drop_ / (1 - least_drop_) * (1 - kMargin);
  for (Index m = 0; m < k; ++m) {
    double precision = 0;
    for (Index i = m; i < k; ++i)
      precision += inverse_[row_start(i) + m] * inverse_[row_start(i) + m];
    const double rise = coefficients_[m] * coefficients_[m] / precision;
    if (rise < least_rise) {
      least_rise = rise;
      family.weakest = members_[m];
    }
  }
  words_.resize(words_.size() + divide_up(correlations_.rows(), 64));
  for (const Node member : members_)
    words_[family.first_word + member / 64] |= std::uint64_t{1} << (member % 64);
  if (family.weakest < 0 && k < most_parents_) list_helpers(family, residual);

  families_.push_back(family);
  const auto id = static_cast<FamilyId>(families_.size() - 1);
  if (2 * families_.size() > slots_.size()) {
    slots_.assign(4 * slots_.size(), -1);
    for (FamilyId old = 0; old < id; ++old) slot_of(families_[old].key) = old;
  }
  return slot_of(key) = id;
}

std::vector<double> Families::coefficients(FamilyId id) {
  const Family& family = families_[id];
  members_.assign(parents(family), parents(family) + family.n_parents);
  regress(family.node);
  return coefficients_;
}

}  // namespace varsort::internal
