// What each Score sorts by: one key for each node.
#pragma once

#include <vector>

#include "moments/statistics.hpp"
#include "varsort/lagged_graph.hpp"

namespace varsort::internal {

// The two-sided level at which a score counts a correlation.
constexpr double kScoreLevel = 0.05;

// The correlation that two independent normal samples of size n exceed with chance `level`.
double critical_correlation(Index n, double level);

// R^2 - 1 keeps the digits near 1, where these scores crowd.
std::vector<double> r2_minus_one(const Statistics& statistics, const Job& job);
std::vector<double> cev_minus_one(const Statistics& statistics, const Graph& graph, const Job& job);
std::vector<double> lagged_cev_minus_one(const Statistics& statistics, const LaggedGraph& graph,
                                         const Context& context);

std::vector<double> count_relatives(const Statistics& statistics, const Job& job);

std::vector<double> places_by_conditional_variance(const Statistics& statistics, const Job& job);
std::vector<double> places_by_precision(const Statistics& statistics, const Job& job);

std::vector<double> curvatures(const Statistics& statistics, const Job& job);

// Of each standardized column.
std::vector<double> mean_fourth_powers(const Statistics& statistics, const Job& job);

// These fall along a causal order, so their keys are negated.
std::vector<double> minus_kurtosis(const Statistics& statistics, const Job& job);
std::vector<double> minus_skewness(const Statistics& statistics, const Job& job);
std::vector<double> minus_blanket(const Statistics& statistics, bool is_strong, const Job& job);

Matrix feature_ranks(const Statistics& statistics, const Job& job);

}  // namespace varsort::internal
