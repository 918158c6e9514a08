#include "simulate/balance_features.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

using Floats = Vector<float>;
constexpr Index kWidth = kLanesOf<float>;

// Changing a feature, or any constant here, changes every seed's model.
enum Feature : std::uint8_t {
  relatives,
  strong_relatives,
  close_relatives,
  closest_relatives,
  correlation_sum,
  square_sum,
  first_largest,
  second_largest,
  centrality,
  precision,
  blanket,
  strong_blanket,
  partial_sum,
  partial_square_sum,
  largest_partial,
  overlap,
  inward,
  outward,
  excess,
  deficit,
  discord,
  spouses,
  blanket_correlation,
  lead_in_correlation,
  lead_in_precision,
  lead_in_blanket,
  relatives_clustering,
  blanket_clustering,
  unrelated_neighbours,
  kurtosis,
  skewness,
  curvature,
};
constexpr std::array<const char*, kBalancedFeatures> kNames = {
    "relatives",
    "strong relatives",
    "correlations over 0.25",
    "correlations over 0.5",
    "sum of correlations",
    "sum of squared correlations",
    "largest correlation",
    "second largest correlation",
    "centrality",
    "R²",
    "blanket",
    "neighbours",
    "sum of partial correlations",
    "sum of squared partial correlations",
    "largest partial correlation",
    "partial times plain correlations",
    "its coefficients on others",
    "others' coefficients on it",
    "excess of partial over plain",
    "excess of plain over partial",
    "partial against plain in sign",
    "uncorrelated neighbours",
    "correlation with neighbours",
    "lead over neighbours in correlation",
    "lead over neighbours in R²",
    "lead over neighbours in blanket",
    "clustering of relatives",
    "clustering of neighbours",
    "unrelated pairs of neighbours",
    "kurtosis",
    "skewness",
    "curvature",
};

constexpr float kLeastWeight = 0.24F, kLeastCorrelation = 0.12F, kLeastNoise = 0.35F;
// Smaller correlations count as 0, which keeps slow denormal numbers out.
constexpr float kNegligible = 1e-7F;
constexpr Index kMostReferences = 24;
// Differences under this many standard deviations count only in part.
constexpr float kBlur = 0.25F;

Floats magnitude(Floats x) { return x < 0 ? -x : x; }
Floats larger(Floats a, Floats b) { return a > b ? a : b; }
Floats smaller(Floats a, Floats b) { return a < b ? a : b; }
Floats within(Floats x, float low, float high) {
  return smaller(larger(x, Floats{} + low), Floats{} + high);
}

// A soft count of the values above a threshold: 0 up to half of it, and 1 from one and a half on.
struct Above {
  explicit Above(float threshold) : slope(1 / threshold) {}
  Floats operator()(Floats x) const { return within(x * slope - 0.5F, 0, 1); }
  float slope;
};

void add_row(float* to, float factor, const float* from, Index width) {
  for (Index j = 0; j < width; j += kWidth) store(to + j, load(to + j) + factor * load(from + j));
}

void drop_negligible(float* row, Index width) {
  for (Index j = 0; j < width; j += kWidth) {
    const Floats x = load(row + j);
    store(row + j, magnitude(x) < kNegligible ? Floats{} : x);
  }
}

float shortfall(float value, float least) { return std::max(0.0F, least - std::abs(value)); }

struct Shape {
  float skewness, kurtosis;
};

Shape shape_of(Noise noise) {
  switch (noise) {
    case Noise::gauss:
      return {0, 0};
    case Noise::exponential:
      return {2, 6};
    case Noise::gumbel:
      return {1.14F, 2.4F};
    case Noise::uniform:
      return {0, -1.2F};
    case Noise::laplace:
      return {0, 3};
  }
  fail_unknown("noise", noise);
}

}  // namespace

BalanceMeter::BalanceMeter(Index n_nodes, Noise noise, Index n_samples, bool may_rewire)
    : d_(n_nodes),
      width_(padded<float>(n_nodes)),
      skewness_(shape_of(noise).skewness),
      kurtosis_(shape_of(noise).kurtosis),
      error_(1 / std::sqrt(static_cast<float>(n_samples))),
      may_rewire_(may_rewire),
      levels_(d_),
      roots_(width_, 1),
      degrees_(width_),
      related_(d_ * divide_up(d_, 64)),
      linked_(related_),
      adjacent_(related_),
      correlations_(Table::zeros(d_, d_)),
      precisions_(Table::zeros(d_, d_)),
      effects_(Table::zeros(d_, kurtosis_ != 0 ? d_ : 1)),
      coskewness_(Table::zeros(d_, skewness_ != 0 ? d_ : 1)),
      features_(Table::zeros(kBalancedFeatures, d_)),
      values_(Table::zeros(d_, kBalancedFeatures)),
      ranks_(Table::zeros(d_, kBalancedFeatures)) {}

