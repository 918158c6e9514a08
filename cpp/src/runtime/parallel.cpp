#include "runtime/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/denormals.hpp"

namespace varsort::internal {

struct Tasks::Shared {
  Shared(const Job& loop_job, Index n_tasks) : job(loop_job), count(n_tasks) {}

  Job job;
  Index count;
  std::atomic<Index> taken{0};
  std::atomic<bool> failed{false};
  std::atomic<bool> interrupted{false};
};

namespace {

// A thread is started only for work that repays starting it several times over.
constexpr double kNanosecondsPerThread = 100e3;
constexpr std::chrono::milliseconds kPollInterval{20};

struct Interrupted : std::exception {};

void run_on_threads(Tasks::Shared& shared, int n_threads,
                    const std::function<void(Tasks&)>& worker) {
  std::mutex mutex;
  std::condition_variable worker_done;
  std::size_t n_done = 0;
  std::exception_ptr error;
  Index error_task = 0;

  const auto guarded = [&](Tasks& tasks, const std::function<void(Tasks&)>& work) {
    try {
      work(tasks);
    } catch (const Interrupted&) {
      return;
    } catch (...) {
      const std::scoped_lock lock(mutex);
      shared.failed = true;
      if (!error || tasks.current() < error_task) {
        error = std::current_exception();
        error_task = tasks.current();
      }
    }
  };

  // On Windows, a new thread does not inherit this.
  const unsigned mode = denormal_mode();
  std::vector<std::thread> threads;
  threads.reserve(n_threads - 1);
  for (int i = 1; i < n_threads; ++i) {
    try {
      threads.emplace_back([&] {
        set_denormal_mode(mode);
        Tasks tasks(shared, false);
        guarded(tasks, worker);
        const std::scoped_lock lock(mutex);
        ++n_done;
        worker_done.notify_one();
      });
    } catch (const std::exception&) {
      break;  // The system allows no more threads; those that run share the work.
    }
  }
  Tasks own(shared, true);
  guarded(own, worker);
  const auto all_done = [&] {
    std::unique_lock lock(mutex);
    return worker_done.wait_for(lock, kPollInterval, [&] { return n_done == threads.size(); });
  };
  while (!shared.interrupted && !all_done()) guarded(own, &Tasks::checkpoint);
  for (std::thread& thread : threads) thread.join();
  if (error) std::rethrow_exception(error);
}

}  // namespace

bool Tasks::next(Index& task) {
  if (shared_.failed) return false;
  task = shared_.taken.fetch_add(1, std::memory_order_relaxed);
  if (task >= shared_.count) return false;
  current_ = task;
  checkpoint();
  return true;
}

void Tasks::checkpoint() const {
  if (!is_caller_) {
    if (shared_.interrupted) throw Interrupted{};
    return;
  }
  try {
    shared_.job.poll(fraction(std::max<Index>(current_, 0), shared_.count));
  } catch (...) {
    shared_.interrupted = true;
    throw;
  }
}

void run_workers(const Job& job, Index n_tasks, double nanoseconds,
                 const std::function<void(Tasks&)>& worker) {
  if (n_tasks <= 0) return;
  Tasks::Shared shared(job, n_tasks);
  const double useful = std::min(static_cast<double>(n_tasks), nanoseconds / kNanosecondsPerThread);
  const int n_threads =
      useful < 2 ? 1 : static_cast<int>(std::min<double>(useful, job.n_threads()));
  if (n_threads > 1) {
    run_on_threads(shared, n_threads, worker);
  } else {
    Tasks tasks(shared, true);
    worker(tasks);
  }
}

}  // namespace varsort::internal
