#pragma once

#include <vector>

#include "varsort/matrix.hpp"

namespace varsort::internal {

// Whether the variances lie within 0.1% of each other.
bool are_nearly_equal(const std::vector<double>& deviations);

// Whether they do, and the digits of the values explain the differences that are left.
bool are_equal_but_for_rounding(const std::vector<double>& deviations, MatrixView data);
bool are_equal_in_covariance(const std::vector<double>& deviations, MatrixView covariance);

}  // namespace varsort::internal