std::vector<const char*> BalanceMeter::names() const {
  const Index count =
      skewness_ != 0 ? kBalancedFeatures : Index{kurtosis_ != 0 ? skewness : kurtosis};
  return {kNames.begin(), kNames.begin() + count};
}

// Leaves the diagonal 0. Returns the weakness.
float BalanceMeter::find_correlations(const Design& design) {
  float weakness = 0;
  for (Index node = 0; node < d_; ++node) {
    const std::vector<Design::Term>& terms = design.terms[node];
    float* row = correlations_[node];
    // What lands beyond `node` is written over by the later nodes.
    const Index width = padded<float>(node);
    std::fill_n(row, width, 0.0F);
    for (const auto [parent, weight] : terms) add_row(row, weight, correlations_[parent], width);
    float variance = 1;
    for (const auto [parent, weight] : terms) variance += weight * row[parent];
    const float level = levels_[node] = 1 / std::sqrt(variance);
    for (Index j = 0; j < width; j += kWidth) store(row + j, level * load(row + j));
    drop_negligible(row, width);
    float* column = correlations_.data() + node;
    for (Index j = 0, stride = correlations_.stride(); j < node; ++j) column[j * stride] = row[j];
    row[node] = 1;
    weakness += shortfall(level, kLeastNoise);
    // In a given graph, a node may have too many parents for each to be that strong.
    const float shared = 0.75F / std::sqrt(static_cast<float>(terms.size() + 1));
    const float least = may_rewire_ ? kLeastWeight : std::min(kLeastWeight, shared);
    for (const auto [parent, weight] : terms)
      weakness += shortfall(weight * level, least) + shortfall(row[parent], kLeastCorrelation);
  }
  for (Index node = 0; node < d_; ++node) correlations_[node][node] = 0;
  return weakness;
}

// Leaves the diagonal 0 too, and keeps it as a feature.
void BalanceMeter::find_precisions(const Design& design) {
  precisions_.set_zero();
  for (Index node = 0; node < d_; ++node) {
    const float scale = 1 / levels_[node];
    precisions_[node][node] += scale * scale;
    for (const auto [parent, weight] : design.terms[node]) {
      precisions_[node][parent] -= weight * scale;
      precisions_[parent][node] -= weight * scale;
      for (const auto [other, other_weight] : design.terms[node])
        precisions_[parent][other] += weight * other_weight;
    }
  }
  for (Index node = 0; node < d_; ++node) {
    features_[precision][node] = precisions_[node][node];
    roots_[node] = std::sqrt(precisions_[node][node]);
    precisions_[node][node] = 0;
  }
}

// Both matrices are symmetric, so a node's sums run down its column.
void BalanceMeter::add_plain_features() {
  const Above is_significant(2 * error_), is_strong(3.3F * error_), is_close(0.25F),
      is_closest(0.5F);
  for (Index j = 0; j < width_; j += kWidth) {
    Floats sums[second_largest + 1] = {}, degree{};
    for (Index i = 0; i < d_; ++i) {
      const Floats r = magnitude(load(correlations_[i] + j)), square = r * r;
      sums[relatives] += is_significant(r);
      sums[strong_relatives] += is_strong(r);
      sums[close_relatives] += is_close(r);
      sums[closest_relatives] += is_closest(r);
      sums[correlation_sum] += larger(r, Floats{} + 0.8F * error_);
      sums[square_sum] += square;
      sums[second_largest] = larger(sums[second_largest], smaller(r, sums[first_largest]));
      sums[first_largest] = larger(sums[first_largest], r);
      degree += load(precisions_[i] + j) != 0 ? Floats{} + 1 : Floats{};
    }
    for (Index feature = 0; feature <= second_largest; ++feature)
      store(features_[feature] + j, sums[feature]);
    store(&degrees_[j], degree);
  }
}

