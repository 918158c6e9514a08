#include <doctest/doctest.h>

#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include "runtime/denormals.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"
#include "runtime/simd.hpp"

using namespace varsort;
using namespace varsort::internal;

namespace {

constexpr double kCostly = 1e12;

Context with_threads(int n_threads) {
  Context context;
  context.n_threads = n_threads;
  return context;
}

}  // namespace

TEST_CASE("nested loops run each task once") {
  for (const int n_threads : {1, 2, 7}) {
    const Context context = with_threads(n_threads);
    std::vector<int> runs(600);
    parallel_for(context, 30, kCostly, [&](Index i) {
      parallel_for(Job(context).nested(), 20, kCostly, [&](Index j) { ++runs[20 * i + j]; });
    });
    CHECK(runs == std::vector<int>(600, 1));
  }
}

TEST_CASE("cheap loops run inline") {
  const auto caller = std::this_thread::get_id();
  parallel_for(with_threads(8), 1000, 1000,
               [&](Index) { CHECK((std::this_thread::get_id() == caller)); });
}

TEST_CASE("the first failing task is reported") {
  const auto fail_late = [](Index i) {
    if (i >= 40) throw std::runtime_error("task " + std::to_string(i));
  };
  for (int repeat = 0; repeat < 50; ++repeat) {
    CHECK_THROWS_WITH(parallel_for(with_threads(4), 100, kCostly, fail_late),
                      doctest::Contains("task 40"));
  }
}

TEST_CASE("a poll stops long tasks on other threads") {
  const auto caller = std::this_thread::get_id();
  std::atomic<bool> started{false};
  Context context = with_threads(2);
  context.poll = [&](double) {
    CHECK((std::this_thread::get_id() == caller));
    if (started) throw std::runtime_error("stop");
  };
  const auto endless_unless_caller = [&](Tasks& tasks) {
    while (std::this_thread::get_id() != caller) {
      started = true;
      tasks.checkpoint();
    }
  };
  CHECK_THROWS_WITH(run_workers(context, 2, kCostly, endless_unless_caller),
                    doctest::Contains("stop"));
}

TEST_CASE("every thread treats denormal numbers as the caller does") {
  const FlushDenormals flush;
  const volatile double tiny = 1e-300;
  const double expected = tiny * 1e-20;
  std::atomic<int> n_agreeing{0};
  run_workers(with_threads(3), 3, kCostly, [&](Tasks&) {
    n_agreeing += bit_cast<std::uint64_t>(tiny * 1e-20) == bit_cast<std::uint64_t>(expected);
  });
  CHECK(n_agreeing == 3);
}

// The first outputs of Vigna's splitmix64.c for the seed 1234567.
TEST_CASE("the seeding is splitmix64") {
  CHECK(mix(1234567 + kGoldenGamma) == 6457827717110365317U);
  CHECK(mix(1234567 + 2 * kGoldenGamma) == 3203168211198807973U);
}

TEST_CASE("a matrix too large is refused") {
  CHECK_THROWS_WITH(Matrix(Index{1} << 40, Index{1} << 40), doctest::Contains("GB of memory"));
}
