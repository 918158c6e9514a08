#pragma once

#include "runtime/job.hpp"
#include "varsort/model.hpp"

namespace varsort::internal {

// Makes a non-linear model an iSCM: fixes the shifts and factors that standardize each node before
// its children use it, from a pilot sample.
void standardize_internally(Model& model, const Job& job);

}  // namespace varsort::internal