void BalanceMeter::add_joint_features() {
  const Above is_significant(2 * error_), is_strong(3.3F * error_);
  const float* totals = features_[correlation_sum];
  for (Index j = 0; j < width_; j += kWidth) {
    Floats sums[relatives_clustering] = {};
    const Floats own_root = load(&roots_[j]), own_scale = 1 / own_root;
    for (Index i = 0; i < d_; ++i) {
      const Floats plain = load(correlations_[i] + j), r = magnitude(plain);
      const Floats inverse = load(precisions_[i] + j), scaled = magnitude(inverse) * own_scale;
      const float root = roots_[i], scale = 1 / root;
      const Floats q = scaled * scale, square = q * q, strong = is_strong(q);
      sums[centrality] += r * r * totals[i];
      sums[blanket] += is_significant(q);
      sums[strong_blanket] += strong;
      sums[partial_sum] += q;
      sums[partial_square_sum] += square;
      sums[largest_partial] = larger(sums[largest_partial], q);
      sums[overlap] += q * r;
      sums[inward] += scaled;
      sums[outward] += q * scale;
      sums[excess] += larger(q - r, Floats{});
      sums[deficit] += strong * larger(r - q, Floats{});
      sums[discord] += plain * inverse > 0 ? q * is_significant(r) : Floats{};
      sums[spouses] += strong * (1 - is_strong(r));
      sums[blanket_correlation] += square * r;
      sums[lead_in_correlation] += square * totals[i];
      sums[lead_in_precision] += square * root;
      sums[lead_in_blanket] += square * degrees_[i];
    }
    const Floats share = 1 / (sums[partial_square_sum] + 1e-4F);
    sums[precision] = 1 - own_scale * own_scale;
    sums[inward] *= own_scale;
    sums[outward] *= own_root;
    sums[blanket_correlation] *= share;
    sums[lead_in_correlation] = load(totals + j) - sums[lead_in_correlation] * share;
    sums[lead_in_precision] = own_root - sums[lead_in_precision] * share;
    sums[lead_in_blanket] = load(&degrees_[j]) - sums[lead_in_blanket] * share;
    for (Index feature = centrality; feature < relatives_clustering; ++feature)
      store(features_[feature] + j, sums[feature]);
  }
}

// These count triangles among the pairs that are clearly correlated, or partially so.
void BalanceMeter::add_triangle_features() {
  const Index n_words = divide_up(d_, 64);
  const float least = 3 * error_;
  for (Index node = 0; node < d_; ++node) {
    const float *plain = correlations_[node], *inverse = precisions_[node];
    const float least_inverse = least * roots_[node];
    for (Index word = 0; word < n_words; ++word) {
      const Index first = 64 * word, count = std::min<Index>(64, d_ - first);
      std::uint64_t related = 0, linked = 0;
#pragma omp simd reduction(| : related, linked)
      for (Index bit = 0; bit < count; ++bit) {
        related |= std::uint64_t{std::abs(plain[first + bit]) > least} << bit;
        linked |=
            std::uint64_t{std::abs(inverse[first + bit]) > least_inverse * roots_[first + bit]}
            << bit;
      }
      related_[node * n_words + word] = related;
      linked_[node * n_words + word] = linked;
      adjacent_[node * n_words + word] = related & linked;
    }
  }
  // Of the ordered pairs in a node's set: how many there are, and how many `joins` has.
  const auto count_pairs = [&](const std::uint64_t* set, const std::vector<std::uint64_t>& joins) {
    Index size = 0, n_joined = 0;
    for (Index word = 0; word < n_words; ++word) {
      for (std::uint64_t left = set[word]; left != 0; left &= left - 1, ++size) {
        const std::uint64_t* others = &joins[(64 * word + __builtin_ctzll(left)) * n_words];
        for (Index i = 0; i < n_words; ++i) n_joined += __builtin_popcountll(set[i] & others[i]);
      }
    }
    return std::pair(static_cast<float>(size * (size - 1)), static_cast<float>(n_joined));
  };
  for (Index node = 0; node < d_; ++node) {
    const auto [of_relatives, related] = count_pairs(&related_[node * n_words], related_);
    const auto [of_blanket, linked] = count_pairs(&linked_[node * n_words], linked_);
    const auto [of_neighbours, joined] = count_pairs(&adjacent_[node * n_words], related_);
    features_[relatives_clustering][node] = related / std::max(of_relatives, 1.0F);
    features_[blanket_clustering][node] = linked / std::max(of_blanket, 1.0F);
    features_[unrelated_neighbours][node] = std::sqrt(of_neighbours - joined);
  }
}

