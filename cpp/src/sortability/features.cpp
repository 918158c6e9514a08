// Node features from the correlations and their inverse, each in O(d) for a node.
#include <algorithm>
#include <array>
#include <cmath>

#include "moments/series.hpp"
#include "runtime/parallel.hpp"
#include "sortability/ranking.hpp"
#include "sortability/scores.hpp"
#include "varsort/learned.hpp"

namespace varsort {
namespace internal {
namespace {

// "Strong" means significant after Bonferroni's correction for the node's d - 1 tests.
constexpr std::array kFeatureNames = {
    "variance",
    "precision",
    "relatives",
    "strong relatives",
    "sum of correlations",
    "sum of squared correlations",
    "largest correlation",
    "blanket",
    "strong blanket",
    "sum of squared partial correlations",
    "largest partial correlation",
    "sum of strong partial times plain correlations",
    "sum of its strong coefficients on others",
    "sum of others' strong coefficients on it",
};
constexpr Index kFeatures = kFeatureNames.size();

// 1 / sqrt of the diagonal, which turns precisions into partial correlations.
std::vector<double> partial_scales(const Dense& precisions) {
  std::vector<double> scales(precisions.rows());
  for (Index j = 0; j < precisions.rows(); ++j) scales[j] = 1 / std::sqrt(precisions[j][j]);
  return scales;
}

// A partial correlation given d - 2 others varies as a plain one from that many fewer rows.
double critical_partial_correlation(Index n, Index d, double level) {
  return critical_correlation(n - d + 2, level);
}

// One row for each feature.
std::vector<std::vector<double>> features(const Statistics& statistics, const Job& job) {
  const char* user = "the score 'learned'";
  const Index d = statistics.n_nodes(), n = statistics.require_n_samples(user);
  const Dense& precisions = statistics.precisions(user, job);
  const Dense& correlations = statistics.correlations(job.nested());
  const std::vector<double> scales = partial_scales(precisions);
  const double strong_level = kScoreLevel / product(std::max<Index>(d - 1, 1));
  const double weak = critical_correlation(std::max<Index>(n, 3), kScoreLevel);
  const double strong = critical_correlation(std::max<Index>(n, 3), strong_level);
  const double weak_partial = critical_partial_correlation(n, d, kScoreLevel);
  const double strong_partial = critical_partial_correlation(n, d, strong_level);

  std::vector<std::vector<double>> rows(kFeatures, std::vector<double>(d));
  parallel_ranges(job.stage(1, 1), d, 64, 2 * product(d, d), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const double *plain = correlations[i], *precision = precisions[i];
      double relatives = 0, strong_relatives = 0, total = 0, squares = 0, most = 0;
      double blanket = 0, strong_blanket = 0, partial_squares = 0, most_partial = 0;
      double overlap = 0, inward = 0, outward = 0;
#pragma omp simd reduction(+ : relatives, strong_relatives, total, squares, blanket,      \
                               strong_blanket, partial_squares, overlap, inward, outward) \
    reduction(max : most, most_partial)
      for (Index j = 0; j < d; ++j) {
        const double is_other = j == i ? 0 : 1;
        const double r = is_other * std::abs(plain[j]);
        const double q = is_other * std::abs(precision[j]) * scales[i] * scales[j];
        const double strong_q = q > strong_partial ? q : 0;
        relatives += r > weak ? 1 : 0;
        strong_relatives += r > strong ? 1 : 0;
        total += r;
        squares += r * r;
        most = r > most ? r : most;
        blanket += q > weak_partial ? 1 : 0;
        strong_blanket += q > strong_partial ? 1 : 0;
        partial_squares += q * q;
        most_partial = q > most_partial ? q : most_partial;
        overlap += strong_q * r;
        inward += strong_q * scales[i] / scales[j];
        outward += strong_q * scales[j] / scales[i];
      }
      const std::array<double, kFeatures> values = {
          0,       precision[i],   relatives,       strong_relatives, total,   squares, most,
          blanket, strong_blanket, partial_squares, most_partial,     overlap, inward,  outward};
      for (Index feature = 0; feature < kFeatures; ++feature) rows[feature][i] = values[feature];
    }
  });
  return rows;
}

}  // namespace

std::vector<double> minus_blanket(const Statistics& statistics, bool is_strong, const Job& job) {
  const char* user = "counting partial correlations";
  const Index d = statistics.n_nodes(), n = statistics.require_n_samples(user);
  const Dense& precisions = statistics.precisions(user, job);
  const std::vector<double> scales = partial_scales(precisions);
  const double level = kScoreLevel / product(is_strong ? std::max<Index>(d - 1, 1) : 1);
  const double critical = critical_partial_correlation(n, d, level);
  std::vector<double> keys(d);
  for (Index i = 0; i < d; ++i) {
    Index count = 0;
    for (Index j = 0; j < d; ++j)
      count += j != i && std::abs(precisions[i][j]) * scales[i] * scales[j] > critical;
    keys[i] = static_cast<double>(-count);
  }
  return keys;
}

Matrix feature_ranks(const Statistics& statistics, const Job& job) {
  const Index d = statistics.n_nodes();
  const std::vector<std::vector<double>> rows = features(statistics, job);
  Matrix ranks(d, kFeatures);
  for (Index feature = 0; feature < kFeatures; ++feature) {
    const Ranking ranking =
        feature == 0 ? rank_by(Score::variance, statistics, nullptr, kDefaultTolerance, job)
                     : Ranking{rows[feature], kDefaultTolerance};
    const std::vector<double> centred = ranking.centred_ranks();
    std::copy(centred.begin(), centred.end(), ranks.col(feature));
  }
  return ranks;
}

}  // namespace internal

std::vector<const char*> feature_names() {
  return {internal::kFeatureNames.begin(), internal::kFeatureNames.end()};
}

Matrix feature_ranks(const Moments& moments, const Context& context) {
  return internal::feature_ranks(internal::independent_part(moments.statistics(), context),
                                 context);
}

}  // namespace varsort
