#pragma once

#include "runtime/job.hpp"
#include "varsort/model.hpp"

namespace varsort::internal {

// Replaces the weights and noise levels of a model by the most balanced that annealing finds.
void balance_weights(Model& model, const Job& job);

}  // namespace varsort::internal
