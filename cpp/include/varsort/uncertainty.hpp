// What a sortability is worth: its spread under chance, and under sampling.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "varsort/item_sample.hpp"
#include "varsort/model.hpp"
#include "varsort/random_dag.hpp"
#include "varsort/sortability.hpp"

namespace varsort {

struct ResamplingOptions {
  SortabilityOptions sortability;
  Index n_draws = 999;
  Seed seed = 0;
  /// If given, these stand in for all the graph's items, and only their nodes are permuted.
  std::shared_ptr<const ItemSample> sample = nullptr;
};

struct PermutationTest {
  double sortability = 0.5;
  /// Two-sided, since a value near 0 is as exploitable as one near 1.
  double p_value = 1;
  /// What p_value would be for a sortability of 0 or 1.
  double least_p_value = 1;
  /// The sortability under each permutation.
  std::vector<double> by_chance;
  /// With a sample of items, the 95% interval of the sortability over all of them.
  std::optional<Range> interval;
};

/// Tests a sortability against the same scores permuted over the nodes.
PermutationTest permutation_test(const std::vector<double>& scores, const Graph& graph,
                                 const ResamplingOptions& options = {},
                                 const Context& context = {});
PermutationTest permutation_test(Score score, const Moments& moments, const Graph& graph,
                                 const ResamplingOptions& options = {},
                                 const Context& context = {});

/// Bounds that hold the population's varsortability at least 95% of the time. An item counts as
/// rising in the first only if the data show that it does, at level 0.05 over all items, and in the
/// second unless they show that it falls. It needs data without a constant column.
Range varsortability_bounds(const Moments& moments, const Graph& graph,
                            Measure measure = Measure::path_lengths, const Context& context = {});
/// The same over a sample of the graph's items.
Range varsortability_bounds(const Moments& moments, const Graph& graph, const ItemSample& sample,
                            const Context& context = {});

/// The varsortability of each bootstrap resample of the rows. Beyond 1024 rows, it resamples 1024
/// random groups of them, and of a series, blocks of steps. Empty for standardized data and for a
/// covariance matrix. Noise pulls a sortability towards 1/2, and resampling does so again, so its
/// quantiles are no confidence interval.
std::vector<double> bootstrap_varsortability(const Moments& moments, const Graph& graph,
                                             const ResamplingOptions& options = {},
                                             const Context& context = {});

/// Two-sided p-values for "every column is Gaussian", after Bonferroni's correction.
struct NormalityTest {
  double p_skewness = 1, p_kurtosis = 1;
};

/// The sampling errors of correlated Gaussian columns go together, and so can seem to follow a
/// graph. A sort by shape means something only where this rejects. Under 20 rows it never does.
NormalityTest normality_test(const Moments& moments, const Context& context = {});

/// Whether the variances are equal to within what the rounding of the values explains.
bool is_standardized(const Moments& moments);

}  // namespace varsort
