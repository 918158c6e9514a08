// Prints the best times of one of our small-matrix kernels and of Eigen in its place.
// Takes the kernel's name and d.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <string>

#include "best_time.hpp"
#include "linalg/small.hpp"
#include "linalg/tiled.hpp"
#include "runtime/random.hpp"

namespace {

using namespace varsort;
using namespace varsort::internal;

// The diagonal is so large that the upper triangle makes a positive definite matrix.
Dense random_matrix(Index rows, Index d) {
  Random random(0, Purpose::weights);
  auto matrix = Dense::zeros(rows, d);
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < d; ++j)
      matrix[i][j] = i == j ? static_cast<double>(d) : random.uniform(0, 1);
  }
  return matrix;
}

template <class Ours, class ByEigen>
void show(const Ours& ours, const ByEigen& by_eigen) {
  std::printf("%g %g\n", best_time(ours), best_time(by_eigen));
}

void time_kernel(const std::string& name, Index d) {
  Context context;
  context.n_threads = 1;
  const Dense square = random_matrix(d, d), rows = random_matrix(96, d);
  auto result = Dense::zeros(d, d);
  const auto copy = [&]() -> Dense& {
    std::copy_n(square.data(), square.size(), result.data());
    return result;
  };
  std::vector<double> pivots;
  if (name == "multiply") {
    const LeftFactor<double> left{square.data(), square.stride(), 1};
    const Rows<const double> right{square.data(), square.stride()};
    const Rows<double> out{result.data(), result.stride()};
    show([&] { small_kernels::multiply({d, d, d}, left, right, out, Update::add); },
         [&] { tiled::multiply({d, d, d}, left, right, out, Update::add, context); });
  } else if (name == "add_gram") {
    show([&] { small_kernels::add_gram(rows, rows.rows(), result); },
         [&] { tiled::add_gram(rows, rows.rows(), result, context); });
  } else if (name == "cholesky") {
    show([&] { small_kernels::cholesky(d, {copy().data(), result.stride()}); },
         [&] { tiled::cholesky(copy(), context); });
  } else if (name == "invert_transposed") {
    show([&] { small_kernels::invert_transposed(square, result); },
         [&] { tiled::invert_transposed(square, result, context); });
  } else if (name == "invert_in_place") {
    show([&] { small_kernels::invert_in_place(copy(), pivots); },
         [&] { tiled::invert_in_place(copy(), pivots, context); });
  } else {
    throw std::invalid_argument("no kernel is called " + name);
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  try {
    time_kernel(arguments[1], std::strtol(arguments[2], nullptr, 10));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
