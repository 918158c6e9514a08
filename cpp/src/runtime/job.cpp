#include "runtime/job.hpp"

#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <thread>

#include "runtime/errors.hpp"

namespace varsort {

int default_thread_count() {
  if (const char* setting = std::getenv("OMP_NUM_THREADS")) {
    const long count = std::strtol(setting, nullptr, 10);
    if (count > 0) return static_cast<int>(std::min<long>(count, INT_MAX));
  }
#ifdef __linux__
  cpu_set_t usable;
  if (sched_getaffinity(0, sizeof usable, &usable) == 0) return CPU_COUNT(&usable);
#endif
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

namespace internal {

int Job::n_threads() const {
  require_at_least("n_threads", context_->n_threads, 0);
  if (nested_) return 1;
  return context_->n_threads > 0 ? context_->n_threads : default_thread_count();
}

std::string Job::list(const char* noun, const std::vector<Node>& nodes) const {
  constexpr std::size_t kMostShown = 12;
  std::string text = concatenate(noun, nodes.size() == 1 ? " " : "s ");
  for (std::size_t i = 0; i < std::min(nodes.size(), kMostShown); ++i) {
    text += (i == 0 ? "" : ", ") + name(nodes[i]);
  }
  if (nodes.size() > kMostShown) text += concatenate(" and ", nodes.size() - kMostShown, " more");
  return text;
}

}  // namespace internal
}  // namespace varsort
