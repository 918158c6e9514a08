#include "runtime/job.hpp"

#include <algorithm>

#include "runtime/errors.hpp"

namespace varsort::internal {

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

}  // namespace varsort::internal
