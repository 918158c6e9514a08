// The losses of NOTEARS, on the scale of the data as given.
#pragma once

#include <memory>

#include "linalg/dense.hpp"
#include "moments/statistics.hpp"
#include "optimize/problem.hpp"
#include "varsort/notears.hpp"

namespace varsort::internal {

// Throws if a variance is too large or too small to work with.
Dense covariance_of(const Statistics& statistics, const Job& job);

// Throws, naming the place, if the data do not suit the loss. Keeps a reference to `covariance`.
std::unique_ptr<Loss> make_loss(LossType type, const Statistics& statistics,
                                const Dense& covariance, const Job& job);

std::unique_ptr<Loss> make_generalized_loss(bool is_logistic, MatrixView data, const Job& job);

}  // namespace varsort::internal
