#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "linalg/dense.hpp"
#include "moments/column_summary.hpp"
#include "runtime/job.hpp"
#include "varsort/moments.hpp"

namespace varsort::internal {

class Series;

// What stands behind Moments.
class Statistics {
 public:
  Index n_nodes() const { return static_cast<Index>(deviations.size()); }
  // Throws if the sample size is unknown. `method` names who needs it.
  Index require_n_samples(const char* method) const;
  // Throws for a covariance matrix.
  const StandardizedData& require_data(const char* method) const;
  // Throws, naming the columns, if any is constant.
  void require_variation(const Job& job) const;
  void require_nodes(Index n_graph_nodes) const;

  // Computed on first use.
  const Dense& correlations(const Job& job) const;
  bool has_correlations() const;
  // Their inverse. Throws unless there are more rows than columns, and no column is derived.
  const Dense& precisions(const char* method, const Job& job) const;
  // Calls `compute` only the first time for each key. Standardized moments share these too.
  std::vector<double> remembered(int key,
                                 const std::function<std::vector<double>()>& compute) const;

  std::vector<double> deviations;
  std::optional<Index> n_samples;
  // Absent for a covariance matrix.
  std::optional<StandardizedData> data;
  // For each standardized column, the spread below which a residual could be rounding error.
  std::vector<double> resolutions;
  // Whether `deviations` were set to 1, and so no longer describe `data`'s raw values.
  bool rescaled = false;
  // Whether the variances are equal to within what rounding explains.
  bool is_standardized = false;

  // Present if the rows are the steps of a time series.
  std::shared_ptr<const Series> series;

  void start_cache();
  struct Cache;
  std::shared_ptr<Cache> cache;
};

}  // namespace varsort::internal
