// The learned sort: a weighted sum of the ranks of cheap node features.
#pragma once

#include <vector>

#include "varsort/context.hpp"
#include "varsort/graph.hpp"
#include "varsort/matrix.hpp"
#include "varsort/moments.hpp"

namespace varsort {

/// The names of the features. The first is the variance, and only it depends on the units.
std::vector<const char*> feature_names();

/// The d x features ranks, from -1/2 to 1/2, with ties averaged. It needs more rows than columns,
/// and O(d^3) time.
Matrix feature_ranks(const Moments& moments, const Context& context = {});

/// The weights of Score::learned, which were fitted on simulations. The variance has none.
std::vector<double> shipped_weights();

/// The sum of each node's ranks under these weights.
std::vector<double> learned_scores(MatrixView ranks, const std::vector<double>& weights);

/// Each row is the effect's ranks less the cause's, for one directed edge of the graph.
Matrix rank_differences(MatrixView ranks, const Graph& graph);

/// Logistic regression without an intercept: the w that minimises
/// sum log(1 + exp(-w . row)) + penalty |w - prior|^2 / 2. The penalty must be positive.
std::vector<double> fit_weights(MatrixView differences, const std::vector<double>& prior,
                                double penalty, const Context& context = {});

}  // namespace varsort
