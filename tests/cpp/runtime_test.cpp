#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include "check.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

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

TEST(nested_loops_run_each_task_once) {
  for (const int n_threads : {1, 2, 7}) {
    const Context context = with_threads(n_threads);
    std::vector<int> runs(600);
    parallel_for(context, 30, kCostly, [&](Index i) {
      parallel_for(Job(context).nested(), 20, kCostly, [&](Index j) { ++runs[20 * i + j]; });
    });
    CHECK(runs == std::vector<int>(600, 1));
  }
}

TEST(cheap_loops_run_inline) {
  const auto caller = std::this_thread::get_id();
  parallel_for(with_threads(8), 1000, 1000,
               [&](Index) { CHECK(std::this_thread::get_id() == caller); });
}

TEST(the_first_failing_task_is_reported) {
  const auto fail_late = [](Index i) {
    if (i >= 40) throw std::runtime_error("task " + std::to_string(i));
  };
  for (int repeat = 0; repeat < 50; ++repeat) {
    CHECK_THROWS(parallel_for(with_threads(4), 100, kCostly, fail_late), "task 40");
  }
}

TEST(a_poll_stops_long_tasks_on_other_threads) {
  const auto caller = std::this_thread::get_id();
  std::atomic<bool> started{false};
  Context context = with_threads(2);
  context.poll = [&](double) {
    CHECK(std::this_thread::get_id() == caller);
    if (started) throw std::runtime_error("stop");
  };
  const auto endless_unless_caller = [&](Tasks& tasks) {
    while (std::this_thread::get_id() != caller) {
      started = true;
      tasks.checkpoint();
    }
  };
  CHECK_THROWS(run_workers(context, 2, kCostly, endless_unless_caller), "stop");
}

// The first outputs of Vigna's splitmix64.c for the seed 1234567.
TEST(the_seeding_is_splitmix64) {
  CHECK(mix(1234567 + kGoldenGamma) == 6457827717110365317U);
  CHECK(mix(1234567 + 2 * kGoldenGamma) == 3203168211198807973U);
}

TEST(a_matrix_too_large_is_refused) {
  CHECK_THROWS(Matrix(Index{1} << 40, Index{1} << 40), "GB of memory");
}
