// Our own kernels for the functions of linalg.hpp, on one thread. Eigen repacks its operands on
// every call, which on small matrices costs as much as the arithmetic. These work in place, on
// padded rows. benchmarks/kernels.py times each against its twin in tiled.hpp.
#pragma once

#include "linalg/linalg.hpp"

namespace varsort::internal::small_kernels {

template <class T>
void multiply(Shape shape, LeftFactor<T> a, Rows<const T> b, Rows<T> c, Update update);
void add_gram(const Dense& data, Index n_rows, Dense& gram);
// Reads the upper triangle of a d x d block, and leaves R in its place.
void cholesky(Index d, Rows<double> matrix);
void invert_transposed(const Dense& factor, Dense& inverse);
void invert_in_place(Dense& matrix, std::vector<double>& pivots);

}  // namespace varsort::internal::small_kernels
