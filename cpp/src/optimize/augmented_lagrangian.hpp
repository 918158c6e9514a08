// The outer loop of NOTEARS (Zheng et al. 2018), for any Problem.
#pragma once

#include <chrono>
#include <optional>

#include "optimize/problem.hpp"
#include "varsort/notears.hpp"

namespace varsort::internal {

// NotearsOptions explains these.
struct LagrangianLimits {
  Index max_iter;
  double h_tol, rho_max;
  std::optional<double> time_limit;
  std::chrono::steady_clock::time_point started;
};

struct LagrangianResult {
  Dense weights;
  double loss = 0, l1_term = 0, h = 0, rho = 1;
  Index n_rounds = 0, n_evaluations = 0;
  StopReason stop_reason = StopReason::max_iter;
};

// Starts from zero weights.
LagrangianResult solve_constrained(const Problem& problem, const LagrangianLimits& limits,
                                   const Job& job);

// Early rounds only choose a basin, and are solved to this relative tolerance.
constexpr double kRoughTolerance = 1e-6;

}  // namespace varsort::internal