// Cumulants add over the noises, each times a power of its total effect.
void BalanceMeter::add_shape_features(const Design& design) {
  effects_.set_zero();
  float *fourths = features_[kurtosis], *thirds = features_[skewness],
        *curvatures = features_[curvature];
  for (float* row : {fourths, thirds, curvatures}) std::fill_n(row, width_, 0.0F);
  for (Index node = d_ - 1; node >= 0; --node) {
    float* effects = effects_[node];
    effects[node] = 1;
    drop_negligible(effects, width_);
    const float level = levels_[node], spread = level * std::sqrt(design.shares[node]);
    const float third = skewness_ * spread * spread * spread;
    const float fourth = kurtosis_ * spread * spread * spread * spread;
    for (const auto [parent, weight] : design.terms[node])
      add_row(effects_[parent], weight * level, effects, width_);
    for (Index j = 0; j < width_; j += kWidth) {
      const Floats effect = load(effects + j), square = effect * effect;
      store(fourths + j, load(fourths + j) + fourth * square * square);
      store(thirds + j, load(thirds + j) + third * square * effect);
      if (skewness_ != 0) store(coskewness_[node] + j, third * square);
    }
  }
  // Row i becomes the mean of node i times each node's square.
  for (Index node = 0; skewness_ != 0 && node < d_; ++node) {
    float* row = coskewness_[node];
    for (const auto [parent, weight] : design.terms[node])
      add_row(row, weight * levels_[node], coskewness_[parent], width_);
    drop_negligible(row, width_);
    for (Index j = 0; j < width_; j += kWidth) {
      const Floats explained = load(row + j) * load(row + j) / (load(fourths + j) + 2);
      store(curvatures + j, load(curvatures + j) - explained);
      store(effects_[node] + j, explained);
    }
  }
  for (Index j = 0; skewness_ != 0 && j < d_; ++j) {
    for (Index node = 0; node < d_; ++node) curvatures[node] += effects_[node][j];
  }
  for (float* row : {fourths, thirds}) {
    for (Index j = 0; j < width_; j += kWidth) store(row + j, magnitude(load(row + j)));
  }
}

// A rank is a node's mean soft sign against some others. The values are left in units of the blur.
void BalanceMeter::rank_features() {
  for (Index feature = 0; feature < kBalancedFeatures; ++feature) {
    for (Index node = 0; node < d_; ++node) values_[node][feature] = features_[feature][node];
  }
  const Index n_references = std::min(d_, kMostReferences);
  std::array<Index, kMostReferences> references{};
  for (Index i = 0; i < n_references; ++i) references[i] = (2 * i + 1) * d_ / (2 * n_references);
  const float share = 1 / static_cast<float>(d_);
  for (Index f = 0; f < kBalancedFeatures; f += kWidth) {
    Floats mean{}, distance{};
    for (Index node = 0; node < d_; ++node) mean += share * load(values_[node] + f);
    for (Index node = 0; node < d_; ++node)
      distance += share * magnitude(load(values_[node] + f) - mean);
    const Floats slope = 1 / (kBlur * distance + 1e-4F);
    for (Index node = 0; node < d_; ++node)
      store(values_[node] + f, load(values_[node] + f) * slope);
    for (Index node = 0; node < d_; ++node) {
      const Floats own = load(values_[node] + f);
      Floats rank{};
      for (Index i = 0; i < n_references; ++i)
        rank += within(own - load(values_[references[i]] + f), -1, 1);
      store(ranks_[node] + f, rank / static_cast<float>(n_references));
    }
  }
}

Balance BalanceMeter::measure(const Design& design) {
  Balance balance{};
  balance.weakness = find_correlations(design);
  find_precisions(design);
  add_plain_features();
  add_joint_features();
  add_triangle_features();
  if (kurtosis_ != 0) add_shape_features(design);
  rank_features();
  for (Index f = 0; f < kBalancedFeatures; f += kWidth) {
    Floats ranks{}, squares{}, signs{};
    Index n_edges = 0;
    for (Index node = 0; node < d_; ++node) {
      const Floats rank = load(ranks_[node] + f), value = load(values_[node] + f);
      for (const Design::Term& term : design.terms[node]) {
        const Floats above = load(ranks_[term.parent] + f);
        ranks += rank - above;
        squares += rank * rank - above * above;
        signs += within(value - load(values_[term.parent] + f), -1, 1);
        ++n_edges;
      }
    }
    const auto count = static_cast<float>(std::max<Index>(n_edges, 1));
    store(&balance.ranks[f], ranks / count);
    store(&balance.squares[f], squares / count);
    store(&balance.signs[f], signs / count);
  }
  return balance;
}

}  // namespace varsort::internal
