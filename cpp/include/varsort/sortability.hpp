// How well a score follows the causal order (Reisach, Seiler and Weichwald, NeurIPS 2021).
#pragma once

#include <cstdint>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/graph.hpp"
#include "varsort/lagged_graph.hpp"
#include "varsort/moments.hpp"
#include "varsort/node_scores.hpp"

namespace varsort {

/// Which (cause, effect) items are counted.
enum class Measure : std::uint8_t {
  path_lengths,  ///< Each (i, j, length) with a directed path of that length. Needs a DAG.
  all_paths,     ///< Each directed path. Needs a DAG.
  ancestors,     ///< Each pair where i reaches j and j does not reach i.
  edges,         ///< Each edge.
};

struct SortabilityOptions {
  Measure measure = Measure::path_lengths;
  /// Scores within this relative distance tie. 0 leaves exact ties only.
  double tol = 1e-9;
};

/// The share of items whose effect scores higher than its cause, ties counting half.
/// Time follows the number of paths on sparse graphs, and is O(d edges depth / 64) at worst.
/// Throws if there is no item, or if the graph has an undirected edge.
double sortability(const std::vector<double>& scores, const Graph& graph,
                   const SortabilityOptions& options = {}, const Context& context = {});

/// Sortability by variance. Unless tol is 0, variances that differ only by the rounding of the
/// values give exactly 0.5.
double varsortability(const Moments& moments, const Graph& graph,
                      const SortabilityOptions& options = {}, const Context& context = {});

/// Sortability by Score::r2, Score::cev and Score::relatives. For the first two, tol applies to
/// 1 - R^2, since the scores crowd at 1.
double r2_sortability(const Moments& moments, const Graph& graph,
                      const SortabilityOptions& options = {}, const Context& context = {});
double cev_sortability(const Moments& moments, const Graph& graph,
                       const SortabilityOptions& options = {}, const Context& context = {});
double relatives_sortability(const Moments& moments, const Graph& graph,
                             const SortabilityOptions& options = {}, const Context& context = {});

/// Sortability by any score.
double sortability_by(Score score, const Moments& moments, const Graph& graph,
                      const SortabilityOptions& options = {}, const Context& context = {});

/// Of a time series (Lohse and Wahl, 2025), on the summary graph of these `lags`. Score::cev is the
/// R^2 on the true parents at all lags, for which the moments must have as many lags as the graph.
double sortability_by(Score score, const Moments& moments, const LaggedGraph& graph,
                      Lags lags = Lags::all,
                      const SortabilityOptions& options = {Measure::ancestors},
                      const Context& context = {});

}  // namespace varsort
