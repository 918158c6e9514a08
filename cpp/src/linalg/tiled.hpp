// The functions of linalg.hpp by Eigen, in tiles that our parallel loop shares out.
#pragma once

#include "linalg/linalg.hpp"

namespace varsort::internal::tiled {

// Left to itself, Eigen takes more depth in one pass, which overflows the first-level cache and
// costs up to a quarter more. A result too large for any cache is worth fewer, deeper passes.
Index depth_of_pass(Index d);

template <class T>
void multiply(Shape shape, LeftFactor<T> a, Rows<const T> b, Rows<T> c, Update update,
              const Job& job);
void add_gram(const Dense& data, Index n_rows, Dense& gram, const Job& job);
void cholesky(Dense& matrix, const Job& job);
void invert_transposed(const Dense& factor, Dense& inverse, const Job& job);
void invert_in_place(Dense& matrix, std::vector<double>& pivots, const Job& job);

}  // namespace varsort::internal::tiled
