// The widest vectors of the instruction set being compiled, through GCC's and Clang's vector types.
#pragma once

#include <cstdint>
#include <cstring>

#include "varsort/matrix.hpp"

namespace varsort::internal {

#if defined(__AVX512F__)
constexpr int kVectorBytes = 64;
#elif defined(__AVX2__)
constexpr int kVectorBytes = 32;
#else
constexpr int kVectorBytes = 16;
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
constexpr int kVectorRegisters = 32;
#else
constexpr int kVectorRegisters = 16;
#endif

template <class T, int Bytes>
struct VectorOf {
  // GCC drops the attribute from a dependent alias declaration.
  typedef T Type __attribute__((vector_size(Bytes)));  // NOLINT(modernize-use-using)
};

template <class T, int Bytes = kVectorBytes>
using Vector = typename VectorOf<T, Bytes>::Type;
using Doubles = Vector<double>;
using Words = Vector<std::uint64_t>;

template <class T>
constexpr Index kLanesOf = kVectorBytes / sizeof(T);
constexpr Index kLanes = kLanesOf<double>;
constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;

// `count` rounded up to whole vectors.
template <class T = double>
constexpr Index padded(Index count) {
  return (count + kLanesOf<T> - 1) & -kLanesOf<T>;
}

template <class To, class From>
To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

// Unlike memcpy, an access of this type is known to touch only values of type T.
template <class T>
struct UnalignedOf {
  // NOLINTNEXTLINE(modernize-use-using)
  typedef T Type __attribute__((vector_size(kVectorBytes), aligned(sizeof(T))));
};

template <class T>
Vector<T> load(const T* from) {
  return *reinterpret_cast<const typename UnalignedOf<T>::Type*>(from);
}

template <class T>
void store(T* to, Vector<T> values) {
  *reinterpret_cast<typename UnalignedOf<T>::Type*>(to) = values;
}

inline Doubles load_as_doubles(const double* from) { return load(from); }
inline Doubles load_as_doubles(const float* from) {
  Vector<float, kVectorBytes / 2> values;
  std::memcpy(&values, from, sizeof values);
  return __builtin_convertvector(values, Doubles);
}

inline void store_doubles(double* to, Doubles values) { store(to, values); }
inline void store_doubles(float* to, Doubles values) {
  const auto narrowed = __builtin_convertvector(values, Vector<float, kVectorBytes / 2>);
  std::memcpy(to, &narrowed, sizeof narrowed);
}

template <class T>
Vector<T> broadcast(T value) {
  return value - Vector<T>{};
}

// 0, 1, 2, ...
template <class T = double>
Vector<T> lane_numbers() {
  static constexpr T kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(kNumbers);
}

inline Doubles abs(Doubles x) { return bit_cast<Doubles>(bit_cast<Words>(x) & ~kSignBit); }
// x, negated where `sign` is negative.
inline Doubles times_sign(Doubles x, Doubles sign) {
  return bit_cast<Doubles>(bit_cast<Words>(x) ^ (bit_cast<Words>(sign) & kSignBit));
}
inline Doubles max(Doubles a, Doubles b) { return a > b ? a : b; }
inline Doubles min(Doubles a, Doubles b) { return a < b ? a : b; }

// Folds the lanes together, halving the vector each time.
template <class T, int Bytes = kVectorBytes, class Combine>
T reduce(Vector<T, Bytes> values, const Combine& combine) {
  if constexpr (Bytes == 2 * sizeof(T)) {
    return combine(T{values[0]}, T{values[1]});
  } else {
    struct Halves {
      Vector<T, Bytes / 2> low, high;
    };
    const auto halves = bit_cast<Halves>(values);
    return reduce<T, Bytes / 2>(combine(halves.low, halves.high), combine);
  }
}

inline double sum(Doubles values) {
  return reduce<double>(values, [](auto a, auto b) { return a + b; });
}
inline double largest(Doubles values) {
  return reduce<double>(values, [](auto a, auto b) { return a > b ? a : b; });
}

// In the two functions below, `count` is a whole number of vectors.
inline double dot(const double* x, const double* y, Index count) {
  Doubles total{};
  Index i = 0;
  if (count >= 8 * kLanes) {
    Doubles part[4] = {};
    for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
      for (Index p = 0; p < 4; ++p) part[p] += load(x + i + p * kLanes) * load(y + i + p * kLanes);
    }
    total = (part[0] + part[1]) + (part[2] + part[3]);
  }
  for (; i < count; i += kLanes) total += load(x + i) * load(y + i);
  return sum(total);
}

// y += factor x
inline void add_scaled(double* y, double factor, const double* x, Index count) {
  for (Index i = 0; i < count; i += kLanes) store(y + i, load(y + i) + factor * load(x + i));
}

// Finds the largest positive value of an array, and its first position, one vector at a time.
class ArgMax {
 public:
  void offer(Doubles values, Index position) {
    const auto better = values > best_;
    positions_ = better ? broadcast<std::int64_t>(position) : positions_;
    best_ = better ? values : best_;
  }

  // 0 if no value was positive.
  double value() const { return largest(best_); }

  Index position() const {
    const auto candidates = best_ == value() ? positions_ + lane_numbers<std::int64_t>()
                                             : broadcast<std::int64_t>(INT64_MAX);
    return reduce<std::int64_t>(candidates, [](auto a, auto b) { return a < b ? a : b; });
  }

 private:
  Doubles best_{};
  Vector<std::int64_t> positions_{};
};

}  // namespace varsort::internal
