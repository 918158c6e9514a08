#include "learn/continuous/known_edges.hpp"

#include <algorithm>

#include "graph/structure.hpp"
#include "optimize/problem.hpp"
#include "runtime/errors.hpp"

namespace varsort::internal {
namespace {

void require_inside(const char* argument, const Edge& edge, const Dense& matrix) {
  const Index d = matrix.rows();
  if (std::min(edge.source, edge.target) < 0 || edge.source >= matrix.cols() || edge.target >= d)
    fail(argument, " has the edge ", edge.source, " -> ", edge.target, ", but X has ", d,
         " columns");
}

}  // namespace

void mark_edges(const char* argument, const std::vector<Edge>& edges, double value, Dense& matrix) {
  for (const Edge& edge : edges) {
    require_inside(argument, edge, matrix);
    matrix[edge.target][edge.source] = value;
    if (edge.undirected) matrix[edge.source][edge.target] = value;
  }
}

Graph required_dag(const std::vector<Edge>& edges, const Dense& l1_factors, const Job& job) {
  std::vector<Edge> plain;
  for (const Edge& edge : edges) {
    require_inside("required", edge, l1_factors);
    const char* problem = nullptr;
    if (l1_factors[edge.target][edge.source] == kHeldAtZero) problem = "is also forbidden";
    if (edge.source == edge.target) problem = "is a self-loop";
    if (edge.undirected) problem = "is undirected";
    if (problem)
      fail("the required edge ", job.name(edge.source), " -> ", job.name(edge.target), " ",
           problem);
    plain.push_back({edge.source, edge.target});
  }
  Graph graph(l1_factors.cols(), plain);
  require_dag(graph, "the list of required edges", job);
  return graph;
}

}  // namespace varsort::internal
