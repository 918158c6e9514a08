// Simulates a benchmark, measures how sortable it is, and scores each learner. Needs no Eigen.
#include <cstdio>
#include <exception>
#include <varsort/varsort.hpp>

namespace {

void show(const char* name, double value) { std::printf("%s %.12g\n", name, value); }

void score(const char* name, const varsort::Graph& truth, const varsort::Graph& estimate) {
  std::printf("%s %td %td\n", name, varsort::shd(truth, estimate), varsort::sid(truth, estimate));
}

void tour() {
  // Every seed is 0 unless it is set.
  const auto [data, truth] = varsort::simulate(10, 1000);
  // The functions below share these moments, so the correlations are computed once.
  const varsort::Moments moments(data);

  std::printf("instruction_set %s\n", varsort::instruction_set());
  show("varsortability", varsort::varsortability(moments, truth));
  show("r2_sortability", varsort::r2_sortability(moments, truth));
  show("cev_sortability", varsort::cev_sortability(moments, truth));
  show("relatives_sortability", varsort::relatives_sortability(moments, truth));

  score("sortnregress", truth, varsort::sortnregress(moments).graph);
  score("notears", truth, varsort::notears(moments).graph);
  score("golem", truth, varsort::golem(moments).graph);
  score("greedy_search", truth, varsort::greedy_search(moments).graph);

  varsort::ModelOptions options;
  options.mechanism = varsort::Mechanism::mlp;
  options.scaling = varsort::Scaling::iscm;
  show("mlp_sample", varsort::random_model(truth, options).sample(5)(4, 3));
}

}  // namespace

int main() {
  try {
    tour();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
