#pragma once

#include "moments/statistics.hpp"
#include "varsort/columns.hpp"

namespace varsort::internal {

std::vector<ColumnProfile> profile_columns(MatrixView data, const Job& job);

}  // namespace varsort::internal
