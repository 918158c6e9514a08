// Prints the best time of each job in benchmarks/interfaces.py. Takes d and n.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <varsort/varsort.hpp>

#include "best_time.hpp"

namespace {

template <class Work>
void show_best(const char* name, const Work& work) {
  std::printf("%s %g\n", name, best_time(work));
}

void time_jobs(varsort::Index d, varsort::Index n) {
  const varsort::Simulation made = varsort::simulate(d, n);
  const varsort::Graph estimate = varsort::sortnregress(made.data).graph;
  varsort::NotearsOptions one_round;
  one_round.max_iter = 1;
  varsort::GolemOptions brief;
  brief.n_steps = 100;
  show_best("simulate", [&] { varsort::simulate(d, n); });
  show_best("sortnregress", [&] { varsort::sortnregress(made.data); });
  show_best("greedy_search", [&] { varsort::greedy_search(made.data); });
  show_best("notears", [&] { varsort::notears(made.data, one_round); });
  show_best("golem", [&] { varsort::golem(made.data, brief); });
  show_best("compare", [&] { varsort::compare(made.graph, estimate); });

  varsort::DagmaOptions few_steps;
  few_steps.warm_iter = few_steps.max_iter = 20;
  show_best("dagma", [&] { varsort::dagma(made.data, few_steps); });
  show_best("order_search", [&] { varsort::order_search(made.data); });
  show_best("learned_score", [&] { varsort::node_scores(made.data, varsort::Score::learned); });
  show_best("simulate_balanced", [&] {
    varsort::BalancedOptions options;
    options.n_samples = n;
    varsort::balanced_model(std::min<varsort::Index>(d, 100), options).sample(n);
  });

  const auto simulate_series = [&] { return varsort::random_series_model(d).sample(n); };
  const varsort::Matrix series = simulate_series();
  varsort::DynotearsOptions one_lagged_round;
  one_lagged_round.max_iter = 1;
  show_best("simulate_series", simulate_series);
  show_best("lagged_sortnregress",
            [&] { varsort::lagged_sortnregress(varsort::Moments::of_series(series, 1)); });
  show_best("dynotears",
            [&] { varsort::dynotears(varsort::Moments::of_series(series, 1), one_lagged_round); });
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  try {
    time_jobs(std::strtol(arguments[1], nullptr, 10), std::strtol(arguments[2], nullptr, 10));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
