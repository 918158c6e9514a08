#pragma once

#include <algorithm>
#include <chrono>

// The least seconds that a call took, over half a second of calls.
template <class Work>
double best_time(const Work& work) {
  double best = 1e9;
  for (double spent = 0; spent < 0.5;) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    best = std::min(best, took.count());
    spent += took.count();
  }
  return best;
}
