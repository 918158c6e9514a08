// What a sortability is worth: its spread under chance, and under sampling.
#pragma once

#include <vector>

#include "varsort/random_dag.hpp"
#include "varsort/sortability.hpp"

namespace varsort {

struct ResamplingOptions {
  SortabilityOptions sortability;
  Index n_draws = 999;
  Seed seed = 0;
};

struct PermutationTest {
  double sortability = 0.5;
  /// Two-sided, since a value near 0 is as exploitable as one near 1.
  double p_value = 1;
  /// What p_value would be for a sortability of 0 or 1.
  double least_p_value = 1;
};

/// Tests a sortability against the same scores permuted over the nodes.
PermutationTest permutation_test(const std::vector<double>& scores, const Graph& graph,
                                 const ResamplingOptions& options = {},
                                 const Context& context = {});
PermutationTest permutation_test(Score score, const Moments& moments, const Graph& graph,
                                 const ResamplingOptions& options = {},
                                 const Context& context = {});

/// The varsortability of each bootstrap resample of the rows. Beyond 1024 rows, it resamples 1024
/// random groups of them. Empty for standardized data and for a covariance matrix.
std::vector<double> bootstrap_varsortability(const Moments& moments, const Graph& graph,
                                             const ResamplingOptions& options = {},
                                             const Context& context = {});

/// Whether all variances lie within 0.1% of each other.
bool is_standardized(const Moments& moments);

}  // namespace varsort
