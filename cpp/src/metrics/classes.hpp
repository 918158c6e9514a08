#pragma once

#include <optional>

#include "runtime/job.hpp"
#include "varsort/graph.hpp"

namespace varsort::internal {

// A graph read as a DAG or a CPDAG. Unless it has undirected edges of its own, each pair of equal
// opposite edges is one, which is how a matrix holds a CPDAG. `given` must outlive it.
class Marked {
 public:
  explicit Marked(const Graph& given);

  const Graph& graph() const { return marked_ ? *marked_ : given_; }
  // Whether the edges that stay directed have no cycle.
  bool is_acyclic() const { return directed_ ? directed_->is_dag() : true; }
  // Throws "<subject> needs a DAG ...", naming a cycle.
  void require_acyclic(const char* subject, const Job& job) const;

  // A graph that came with undirected edges is taken as a class, even if it has a cycle.
  bool has_class() const { return is_acyclic() || given_.n_undirected() > 0; }
  // Throws unless has_class().
  Graph equivalence_class(const Context& context) const;

 private:
  const Graph& given_;
  std::optional<Graph> marked_, directed_;
};

}  // namespace varsort::internal
