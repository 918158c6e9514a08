#pragma once

#include "runtime/job.hpp"
#include "varsort/model.hpp"

namespace varsort::internal {

// Rescales a linear model's drawn coefficients and noise levels, as its options ask.
void apply_scaling(Model& model, const Job& job);

}  // namespace varsort::internal
