#include "runtime/simd.hpp"
#include "varsort/context.hpp"

namespace varsort {

const char* instruction_set() {
  if (internal::kVectorBytes == 64) return "avx512";
  return internal::kVectorBytes == 32 ? "avx2" : "baseline";
}

}  // namespace varsort
