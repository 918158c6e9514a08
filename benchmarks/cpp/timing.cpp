// Prints the best time of each job in benchmarks/interfaces.py. Takes d and n.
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
