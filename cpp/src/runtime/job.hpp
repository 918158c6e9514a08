#pragma once

#include <string>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/graph.hpp"

namespace varsort::internal {

// A caller's Context, narrowed to one stage of the work.
class Job {
 public:
  Job(const Context& context) : context_(&context) {}

  // The part of this job between two fractions of its progress.
  Job stage(double from, double to) const {
    Job part = *this;
    part.begin_ = progress(from);
    part.end_ = progress(to);
    return part;
  }

  // For work inside a parallel task: it starts no threads and never polls.
  Job nested() const {
    Job part = *this;
    part.nested_ = true;
    return part;
  }

  void poll(double fraction) const {
    if (!nested_ && context_->poll) context_->poll(progress(fraction));
  }

  int n_threads() const;

  std::string name(Index node) const {
    return context_->name ? context_->name(node) : std::to_string(node);
  }

  // "column 3", or "columns 'a', 'b'", cut short if there are many.
  std::string list(const char* noun, const std::vector<Node>& nodes) const;

 private:
  double progress(double fraction) const { return begin_ + fraction * (end_ - begin_); }

  const Context* context_;
  double begin_ = 0, end_ = 1;
  bool nested_ = false;
};

inline double fraction(Index done, Index total) {
  return static_cast<double>(done) / static_cast<double>(total);
}

}  // namespace varsort::internal
