#include "convert.hpp"

namespace varsort::bindings {

Noise noise_named(const py::handle& name) {
  return choose<Noise>("noise", name,
                       {{"gauss", Noise::gauss},
                        {"exponential", Noise::exponential},
                        {"gumbel", Noise::gumbel},
                        {"uniform", Noise::uniform},
                        {"laplace", Noise::laplace}});
}

GraphKind kind_named(const py::handle& name) {
  return choose<GraphKind>("kind", name,
                           {{"er", GraphKind::er},
                            {"sf", GraphKind::sf},
                            {"sf-out", GraphKind::sf_out},
                            {"chain", GraphKind::chain},
                            {"balanced", GraphKind::balanced},
                            {"unrolled", GraphKind::unrolled}});
}

namespace {

Graph draw_dag(Index n_nodes, const py::tuple& run, const py::kwargs& keywords) {
  const Options given(keywords);
  RandomDagOptions options;
  options.kind = kind_named(given["kind"]);
  given.read("edges_per_node", options.edges_per_node);
  given.read("seed", options.seed);
  return run_released(
      run, [&](const Context& context) { return random_dag(n_nodes, options, context); });
}

ModelOptions model_options(const Options& given) {
  ModelOptions options;
  options.mechanism = choose<Mechanism>("mechanism", given["mechanism"],
                                        {{"linear", Mechanism::linear},
                                         {"mlp", Mechanism::mlp},
                                         {"mim", Mechanism::mim},
                                         {"gp", Mechanism::gp},
                                         {"gp-add", Mechanism::gp_add},
                                         {"logistic", Mechanism::logistic},
                                         {"poisson", Mechanism::poisson}});
  if (!given["signs"].is_none()) {
    options.signs = choose<Signs>(
        "signs", given["signs"],
        {{"fair", Signs::fair}, {"positive", Signs::positive}, {"negative", Signs::negative}});
  }
  options.noise = noise_named(given["noise"]);
  options.scaling = choose<Scaling>("scaling", given["scaling"],
                                    {{"raw", Scaling::raw},
                                     {"harmonized", Scaling::harmonized},
                                     {"iscm", Scaling::iscm},
                                     {"squires", Scaling::squires},
                                     {"uumc", Scaling::uumc},
                                     {"dao", Scaling::dao},
                                     {"balanced", Scaling::balanced}});
  given.read("weights", options.weights);
  given.read("noise_std", options.noise_std);
  given.read("seed", options.seed);
  return options;
}

Model draw_model(const Graph& graph, const py::tuple& run, const py::kwargs& keywords) {
  const ModelOptions options = model_options(Options(keywords));
  return run_released(
      run, [&](const Context& context) { return random_model(graph, options, context); });
}

BalancedOptions options_for_balance(const py::kwargs& keywords) {
  const Options given(keywords);
  const ModelOptions model = model_options(given);
  const RandomDagOptions graph{given["edges_per_node"].cast<double>(), GraphKind::balanced,
                               model.seed};
  return balanced_options(graph, model, given["n_samples"].cast<Index>());
}

Model draw_balanced(Index n_nodes, const py::tuple& run, const py::kwargs& keywords) {
  const BalancedOptions options = options_for_balance(keywords);
  return run_released(
      run, [&](const Context& context) { return balanced_model(n_nodes, options, context); });
}

py::dict imbalances(const Model& model) {
  py::dict found;
  for (const Imbalance& one : model.imbalances) found[py::str(one.feature)] = one.value;
  return found;
}

py::array sample(const Model& model, Index n_samples,
                 const std::vector<std::pair<Node, double>>& forced, Seed seed,
                 const py::tuple& run) {
  SampleOptions options{seed, {}};
  for (const auto& [node, value] : forced) options.interventions.push_back({node, value});
  return to_array(run_released(
      run, [&](const Context& context) { return model.sample(n_samples, options, context); }));
}

}  // namespace

void bind_simulate(py::module_& module) {
  py::class_<Model>(module, "Model", py::module_local())
      .def_readonly("graph", &Model::graph)
      .def_property_readonly("noise_std",
                             [](const Model& model) { return to_array(model.noise_std); })
      .def_readwrite("noise_shares", &Model::noise_shares)
      .def_property_readonly("imbalances", imbalances)
      .def("sample", sample)
      .def("variances",
           [](const Model& model, const py::tuple& run) {
             return to_array(run_released(
                 run, [&](const Context& context) { return model.variances(context); }));
           })
      .def("covariance", [](const Model& model, const py::tuple& run) {
        return to_array(
            run_released(run, [&](const Context& context) { return model.covariance(context); }));
      });
  module.def("require_sample_fits", require_sample_fits);
  module.def("random_dag", draw_dag);
  module.def("balanced_model", draw_balanced);
  module.def("require_balanceable", [](Index n_nodes, const py::kwargs& keywords) {
    require_balanceable(n_nodes, options_for_balance(keywords));
  });
  module.def("random_model", draw_model);
  module.def("linear_model", [](const Graph& weights, const py::handle& noise,
                                const Array<double>& noise_std, const py::tuple& run) {
    return linear_model(weights, noise_named(noise), to_vector(noise_std), make_context(run));
  });
}

}  // namespace varsort::bindings
