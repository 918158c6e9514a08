// The one parallel loop. Threads live for a single loop, so there is no pool for fork to break.
#pragma once

#include <functional>

#include "runtime/job.hpp"

namespace varsort::internal {

inline Index divide_up(Index count, Index step) { return (count + step - 1) / step; }
inline Index round_up(Index count, Index step) { return divide_up(count, step) * step; }

// A product of sizes, as a double so that it cannot wrap.
template <class... Sizes>
double product(Sizes... sizes) {
  return (static_cast<double>(sizes) * ...);
}

// One thread's view of a loop's tasks.
class Tasks {
 public:
  struct Shared;
  Tasks(Shared& shared, bool is_caller) : shared_(shared), is_caller_(is_caller) {}

  // Takes the next task, or returns false when none is left.
  bool next(Index& task);
  // To be called now and then by a long task. Throws if the caller has stopped the loop.
  void checkpoint() const;
  Index current() const { return current_; }

 private:
  Shared& shared_;
  bool is_caller_;
  Index current_ = -1;
};

// Runs `worker` once on each thread; it sets up its workspace and takes tasks until none is left.
// `nanoseconds` is a rough total cost: cheap loops run inline. If tasks throw, the exception of
// the first such task is passed on. So that results do not depend on the thread count, callers
// cut work into tasks by its size alone, and combine their results in task order.
void run_workers(const Job& job, Index n_tasks, double nanoseconds,
                 const std::function<void(Tasks&)>& worker);

template <class Body>
void parallel_for(const Job& job, Index n_tasks, double nanoseconds, const Body& body) {
  run_workers(job, n_tasks, nanoseconds, [&body](Tasks& tasks) {
    for (Index task = 0; tasks.next(task);) body(task);
  });
}

// Calls body(begin, end) on consecutive ranges of `step` items.
template <class Body>
void parallel_ranges(const Job& job, Index count, Index step, double nanoseconds,
                     const Body& body) {
  parallel_for(job, divide_up(count, step), nanoseconds, [&](Index task) {
    const Index begin = task * step;
    body(begin, count - begin < step ? count : begin + step);
  });
}

}  // namespace varsort::internal
