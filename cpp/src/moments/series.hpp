#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "moments/statistics.hpp"

namespace varsort::internal {

// What the moments of a time series know beyond those of its rows.
class Series {
 public:
  // `rows` are the statistics of all the series, one below the other.
  Series(const Statistics& rows, Index max_lag, const std::vector<Index>& lengths, const Job& job);
  // The same with column i divided by deviations[i].
  Series(const Series& raw, const std::vector<double>& deviations);

  Index max_lag() const { return design.require_data("a time series").max_lag; }
  // Of what the earlier steps leave unexplained. Unlike the series' own, these rows are
  // independent.
  const Statistics& innovations(const Job& job) const;

  // Column lag d + i is X_i(t - lag), and there is a row for each step that has all its lags.
  Statistics design;

 private:
  Statistics compute_innovations(const Job& job) const;

  mutable std::mutex mutex_;
  mutable Matrix residuals_;
  mutable std::optional<Statistics> innovations_;
};

// The innovations of a series, and else the statistics themselves.
const Statistics& independent_part(const Statistics& statistics, const Job& job);

// Throws, naming the `method`, unless these are the moments of a series.
const Series& require_series(const Statistics& statistics, const char* method);

// Of each column with itself one row earlier.
std::vector<double> autocorrelations(const StandardizedData& data, const Job& job);

}  // namespace varsort::internal
