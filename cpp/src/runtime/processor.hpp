// Which instruction sets the processor has. Include this only where none of them is assumed.
#pragma once

namespace varsort::internal {

// How many it has of baseline, avx2 and avx512, of which each needs the one before.
inline int count_instruction_sets() {
#ifdef __x86_64__
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi2");
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  if (has_avx2) return has_avx512 ? 3 : 2;
#endif
  return 1;
}

}  // namespace varsort::internal
