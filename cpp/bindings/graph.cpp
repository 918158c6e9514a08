#include "convert.hpp"

namespace varsort::bindings {
namespace {

Graph from_edges(Index n_nodes, const Array<Node>& sources, const Array<Node>& targets,
                 const std::optional<Array<double>>& weights,
                 const std::optional<Array<bool>>& undirected, const py::tuple& run) {
  const py::ssize_t count = sources.size();
  if (targets.size() != count || (weights && weights->size() != count) ||
      (undirected && undirected->size() != count))
    throw py::value_error("the arrays of an edge list must have one length");
  const EdgeColumns edges{count, sources.data(), targets.data(),
                          weights ? weights->data() : nullptr,
                          undirected ? undirected->data() : nullptr};
  return run_released(
      run, [&](const Context& context) { return Graph::from_columns(n_nodes, edges, context); });
}

// Each part is Arrow's offsets and bytes.
py::tuple numbered(const std::vector<std::pair<Array<std::int32_t>, Array<std::uint8_t>>>& parts) {
  std::vector<PackedNames> packed;
  packed.reserve(parts.size());
  for (const auto& [offsets, bytes] : parts)
    packed.push_back(
        {reinterpret_cast<const char*>(bytes.data()), offsets.data(), offsets.size() - 1});
  const NumberedNames found = number_names(packed);
  return py::make_tuple(to_array(found.numbers), found.distinct);
}

py::tuple edge_arrays(const Graph& graph) {
  const std::vector<Edge> edges = graph.edges();
  return py::make_tuple(field(edges, &Edge::source), field(edges, &Edge::target),
                        field(edges, &Edge::weight), field(edges, &Edge::undirected));
}

}  // namespace

void bind_graph(py::module_& module) {
  py::class_<Graph>(module, "Graph", py::module_local())
      .def_property_readonly("n_nodes", &Graph::n_nodes)
      .def_property_readonly("n_edges", &Graph::n_edges)
      .def_property_readonly("n_undirected", &Graph::n_undirected)
      .def("is_dag", &Graph::is_dag)
      .def("causal_order", &Graph::causal_order)
      .def("weight",
           [](const Graph& graph, Index source, Index target) {
             const Link* link = graph.find(source, target);
             return link ? link->weight : 0.0;
           })
      .def("edge_arrays", edge_arrays)
      .def("to_matrix", [](const Graph& graph) { return to_array(graph.to_matrix()); })
      .def("relabelled", [](const Graph& graph, const Array<Node>& label) {
        return graph.relabelled(to_vector(label));
      });
  module.def("number_names", numbered);
  module.def("graph_from_edges", from_edges);
  module.def("graph_from_adjacency", [](const py::array& adjacency, const py::tuple& run) {
    const MatrixView view = view_of(adjacency);
    return run_released(
        run, [&](const Context& context) { return Graph::from_adjacency(view, context); });
  });
}

}  // namespace varsort::bindings
